// Confluence storage format, to and from the document model. docs/confluence.md describes the mapping.
//
//   export:  read -> spell -> markdown::write
//   push:    markdown::read -> unspell -> lower -> publish -> merge -> reattach -> write
//
// The steps read, lower, reattach and write are declared in model/steps.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/confluence/model/site.hpp"
#include "codec/confluence/model/steps.hpp"
#include "codec/confluence/push/push.hpp"

namespace markproof::confluence {

// The whole export and the whole push, without the read-back check that codec/convert.hpp adds. The push is forced.
Result<std::string> to_markdown(std::string_view storage, Events* events = nullptr);
Result<std::string> to_storage(std::string_view markdown, std::optional<std::string_view> base, Mode mode,
                               Events* events = nullptr);

struct Merged {
  std::string storage;  // empty if there are conflicts
  std::vector<Conflict> conflicts;
};
// Pushes an edit of the export of `ancestor` onto `base`, which is that page as others have changed it since.
Result<Merged> merge(std::string_view markdown, std::string_view ancestor, std::string_view base);

}  // namespace markproof::confluence
