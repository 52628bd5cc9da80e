// XML that Markdown shows as it is, but for its ids and the anchors of its comments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codec/confluence/xml/xml.hpp"

namespace markproof::confluence {

enum class RawPlace : std::uint8_t { Block, Inline, Code };

// What Markdown shows of the node.
std::string conceal(const XmlNode& node, RawPlace place);

// `edited` with all that was concealed of `source` put back, wherever its place is still there.
std::string reveal(std::string_view source, std::string_view edited, RawPlace place);

// Whether the XML is a comment that Markdown can hold as HTML.
bool is_plain_comment(std::string_view xml);

// The text of a code body: character data, line breaks and wrappers that do not show. Nothing if it holds more.
std::optional<std::string> read_code_text(const XmlNode& body);

}  // namespace markproof::confluence
