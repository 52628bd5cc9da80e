// Converts a document between Markdown, Confluence storage and JSON, and checks the result by reading it back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/document/node.hpp"

namespace markproof {

enum class Syntax : std::uint8_t { Markdown, Storage, Json };

struct ConvertOptions {
  Syntax from = Syntax::Markdown;
  Syntax to = Syntax::Markdown;
  std::optional<Mode> mode;              // by default preserving with a base, otherwise normalising
  std::optional<std::string_view> base;  // the storage page that the source was exported from; needs `to` Storage
  std::string_view name;  // of the source and of the base: if given, an error starts with the one at fault
  std::string_view base_name;
};

struct Conversion {
  std::string output;         // empty if there is a difference
  std::string difference;     // where the result, read back, is not the document; empty if it is
  bool unchanged = false;     // the output is the base, byte for byte
  confluence::Events events;  // fallbacks, lowerings and lost comment anchors
};

// How the message of an error starts if the base page is at fault.
inline constexpr std::string_view kInBasePage = "in the base page, ";

// Fails on bad input, naming the cause and the place.
Result<Conversion> convert(std::string_view source, const ConvertOptions& options);

}  // namespace markproof
