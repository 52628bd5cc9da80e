// After a merge, the Markdown must get the other side's edits too, or its next push would undo them.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace markproof::confluence {

// `markdown` with the changes that lead from the export `before` to the export `after`, and with `record` in place of
// its own. Top-level blocks that those changes do not touch keep their text, and so do front matter and definitions.
Result<std::string> catch_up(std::string_view markdown, std::string_view before, std::string_view after,
                             std::string_view record);

}  // namespace markproof::confluence
