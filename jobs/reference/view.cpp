#include "jobs/reference/view.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace markproof::reference {

namespace {

using Type = Piece::Type;

// Writes pieces as HTML, opening and closing marks as they change.
class HtmlWriter {
 public:
  void add(const Piece& piece) {
    if (piece.type == Type::Space) {
      space_ = true;
      return;
    }
    if (piece.marks != shown_) show({});
    if (std::exchange(space_, false)) out_ += ' ';
    show(piece.marks);
    switch (piece.type) {
      case Type::Open:
      case Type::Leaf: out_ += concat({"<", piece.text, ">"}); break;
      case Type::Close: out_ += concat({"</", piece.text, ">"}); break;
      case Type::Comment: out_ += concat({"<!--", piece.text, "-->"}); break;
      default: out_ += replace_all(escape_markup(piece.text), "&quot;", "\"");
    }
    if (piece.type == Type::Line) out_ += '\n';
  }

  std::string take() {
    show({});
    return std::exchange(out_, {});
  }

 private:
  void show(const Marks& marks) {
    if (shown_ == marks) return;
    for (std::size_t mark = kMarkTags.size(); mark-- > 0;) {
      for (int n = 0; n < shown_[mark]; ++n) out_ += concat({"</", kMarkTags[mark], ">"});
    }
    for (std::size_t mark = 0; mark < kMarkTags.size(); ++mark) {
      for (int n = 0; n < marks[mark]; ++n) out_ += concat({"<", kMarkTags[mark], ">"});
    }
    shown_ = marks;
  }

  std::string out_;
  Marks shown_{};
  bool space_ = false;
};

// A block as a reader would call it, with its attributes.
std::string label_of(const Piece& block) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kLabels{{
      {"p", "paragraph"},
      {"blockquote", "quote"},
      {"ul", "list"},
      {"ol", "numbered list"},
      {"li", "item"},
      {"pre", "code block"},
      {"hr", "rule"},
      {"tr", "row"},
      {"td", "cell"},
      {"th", "header cell"},
      {"h1", "heading 1"},
      {"h2", "heading 2"},
      {"h3", "heading 3"},
      {"h4", "heading 4"},
      {"h5", "heading 5"},
      {"h6", "heading 6"},
      {"md-front-matter", "front matter"},
  }};
  const std::string_view tag = block.tag();
  const auto* const known = std::ranges::find(kLabels, tag, [](const auto& row) { return row.first; });
  const std::string_view name = known != kLabels.end() ? known->second : tag.substr(is_extension_tag(tag) ? 3 : 0);
  if (tag == block.text) return std::string(name);
  return concat({name, " (", std::string_view(block.text).substr(tag.size() + 1), ")"});
}

bool is_text(const Piece& piece) { return piece.type == Type::Word || piece.type == Type::Line; }

}  // namespace

std::string_view Piece::tag() const {
  if (type != Type::Open && type != Type::Close && type != Type::Leaf) return "";
  return std::string_view(text).substr(0, text.find(' '));
}

bool is_block_tag(std::string_view tag) {
  constexpr auto kBlocks = std::to_array<std::string_view>({
      "address",
      "article",
      "aside",
      "blockquote",
      "caption",
      "center",
      "dd",
      "details",
      "dialog",
      "div",
      "dl",
      "dt",
      "fieldset",
      "figcaption",
      "figure",
      "footer",
      "footnote",
      "form",
      "h1",
      "h2",
      "h3",
      "h4",
      "h5",
      "h6",
      "header",
      "hr",
      "li",
      "main",
      "md-callout",
      "md-directive",
      "md-front-matter",
      "md-math-block",
      "nav",
      "ol",
      "p",
      "pre",
      "search",
      "section",
      "summary",
      "table",
      "tbody",
      "td",
      "tfoot",
      "th",
      "thead",
      "tr",
      "ul",
  });
  static_assert(std::ranges::is_sorted(kBlocks));
  return std::ranges::binary_search(kBlocks, tag);
}

bool is_extension_tag(std::string_view tag) { return tag.starts_with("md-"); }

std::string html_of(std::span<const Piece> view) {
  HtmlWriter writer;
  for (const Piece& piece : view) writer.add(piece);
  return writer.take();
}

std::vector<std::string> lines_of(const View& view) {
  std::vector<std::string> lines;
  HtmlWriter inlines;
  std::size_t depth = 0;
  bool after_label = false;  // the last line is a block's label, and its text may follow on it
  const auto add_line = [&](std::string_view text) { lines.push_back(std::string(2 * depth, ' ').append(text)); };
  const auto end_inlines = [&] {
    const std::string text = inlines.take();
    if (text.empty()) return;
    if (after_label) {
      lines.back() += ": " + text;
    } else {
      add_line(text);
    }
  };
  for (const Piece& piece : view) {
    if (piece.type != Type::Line && !is_block_tag(piece.tag())) {
      inlines.add(piece);
      continue;
    }
    end_inlines();
    after_label = piece.type == Type::Open;
    if (piece.type == Type::Close) {
      --depth;
    } else {
      add_line(piece.type == Type::Line ? "| " + piece.text : label_of(piece));
    }
    if (piece.type == Type::Open) ++depth;
  }
  end_inlines();
  return lines;
}

std::string text_of(const View& view) {
  std::string text;
  for (const Piece& piece : view) {
    if (is_text(piece)) std::ranges::remove_copy_if(piece.text, std::back_inserter(text), is_space);
  }
  return text;
}

std::vector<Letter> letters_of(const View& view) {
  std::vector<Letter> letters;
  std::vector<std::string_view> above;
  for (const Piece& piece : view) {
    if (piece.type == Type::Open && piece.tag() != "p") above.push_back(piece.tag());
    if (piece.type == Type::Close && piece.tag() != "p") above.pop_back();
    if (!is_text(piece)) continue;
    std::string look;
    for (const std::string_view tag : above) look.append(tag) += ' ';
    for (std::size_t mark = 0; mark < kMarkTags.size(); ++mark) {
      if (piece.marks[mark] > 0) look.append(kMarkTags[mark]) += ' ';
    }
    if (!look.empty()) look.pop_back();
    for (const char c : piece.text) {
      if (is_continuation(c) && !letters.empty()) {
        letters.back().text += c;
      } else if (!is_space(c)) {
        letters.push_back({{c}, look});
      }
    }
  }
  return letters;
}

}  // namespace markproof::reference
