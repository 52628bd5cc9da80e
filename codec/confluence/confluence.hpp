// Confluence storage format, to and from the document model. docs/confluence.md describes the mapping.
//
//   export:  read -> markdown::write
//   push:    markdown::read -> lower -> reattach -> write
#pragma once

#include <optional>

#include "codec/confluence/model/steps.hpp"

namespace markproof::confluence {

// An event for each inline comment of the page `base` whose anchor is gone from `result`, or holds other text there.
Events compare_comments(std::string_view base, std::string_view result);

// Reattaches a lowered document to the page that it was exported from, if there is one, and writes it. It fails only
// if that page is ill-formed. `document` is left as what the result must read back as.
Result<std::string> push(Node& document, std::optional<std::string_view> base, Mode mode, Events* events = nullptr);
// Reads Markdown and lowers it.
Result<Node> read_markdown(std::string_view markdown, Events* events = nullptr);

// The whole export and the whole push, without the read-back check that codec/convert.hpp adds.
Result<std::string> to_markdown(std::string_view storage, Events* events = nullptr);
Result<std::string> to_storage(std::string_view markdown, std::optional<std::string_view> base, Mode mode,
                               Events* events = nullptr);

}  // namespace markproof::confluence
