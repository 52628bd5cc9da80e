#include "jobs/reference/source/layout.hpp"

#include <md4c.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "jobs/reference/source/parsers.hpp"

namespace markproof::reference {

namespace {

// 0 if the line does not start with one.
std::size_t item_marker_length(std::string_view line) {
  const std::size_t digits = std::ranges::find_if_not(line, is_digit) - line.begin();
  if (digits == line.size() || digits > 9) return 0;
  const bool marks = std::string_view(digits > 0 ? ".)" : "-+*").contains(line[digits]);
  return marks && (digits + 1 == line.size() || is_space(line[digits + 1])) ? digits + 1 : 0;
}

void skip_markers(std::string_view text, SourceLine& line) {
  while (line.content < line.end) {
    const std::string_view rest = line.content_in(text);
    if (rest[0] == ' ' || rest[0] == '\t') {
      ++line.content;
      continue;
    }
    const std::size_t item = item_marker_length(rest);
    const std::size_t label = footnote_label_length(rest);
    const bool footnote = label > 0 && rest.substr(label).starts_with(':');
    if (item == 0 && !footnote && rest[0] != '>') return;
    if (footnote) line.footnote = line.content;
    line.after_item_marker = item > 0;
    line.content += footnote ? label + 1 : std::max<std::size_t>(item, 1);
  }
}

// md4c has no footnotes. An item whose contents are indented by four holds the same lines, at the same positions.
std::string with_footnotes_as_items(std::string text) {
  if (!text.contains("[^")) return text;
  for (const SourceLine& line : source_lines(text)) {
    if (line.footnote == std::string_view::npos) continue;
    const std::size_t length = footnote_label_length(std::string_view(text).substr(line.footnote)) + 1;
    text.replace(line.footnote, length, "-   " + std::string(length - 4, 'x'));
  }
  return text;
}

}  // namespace

class Layout::Finder {
 public:
  Finder(Layout& layout, std::string_view text) : layout_(layout), input_(concat({kMd4cLeadIn, text})) {}

  void find(unsigned flags) {
    const MD_PARSER parser{.flags = flags,
                           .enter_block = on_edge,
                           .leave_block = on_edge,
                           .enter_span = on_span,
                           .leave_span = on_span,
                           .text = on_text};
    md_parse(input_.data(), static_cast<MD_SIZE>(input_.size()), &parser, this);
  }

 private:
  static int on_edge(MD_BLOCKTYPE /*type*/, void* /*detail*/, void* self) {
    ++static_cast<Finder*>(self)->edges_;
    return 0;
  }
  static int on_span(MD_SPANTYPE type, void* /*detail*/, void* self) {
    if (type == MD_SPAN_CODE) static_cast<Finder*>(self)->in_code_span_ ^= true;
    return 0;
  }
  static int on_text(MD_TEXTTYPE type, const char* text, MD_SIZE size, void* self) {
    static_cast<Finder*>(self)->add(type, {text, size});
    return 0;
  }

  void add(MD_TEXTTYPE type, std::string_view piece) {
    const std::string_view text = std::string_view(input_).substr(kMd4cLeadIn.size());
    if (std::less()(piece.data(), text.data()) || !std::less()(piece.data(), text.data() + text.size())) return;
    const auto begin = static_cast<std::size_t>(piece.data() - text.data());
    if (type == MD_TEXT_NORMAL) layout_.prose_.push_back({begin, begin + piece.size(), edges_});
    if (!in_code_span_ || trim(piece).empty()) return;
    const std::size_t next = text.find_first_not_of(" \t", begin + piece.size());
    if (next < text.size() && text[next] == '\n' && is_space(text[next - 1])) layout_.code_newlines_.push_back(next);
  }

  Layout& layout_;
  std::string input_;
  std::size_t edges_ = 0;  // of blocks, so far
  bool in_code_span_ = false;
};

std::vector<SourceLine> source_lines(std::string_view text) {
  std::vector<SourceLine> lines;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t newline = std::min(text.find('\n', begin), text.size());
    SourceLine line{.begin = begin, .content = begin, .end = newline};
    while (line.end > begin && (text[line.end - 1] == ' ' || text[line.end - 1] == '\t')) --line.end;
    skip_markers(text, line);
    lines.push_back(line);
    begin = newline + 1;
  }
  return lines;
}

bool is_escaped(std::string_view text, std::size_t at) {
  std::size_t first = at;
  while (first > 0 && text[first - 1] == '\\') --first;
  return (at - first) % 2 == 1;
}

bool starts_with_box(std::string_view text) {
  return text.size() > 3 && text[0] == '[' && std::string_view(" xX").contains(text[1]) && text[2] == ']' &&
         is_space(text[3]);
}

std::size_t footnote_label_length(std::string_view text) {
  if (!text.starts_with("[^")) return 0;
  std::size_t end = text.find_first_of("[] \t\n", 2);
  while (end != std::string_view::npos && text[end] == '[' && is_escaped(text, end)) {
    end = text.find_first_of("[] \t\n", end + 1);
  }
  return end != std::string_view::npos && end > 2 && text[end] == ']' ? end + 1 : 0;
}

Layout::Layout(const std::string& text, Dialect dialect) {
  Finder(*this, dialect.has(Feature::Footnotes) ? with_footnotes_as_items(text) : text)
      .find(md4c_flags(dialect.without({Feature::Autolinks, Feature::Strikethrough})));
}

const Prose* Layout::prose_at(std::size_t at) const {
  const auto found = std::ranges::upper_bound(prose_, at, {}, &Prose::end);
  return found != prose_.end() && found->begin <= at ? &*found : nullptr;
}

}  // namespace markproof::reference
