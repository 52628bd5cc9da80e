// A view: what a reader sees of a document, in a normal form that all its spellings share.
//
// - Whitespace outside code is collapsed and trimmed as a browser does it, and stands outside marks and links.
// - Marks (emphasis, strong and so on) are a count on each word, so their order and their seams do not matter.
// - <i>, <b> and <s> are <em>, <strong> and <del>, and an address is the same however it is percent-encoded.
// - The usual HTML for code blocks, tasks, column alignment and footnotes each has one form.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/reference/settings/choices.hpp"

namespace markproof::reference {

inline constexpr std::array<std::string_view, 8> kMarkTags{"em", "strong", "del", "code", "u", "sub", "sup", "mark"};
inline constexpr std::size_t kStrongMark = 1;
inline constexpr std::size_t kCodeMark = 3;
static_assert(kMarkTags[kStrongMark] == "strong" && kMarkTags[kCodeMark] == "code");
// How many of each of kMarkTags are in force.
using Marks = std::array<std::uint8_t, kMarkTags.size()>;

struct Piece {
  enum class Type : std::uint8_t {
    Open,     // text: a tag with its attributes, without the angle brackets
    Close,    // text: the tag's name
    Leaf,     // an element that holds nothing, such as an image; text: as for Open
    Comment,  // text: its words
    Word,     // in inline code it holds the spaces too
    Space,
    Line,  // of text that is shown as it is, such as a code block's
  };
  Type type = Type::Word;
  Marks marks{};
  std::string text;

  // An element's name, or "" for other pieces.
  [[nodiscard]] std::string_view tag() const;
  bool operator==(const Piece&) const = default;
};

using View = std::vector<Piece>;

// The view of any HTML, as a browser would parse it. Nothing, if more than kMaxOpenElements are open at once.
inline constexpr std::size_t kMaxOpenElements = 4000;
std::optional<View> view_of_html(std::string_view html, const Choices& choices = {});

// Whether an element of a view takes lines of its own.
bool is_block_tag(std::string_view tag);
// Whether it stands for syntax that has no agreed HTML: math, front matter, a directive, a callout or a macro.
bool is_extension_tag(std::string_view tag);

std::string html_of(std::span<const Piece> view);

// A line for each block, indented under the block that holds it: `list`, `  item: a <em>b</em>`.
std::vector<std::string> lines_of(const View& view);

// The visible text, without blanks.
std::string text_of(const View& view);

struct Letter {
  std::string text;  // one character
  std::string look;  // the elements above it, paragraphs aside: `blockquote ul li em`
  bool operator==(const Letter&) const = default;
};
// Each character of text_of.
std::vector<Letter> letters_of(const View& view);

}  // namespace markproof::reference
