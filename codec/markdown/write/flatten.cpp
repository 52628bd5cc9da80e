#include "codec/markdown/write/pieces.hpp"

#include <bitset>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

using Type = Piece::Type;

// cmark-gfm counts no further.
constexpr std::size_t kLongestCodeSpanFence = 80;

// With its backticks; empty if the text cannot be a code span.
std::string spell_code_span(std::string_view text) {
  if (text.empty() || has_any(text, "\n\r")) return "";
  std::bitset<kLongestCodeSpanFence + 2> taken(1);
  for (std::size_t at = 0; (at = text.find('`', at)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of('`', at), text.size());
    if (end - at <= kLongestCodeSpanFence) taken.set(end - at);
    at = end;
  }
  std::size_t length = 1;
  while (taken[length]) ++length;
  if (length > kLongestCodeSpanFence) return "";
  // A reader takes one space off each end, if both have one.
  const bool spaced =
      text.front() == ' ' && text.back() == ' ' && text.find_first_not_of(' ') != std::string_view::npos;
  const std::size_t padding = spaced || text.front() == '`' || text.back() == '`' ? 1 : 0;
  std::string span(length, '`');
  span.append(padding, ' ').append(text).append(padding, ' ').append(length, '`');
  return span;
}

// `<https://a.b>` or `<a@b.c>`, if that is all the link says. Only some readers decode entities there, so they are
// a `last_resort`.
std::string spell_autolink(const Node& link, bool last_resort) {
  if (link.children.size() != 1 || link.children[0].kind != Kind::Text || link.attributes.has("title")) return "";
  const std::string& text = link.children[0].text;
  const std::string_view url = link.attributes.get("url");
  const bool email = url.starts_with("mailto:") && url.substr(7) == text;
  if ((!email && url != text) || (!last_resort && text.contains('&') && text.contains(';'))) return "";
  std::string spelled = "<";
  for (const char c : text) {
    const bool encoded = last_resort && (is_space(c) || c == '<' || c == '>' || (c == '&' && text.contains(';')));
    spelled += encoded ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  spelled += '>';
  return (email ? is_email_autolink : is_url_autolink)(spelled) ? spelled : "";
}

bool is_spellable_span(const Node& span) {
  if (!is_inline_tag(span.text) || !are_spellable(span.attributes)) return false;
  if (span.attributes.has(kNodeAttribute) && carried_node({span.text, span.attributes})) return false;
  const auto kind = span.attributes.empty() ? kind_for_tag(span.text) : std::nullopt;
  const bool more_than_text =
      span.children.size() > 1 || (!span.children.empty() && span.children[0].kind != Kind::Text);
  return !kind || (kind == Kind::Code && more_than_text);
}

class Flattener {
 public:
  Flattener(const Node& leaf, Leaf kind, DefinedLabels& labels, Caution caution, Flattened& out)
      : leaf_(leaf), kind_(kind), labels_(labels), caution_(caution), out_(out) {}

  void add_children(const Node& parent) {
    for (std::size_t index = 0; index < parent.children.size(); ++index) {
      const Node& node = parent.children[index];
      if ((caution_.carry_first && out_.pieces.empty()) || !add_spelled(parent, index))
        add_tagged(node, open_carrier(node), "span");
    }
  }

  [[nodiscard]] bool has_raw_tag_to_pair() const {
    return raw_tags_ > 0 && (raw_tags_ > 1 || tags_ > 0 || out_.has_marks);
  }

 private:
  void add(Type type, const Node& node) { out_.pieces.emplace_back(type, &node); }

  bool add_syntax(const Node& node, std::string syntax) {
    if (syntax.empty()) return false;
    out_.pieces.emplace_back(Type::Syntax, &node, std::move(syntax));
    return true;
  }

  void add_enclosed(const Node& node, Type open, Type close) {
    const std::size_t start = out_.pieces.size();
    add(open, node);
    add_children(node);
    out_.pieces[start].partner = out_.pieces.size();
    add(close, node);
    out_.pieces.back().partner = start;
  }

  void add_tagged(const Node& node, std::string opening, std::string_view name) {
    ++tags_;
    add_syntax(node, std::move(opening));
    add_children(node);
    add_syntax(node, close_tag(name));
  }

  // False if the node has no spelling here.
  bool add_spelled(const Node& parent, std::size_t index) {
    const Node& node = parent.children[index];
    switch (node.kind) {
      case Kind::Text: add(Type::Text, node); return true;
      case Kind::Break: add(Type::Break, node); return true;
      case Kind::Emphasis:
      case Kind::Strong:
      case Kind::Strikethrough:
        out_.has_marks = true;
        add_enclosed(node, Type::OpenMark, Type::CloseMark);
        return true;
      case Kind::Code: add_code(node); return true;
      case Kind::Math:
      case Kind::Emoji:
      case Kind::Macro: return add_atom(parent.children, index);
      case Kind::Link: return add_linked_text(parent, index) || add_bracketed(node);
      case Kind::Image: return add_bracketed(node);
      case Kind::LinkReference:
      case Kind::ImageReference: return is_defined(node) && add_bracketed(node);
      case Kind::FootnoteReference: return is_defined(node) && add_footnote(parent.children, index);
      case Kind::Span:
        if (!is_spellable_span(node)) return false;
        add_tagged(node, open_tag(node.text, node.attributes), node.text);
        return true;
      case Kind::Html: return add_html(node);
      default: return false;
    }
  }

  bool is_defined(const Node& reference) {
    const std::string_view label = reference.attributes.get("label");
    const bool taken_by_footnote = reference.kind != Kind::FootnoteReference && label.starts_with('^') &&
                                   labels_.contains(label_key(label.substr(1), LabelKind::Footnote));
    return has_spellable_label(reference) && label.size() <= kMaxLabelBytes && !taken_by_footnote &&
           labels_.contains(label_key(reference));
  }

  // Whether source text with newlines would come back whole: a paragraph trims the start of each line.
  [[nodiscard]] bool fits_lines(std::string_view text) const {
    if (text.contains('\r')) return false;
    return !text.contains('\n') || (kind_ == Leaf::Lines && !text.contains("\n\n") && unindent(text) == text);
  }

  void add_code(const Node& code) {
    const bool touches_code = !out_.pieces.empty() && out_.pieces.back().syntax.ends_with('`');
    const bool ticks = caution_.hide_ticks && (code.text.contains("[x]") || code.text.contains("[X]"));
    if (!touches_code && !ticks && add_syntax(code, spell_code_span(code.text))) return;
    ++tags_;
    add_syntax(code, "<code>");
    if (!code.text.empty()) add(Type::Text, code);
    add_syntax(code, "</code>");
  }

  bool add_atom(std::span<const Node> siblings, std::size_t index) {
    const Node& atom = siblings[index];
    const auto is_word = [&](std::size_t at, bool end) {
      if (at >= siblings.size() || siblings[at].kind != Kind::Text || siblings[at].text.empty()) return false;
      return is_alnum(end ? siblings[at].text.back() : siblings[at].text.front());
    };
    const bool word_after = is_word(index + 1, false) && !atom.attributes.has("display");
    if (atom.kind != Kind::Macro && (is_word(index - 1, true) || word_after)) return false;
    auto spelled = spell_atom(atom);
    return spelled && fits_lines(*spelled) && add_syntax(atom, std::move(*spelled));
  }

  bool add_linked_text(const Node& parent, std::size_t index) {
    const Node& link = parent.children[index];
    const bool bare = &parent == &leaf_ && link.attributes.has("bare") &&
                      can_stand_bare(parent.children, index, leaf_.kind == Kind::Paragraph);
    if (!bare) return add_syntax(link, spell_autolink(link, in_link_));
    if (!is_bare_email(link)) return add_syntax(link, link.children[0].text);
    add(Type::BareEmail, link.children[0]);
    return true;
  }

  bool add_bracketed(const Node& node) {
    const bool link = node.kind == Kind::Link || node.kind == Kind::LinkReference;
    if (link && in_link_) return false;
    const bool was_in_link = std::exchange(in_link_, in_link_ || link);
    add_enclosed(node, Type::OpenBracket, Type::CloseBracket);
    in_link_ = was_in_link;
    return true;
  }

  bool add_footnote(std::span<const Node> siblings, std::size_t index) {
    const Node& footnote = siblings[index];

    const Kind next = index + 1 < siblings.size() ? siblings[index + 1].kind : Kind::Text;
    const bool link_follows = next == Kind::Link || next == Kind::LinkReference;
    out_.needs_proof = out_.needs_proof || link_follows;
    if (link_follows && caution_.defensive) return false;
    return add_syntax(footnote, "[^" + std::string(footnote.attributes.get("label")) + "]");
  }

  bool add_html(const Node& html) {
    if (!is_inline_html(html.text) || is_break_tag(html.text) || !fits_lines(html.text)) return false;
    if (read_inline_tag(html.text)) {
      if (caution_.defensive) return false;
      ++raw_tags_;
    }
    return add_syntax(html, html.text);
  }

  const Node& leaf_;
  Leaf kind_;
  DefinedLabels& labels_;
  Caution caution_;
  Flattened& out_;
  bool in_link_ = false;
  std::size_t raw_tags_ = 0;
  std::size_t tags_ = 0;
};

}  // namespace

void flatten(const Node& leaf, Leaf kind, DefinedLabels& labels, Caution caution, Flattened& out) {
  out.pieces.clear();
  if (leaf.children.size() > out.pieces.capacity()) {
    std::size_t most = 0;
    for_each_node(leaf, [&](const Node& node) { most += node.children.empty() ? 1 : 2; });
    out.pieces.reserve(most);
  }
  out.has_marks = out.needs_proof = false;
  Flattener flattener(leaf, kind, labels, caution, out);
  flattener.add_children(leaf);
  out.needs_proof = out.needs_proof || flattener.has_raw_tag_to_pair();
}

}  // namespace markproof::markdown
