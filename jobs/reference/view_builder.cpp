#include "jobs/reference/view_builder.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace markproof::reference {

namespace {

bool opens_inline(const Piece& piece) { return piece.type == Piece::Type::Open && !is_block_tag(piece.tag()); }

}  // namespace

void ViewBuilder::open(std::string tag) {
  if (!line_.empty()) end_line();
  view_.push_back({.type = Piece::Type::Open, .text = std::move(tag)});
  if (is_block_tag(view_.back().tag())) line_edge();
}

void ViewBuilder::close(std::string_view name) {
  if (!line_.empty()) end_line();
  view_.push_back({.type = Piece::Type::Close, .text = std::string(name)});
  if (is_block_tag(name)) line_edge();
}

void ViewBuilder::leaf(std::string tag) {
  Piece piece{.type = Piece::Type::Leaf, .text = std::move(tag)};
  if (verbatim_ > 0 && piece.text == "br") return end_line();
  if (!line_.empty()) end_line();
  if (piece.tag() == "br" || piece.tag() == "hr") {
    line_edge();
  } else {
    begin_visible();
    piece.marks = marks();
  }
  view_.push_back(std::move(piece));
}

// An empty one is how Markdown parts two things that would run together, so it is spelling.
void ViewBuilder::comment(std::string_view text) {
  if (trim(text).empty()) return;
  view_.push_back({.type = Piece::Type::Comment, .text = collapsed(text)});
}

void ViewBuilder::text(std::string_view characters) {
  const Marks now = marks();
  for (const char c : characters) {
    if (verbatim_ > 0 && c == '\n') {
      end_line();
    } else if (verbatim_ > 0) {
      line_ += c;
    } else if (is_space(c) && now[kCodeMark] == 0) {
      space_ = !at_edge_;
    } else {
      begin_visible();
      if (view_.empty() || view_.back().type != Piece::Type::Word || view_.back().marks != now) {
        view_.push_back({.marks = now});
      }
      view_.back().text += c == '\n' ? ' ' : c;
    }
  }
}

void ViewBuilder::line_edge() {
  space_ = false;
  at_edge_ = true;
}

void ViewBuilder::end_verbatim() {
  if (!line_.empty()) end_line();
  --verbatim_;
}

bool ViewBuilder::make_task(bool done) {
  auto item = view_.rbegin();
  if (item != view_.rend() && item->type == Piece::Type::Open && item->tag() == "p") ++item;
  if (item == view_.rend() || item->type != Piece::Type::Open || item->text != "li") return false;
  item->text += done ? " done" : " to-do";
  return true;
}

void ViewBuilder::drop_if_empty() {
  if (view_.size() >= 2 && view_[view_.size() - 2].type == Piece::Type::Open &&
      view_.back().type == Piece::Type::Close) {
    view_.resize(view_.size() - 2);
  }
}

// Strong text in strong text counts once, as later releases of cmark-gfm write it.
Marks ViewBuilder::marks() const {
  Marks now{};
  for (std::size_t mark = 0; mark < now.size(); ++mark) {
    now[mark] = static_cast<std::uint8_t>(std::min(depths_[mark], mark == kStrongMark ? 1 : UINT8_MAX));
  }
  return now;
}

// A waiting space goes before the links that have just opened, so it is the same on either side of their tags.
void ViewBuilder::begin_visible() {
  at_edge_ = false;
  if (!std::exchange(space_, false)) return;
  const auto before = std::ranges::find_if_not(view_.rbegin(), view_.rend(), opens_inline);
  view_.insert(before.base(), {.type = Piece::Type::Space});
}

void ViewBuilder::end_line() { view_.push_back({.type = Piece::Type::Line, .text = std::exchange(line_, {})}); }

bool starts_with_blank(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length > 0 && (is_space(text[0]) || utf8proc_category_string(code)[0] == 'Z');
}

std::string collapsed(std::string_view text) {
  std::string words;
  for (const char c : trim(text)) {
    if (!is_space(c)) {
      words += c;
    } else if (!words.ends_with(' ')) {
      words += ' ';
    }
  }
  return words;
}

}  // namespace markproof::reference
