#include "codec/markdown/read/reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/read/unfinished.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

bool is_text_node(CmarkNode node, std::string_view text) {
  return node && node.kind() == Kind::Text && node.text() == text;
}

// The node that a pair of tags makes of what is between them.
Node paired_node(Tag& tag, std::vector<Node> children) {
  if (auto node = carried_node(tag); node && (children.empty() || info(node->kind).content == Content::Inlines)) {
    node->children = std::move(children);
    return std::move(*node);
  }
  const auto kind = tag.attributes.empty() ? kind_for_tag(tag.name) : std::nullopt;
  if (kind && kind != Kind::Code) return Node{.kind = *kind, .children = std::move(children)};
  if (kind && children.empty()) return Node{Kind::Code};
  if (kind && children.size() == 1 && children[0].kind == Kind::Text) return Node{Kind::Code, children[0].text};
  return Node{Kind::Span, std::string(tag.name), std::move(tag.attributes), std::move(children)};
}

struct LeafSource {
  std::string_view text;
  const char* growing_word;  // an address from here on is not whole yet, and so no link
  bool unfinished = false;
};

// Reads the children of one cmark node.
class InlineReader {
 public:
  InlineReader(const LeafSource& leaf, std::vector<Node>& stack, std::size_t depth, bool links_emails)
      : leaf_(leaf), stack_(stack), start_(stack.size()), depth_(depth), links_emails_(links_emails) {}

  // False if they nest too deep.
  bool read(CmarkNode parent, std::vector<Node>& children) {
    for (CmarkNode node = parent.first_child(); node; node = node.next()) {
      if (depth_ + open_tags_.size() >= kMaxDepth) return false;
      const Kind kind = node.kind();
      if (kind == Kind::Text) {
        add_literal(node.text());
      } else if (kind == Kind::FootnoteReference) {
        node = add_footnote_reference(node);
      } else if (leaf_.unfinished && kind == Kind::Html && node.text() == kHiddenCharacter) {
        continue;
      } else if (leaf_.unfinished && node.role() == Role::BareLink && is_growing(node.first_child().text())) {
        add_text(node.first_child().text());
      } else if (kind == Kind::Html && is_email_shield(node)) {
        node = node.next();
        add_text(node.text());
      } else {
        link_emails();
        if (!add_node(kind, node)) return false;
      }
    }
    link_emails();
    children = take_from(stack_, start_);
    return true;
  }

  [[nodiscard]] bool saw_bare_link() const { return saw_bare_link_; }

 private:
  struct OpenTag {
    Tag tag;
    std::size_t index;  // of the Html node that stands for it unless it is closed
  };

  void add_text(std::string_view text) {
    if (text.empty()) return;
    if (stack_.size() == start_ || stack_.back().kind != Kind::Text) stack_.emplace_back().kind = Kind::Text;
    stack_.back().text += text;
  }

  [[nodiscard]] bool is_growing(std::string_view part) const { return part.data() >= leaf_.growing_word; }

  void add_literal(std::string_view text) {
    add_text(text);
    // An escape or an entity is a node of its own, one character long. An address's `@` has a letter beside it.
    if (!links_emails_ || text.size() == 1) return;
    for (std::size_t at = 0; (at = text.find('@', at)) != std::string_view::npos; ++at) {
      if (!is_growing(text.substr(at))) at_signs_.push_back(stack_.back().text.size() - text.size() + at);
    }
  }

  [[nodiscard]] bool is_email_shield(CmarkNode html) const {
    if (!links_emails_ || html.text() != kEmailShield) return false;
    const std::string_view after(html.text().end(), leaf_.text.end());
    return stack_.size() > start_ && stack_.back().kind == Kind::Text && after.starts_with('@') &&
           html.next().kind() == Kind::Text && needs_email_shield(stack_.back().text.back(), after.substr(1), true);
  }

  // Splits the last Text at the addresses in it.
  void link_emails() {
    if (at_signs_.empty()) return;
    const std::string whole = std::move(stack_.back().text);
    stack_.pop_back();
    std::size_t done = 0;
    for (const std::size_t at : std::exchange(at_signs_, {})) {
      const std::string_view rest = std::string_view(whole).substr(done);
      auto email = at >= done ? match_email(rest, at - done) : std::nullopt;
      if (!email) continue;
      add_text(rest.substr(0, email->begin));
      Node text{Kind::Text, std::string(rest.substr(email->begin, email->end - email->begin))};
      stack_.push_back({Kind::Link, "", {{"url", std::move(email->url)}}, {std::move(text)}});
      mark_bare(stack_.back());
      done += email->end;
    }
    add_text(std::string_view(whole).substr(done));
  }

  void mark_bare(Node& link) {
    link.attributes.set("bare", "true");
    saw_bare_link_ = true;
  }

  // Returns the last cmark node that it used.
  CmarkNode add_footnote_reference(CmarkNode label) {
    const std::string_view text = label.text();
    if (!is_text_node(label.previous(), "[") || !is_text_node(label.next(), "]")) {
      // Its brackets have made a link.
      add_text(unescaped(text));
      return label;
    }
    stack_.back().text.pop_back();
    if (stack_.back().text.empty()) stack_.pop_back();
    link_emails();
    stack_.emplace_back(Kind::FootnoteReference).attributes.set("label", text.substr(1));
    return label.next();
  }

  void add_html(std::string_view text) {
    if (is_break_tag(text)) {
      stack_.emplace_back(Kind::Break);
      return;
    }
    auto tag = read_inline_tag(text);
    const auto opener = tag && tag->closing ? std::ranges::find(open_tags_.rbegin(), open_tags_.rend(), tag->name,
                                                                [](const OpenTag& open) { return open.tag.name; })
                                            : open_tags_.rend();
    if (opener != open_tags_.rend()) {
      // Tags that are open inside the pair stay raw.
      Node node = paired_node(opener->tag, take_from(stack_, opener->index + 1));
      stack_.back() = std::move(node);
      open_tags_.erase(std::next(opener).base(), open_tags_.end());
      return;
    }
    if (tag && !tag->closing && open_tags_.size() < kMaxOpenTags)
      open_tags_.push_back({std::move(*tag), stack_.size()});
    stack_.emplace_back(Kind::Html, unindent(text));
  }

  bool add_node(Kind kind, CmarkNode source) {
    if (kind == Kind::Break) {
      stack_.emplace_back(Kind::Break);
    } else if (kind == Kind::Html) {
      add_html(source.text());
    } else if (kind == Kind::Code) {
      stack_.push_back(source.role() == Role::Atom ? read_atom(source.text()) : Node{kind, std::string(source.text())});
    } else {
      return add_parent({kind}, source);
    }
    return true;
  }

  bool add_parent(Node node, CmarkNode source) {
    source.copy_attributes(node.attributes);
    if (node.kind == Kind::LinkReference || node.kind == Kind::ImageReference) {
      node.attributes.set("label", tidy_label(source.text()));
    }
    if (source.role() == Role::BareLink) mark_bare(node);
    const bool is_mark = node.attributes.empty();
    InlineReader inner(leaf_, stack_, depth_ + open_tags_.size() + 1, links_emails_ && is_mark);
    if (!inner.read(source, node.children)) return false;
    saw_bare_link_ = saw_bare_link_ || inner.saw_bare_link_;
    const bool has_nothing_yet = leaf_.unfinished && is_mark && node.children.empty();
    if (!has_nothing_yet) stack_.push_back(std::move(node));
    return true;
  }

  const LeafSource& leaf_;
  std::vector<Node>& stack_;
  std::size_t start_;
  std::size_t depth_;
  bool links_emails_;
  bool saw_bare_link_ = false;
  std::vector<OpenTag> open_tags_;
  std::vector<std::size_t> at_signs_;  // the unescaped ones in the last Text
};

Result<> read_parsed(CmarkNode parsed, const LeafSource& source, Node& leaf, std::size_t depth) {
  if (!parsed) {
    return fail("this paragraph is past the limit on rescanning: it has thousands of links or images");
  }
  // Only one parser runs at a time, so the stack's memory can serve them all.
  static std::vector<Node> stack;
  stack.clear();
  InlineReader reader(source, stack, depth, source.text.contains('@'));
  if (!reader.read(parsed, leaf.children)) return too_deep();
  if (reader.saw_bare_link()) settle_bare_links(leaf);
  return {};
}

}  // namespace

std::vector<Node> take_from(std::vector<Node>& stack, std::size_t start) {
  const auto first = stack.begin() + static_cast<std::ptrdiff_t>(start);
  std::vector<Node> taken(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
  while (stack.size() > start) stack.pop_back();
  return taken;
}

Result<> read_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth) {
  text = without_trailing(text, kTrimmed);
  if (depth >= kMaxDepth) return too_deep();
  if (cmark.is_plain_text(text)) {
    append_text(leaf.children, text);
    return {};
  }
  return read_parsed(cmark.parse_inlines(text), {text, text.end()}, leaf, depth);
}

Result<> read_unfinished_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth, bool in_word,
                                 std::string& undecided) {
  if (depth >= kMaxDepth) return too_deep();
  text = without_trailing(text, kTrimmed);
  if (!has_any(text, "\\`<${&[|*_~@:") && cmark.is_plain_text(text)) return read_inlines(cmark, text, leaf, depth);
  auto [closed, last_word] = close_unfinished(text, in_word, leaf.kind == Kind::Paragraph, undecided);
  closed += CmarkParser::kUnfinishedEnd;
  const LeafSource source{closed, closed.data() + std::min(last_word, closed.size()), true};
  return read_parsed(cmark.parse_unfinished_inlines(closed, undecided), source, leaf, depth);
}

}  // namespace markproof::markdown
