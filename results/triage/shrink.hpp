// Making a failing input smaller while it still fails.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace markproof {

struct ShrinkOracle {
  std::function<bool(const std::string& candidate)> fails;  // a candidate that fails becomes the input
  std::function<bool()> spent;                              // whether to stop asking
};

// Deletes lines, then tags, then characters, until no deletion that it tries still fails.
std::string shrink_text(std::string text, const ShrinkOracle& oracle);

// Replaces each character that does not matter by a plain one, so that examples of one fault come to look alike.
std::string plain_text(std::string text, const ShrinkOracle& oracle);

// Takes one word, tag or mark at a time off either end of a short text. Small steps keep it from jumping to a part that
// fails for a reason of its own, such as the ">" of a tag.
std::string trim_text(std::string text, const ShrinkOracle& oracle);

// Deletes and unwraps the nodes of a document in markproof's JSON, and shrinks its text.
std::string shrink_document(const std::string& json, const ShrinkOracle& oracle);

// Stands for any one byte in the `part` of is_subsequence.
inline constexpr char kAnyByte = '\xFF';
bool is_subsequence(std::string_view part, std::string_view whole);

}  // namespace markproof
