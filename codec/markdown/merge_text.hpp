// A three-way merge that carries an edit from one spelling of a block into another.
#pragma once

#include <string>
#include <string_view>

namespace markproof::markdown {

// `base` and `spelled` are two spellings of one thing, and `edited` is `base` with changes. Returns `spelled` with
// those changes; where both differ from `base` in the same place, `edited` wins.
std::string merge_text(std::string_view base, std::string_view spelled, std::string_view edited);

}  // namespace markproof::markdown
