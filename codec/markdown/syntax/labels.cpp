#include "codec/markdown/syntax/labels.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

namespace {

LabelKind label_kind(const Node& node) {
  return node.kind == Kind::FootnoteDefinition || node.kind == Kind::FootnoteReference ? LabelKind::Footnote
                                                                                       : LabelKind::Link;
}

}  // namespace

std::string tidy_label(std::string_view label) {
  std::string tidy;
  for (const char c : label) {
    if (!kTrimmed.has(c)) {
      tidy += c;
    } else if (!tidy.empty() && tidy.back() != ' ') {
      tidy += ' ';
    }
  }
  if (tidy.ends_with(' ')) tidy.pop_back();
  return tidy;
}

std::string label_key(std::string_view label, LabelKind kind) {
  std::string key = ascii_lower(tidy_label(label));
  if (std::ranges::any_of(key, [](char c) { return (c & 0x80) != 0; })) key = fold_case(key);
  key += kind == LabelKind::Link ? 'L' : 'F';
  return key;
}

std::string label_key(const Node& node) { return label_key(node.attributes.get("label"), label_kind(node)); }

bool has_spellable_label(const Node& node) {
  const std::string_view label = node.attributes.get("label");
  if (label.empty()) return false;
  for (std::size_t at = 0; at < label.size(); at += label[at] == '\\' ? 2 : 1) {
    if (label[at] == '[' || label[at] == ']') return false;
  }
  if (label_kind(node) == LabelKind::Footnote) return !has_any(label, "] \t\r\n");
  return spell_label(label).size() <= kMaxLabelBytes + 2 && tidy_label(label) == label;
}

std::string spell_label(std::string_view label) {
  // The spaces keep it from being a footnote's label, and keep a backslash off the bracket.
  std::string spelled = label.starts_with('^') ? "[ " : "[";
  spelled += label;
  const std::size_t backslashes = label.size() - 1 - label.find_last_not_of('\\');
  spelled += backslashes % 2 == 1 ? " ]" : "]";
  return spelled;
}

}  // namespace markproof::markdown
