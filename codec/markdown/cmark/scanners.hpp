// What cmark-gfm's scanners and tables say about a piece of text. Its versions differ on HTML, and none has the rules
// of CommonMark 0.31.2, so those are completed here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace markproof::markdown {

// Appends the characters of the HTML entity `name`, which ends with its semicolon. False if there is none.
bool append_entity(std::string& out, std::string_view name);
// The text with its entities and backslash escapes read.
std::string unescaped(std::string_view text);
std::string fold_case(std::string_view text);

// The class of the first character in cmark-gfm's rules for emphasis.
enum class CharClass : std::uint8_t { Space, Punctuation, Letter };
CharClass class_of(std::string_view text);
// What CommonMark has counted as punctuation since 0.31: Unicode's punctuation and symbols.
bool is_punctuation_or_symbol(char32_t code_point);
char32_t first_code_point(std::string_view text);

// What ends the comment, processing instruction, CDATA section or declaration that the text starts; or "".
// It may overlap the start from the third character on, as in `<!-->`.
std::string_view markup_terminator(std::string_view text);

// Whether the whole text, angle brackets included, is one of these.
bool is_url_autolink(const std::string& text);
bool is_email_autolink(const std::string& text);
bool is_inline_html(const std::string& text);

// The length of the one that the text starts with, or 0. Only whitespace may lie between the text and a NUL.
std::size_t autolink_or_html_length(std::string_view text);

// The length of the `[^label]:` that the line starts with, or 0. A newline or NUL must follow the line.
std::size_t footnote_opener_length(std::string_view line);
// CommonMark's kind of HTML block, 1 to 7, that the text starts; or 0.
int html_block_kind(std::string_view text);
// The same for a whole line with its newline, but only the kinds that can interrupt a paragraph: 1 to 6.
int interrupting_html_kind(std::string_view line);
// Whether the line, which is followed by a newline or NUL, ends an HTML block of kind 1 to 5.
bool ends_html_block(int kind, std::string_view line);

}  // namespace markproof::markdown
