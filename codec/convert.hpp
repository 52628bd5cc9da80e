// Converts a document between Markdown, Confluence storage and JSON, and checks the result by reading it back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/confluence/push/push.hpp"
#include "codec/document/node.hpp"

namespace markproof {

enum class Syntax : std::uint8_t { Markdown, Storage, Json };

struct ConvertOptions {
  Syntax from = Syntax::Markdown;
  Syntax to = Syntax::Markdown;
  std::optional<Mode> mode;                  // by default preserving with a base, otherwise normalising
  std::optional<std::string_view> base;      // the storage page that the source was exported from; needs `to` Storage
  std::optional<std::string_view> ancestor;  // that page as it was exported, if `base` is a later version
  bool force = false;                        // push what would otherwise be refused
  confluence::Site site;
  confluence::FileNames names;
};

struct Conversion {
  std::string output;           // empty if there is a difference or a conflict
  std::string difference;       // where the result, read back, is not the document, or that edits conflict; else empty
  bool unchanged = false;       // the output is the base, byte for byte
  confluence::Events events;    // fallbacks, lowerings, links that lead nowhere and lost comment anchors
  confluence::PushReport push;  // conflicts, what changes, and the Markdown to save in place of the source
};

using confluence::kInBasePage;

// Fails on bad input, naming the cause and the place.
Result<Conversion> convert(std::string_view source, const ConvertOptions& options);

}  // namespace markproof
