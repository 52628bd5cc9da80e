// Pieces of self-contained HTML pages. They hold no script, and users' text stays text.
#pragma once

#include <string>
#include <string_view>

namespace markproof::html {

// A whole page, with the shared style sheet. `body` is HTML.
std::string page(std::string_view title, std::string_view body, std::string_view more_style = "");

// Text for any element or double-quoted attribute. Control and invisible characters become escapes.
std::string text(std::string_view raw);

// As text(), for code that is to be copied: only control characters change.
std::string verbatim(std::string_view raw);

// Text for a <pre>, with line ends, trailing spaces and invisible characters marked.
std::string visible(std::string_view raw);

// Two texts in two columns, with the lines that differ marked and long equal stretches folded.
std::string side_by_side(std::string_view left_title, std::string_view left, std::string_view right_title,
                         std::string_view right);

}  // namespace markproof::html
