// The reference readings of a Markdown source. None shares code with the built-in codec.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/view.hpp"

namespace markproof::reference {

// Each is corrected to CommonMark 0.31.2. Where no standard rules, they follow different schools on purpose, so that
// what they agree on is common ground.
enum class Reader : std::uint8_t {
  CmarkGfm,             // of GitHub's school
  Md4c,                 // of remark's. It has no footnotes, and of an info string it shows only the first word
  CmarkGfmAsRemark,     // it has the last word where md4c has a fault of its own, or sees nothing
  CmarkGfmOnGitHub,     // as there, and as before CommonMark 0.31, a symbol such as `€` is no punctuation
  CmarkGfmWithoutHtml,  // it shows the raw HTML that it finds as text, as a careful renderer does
};

// Only the dialect's features are read.
std::string html_of_markdown(std::string_view source, Dialect dialect, Reader reader = Reader::CmarkGfm);

// Nothing, if it nests deeper than view_of_html allows.
std::optional<View> view_of_markdown(std::string_view source, Dialect dialect, Reader reader = Reader::CmarkGfm,
                                     const Choices& choices = {});

}  // namespace markproof::reference
