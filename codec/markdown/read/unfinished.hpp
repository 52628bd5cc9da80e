// What a preview does with the end of a text that may go on. It holds back what could still turn out to be syntax, and
// closes what has begun. Only the last line and the leaf that is still open are touched.
#pragma once

#include <string>
#include <string_view>

namespace markproof::markdown {

// The source without its last line, if that has no ending yet and it is too early to tell what block it starts.
std::string_view without_undecided_line(std::string_view source);

// Whether front matter has begun, and all that has followed could belong to it.
bool is_unfinished_front_matter(std::string_view source);

// Stands for a character that is not shown. It is raw HTML that no source can hold, and like the characters that it
// stands for, it is punctuation to a delimiter beside it.
inline constexpr std::string_view kHiddenCharacter = "<!h\xFF>";

struct UnfinishedLeaf {
  std::string text;           // with code and math closed, and half a tag, target or entity taken off
  std::size_t last_word = 0;  // where the word starts that may still grow; past the end if there is none
};

// `in_word`: no whitespace has followed the text. `in_paragraph`: its last line may yet become a table's header.
// `undecided` gets the characters that later text may turn into syntax.
UnfinishedLeaf close_unfinished(std::string_view text, bool in_word, bool in_paragraph, std::string& undecided);

}  // namespace markproof::markdown
