// HTML blocks: which of them are structure, and which raw ones can be written as they are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// Without trailing blank lines, and without an indent that holds a tab, whose width depends on where it stands.
std::string_view trim_html_block(std::string_view html);

// Whether each line is one tag of an Element.
bool is_tag_lines(std::string_view html);

// An HtmlBlock; or the node that `<p></p>`, `<p><br/></p>`, `<div>text</div>` or a carrier stands for.
Node read_html_block(std::string_view html);
// The one-line HTML that an empty paragraph, a lone break or `<div>text</div>` is written as.
std::optional<std::string> spell_as_html_line(const Node& node);

enum class HtmlEnd : std::uint8_t {
  Unspellable,  // it would not read back as this one raw block
  OwnMarker,    // such as `-->`
  BlankLine,
  ParentsEnd,  // its marker is missing
};
HtmlEnd html_block_end(const std::string& html);

}  // namespace markproof::markdown
