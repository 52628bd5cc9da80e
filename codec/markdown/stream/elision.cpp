#include "codec/markdown/stream/elision.hpp"

#include <algorithm>

#include "codec/markdown/syntax/bare_links.hpp"

namespace markproof::markdown {

namespace {

bool is_code_block(const Node& node) { return node.kind == Kind::CodeBlock || node.kind == Kind::MathBlock; }
bool is_prose(const Node& node) { return node.kind == Kind::Paragraph || node.kind == Kind::Heading; }

bool starts_with_placeholder(const Node& node, Stretch stretch) {
  if (node.children.empty() || node.kind != (stretch == Stretch::Items ? Kind::Item : Kind::Paragraph)) return false;
  const Node& first = node.children[0];
  if (stretch == Stretch::Items) return starts_with_placeholder(first, Stretch::Blocks);
  return first.kind == Kind::Text && first.text.starts_with(kPlaceholder);
}

// Takes the elisions that the nodes hold off the front of `left`.
bool take_fitting(const std::vector<Node>& nodes, bool in_prose, std::span<const Elision>& left) {
  for (const Node& node : nodes) {
    if (!left.empty() && left[0].stretch >= Stretch::Blocks && starts_with_placeholder(node, left[0].stretch)) {
      Node rest = node;
      drop_first_placeholder(rest);
      left = left.subspan(1);
      if (!take_fitting(rest.children, is_prose(rest), left)) return false;
      continue;
    }
    for (std::size_t at = 0; (at = node.text.find(kPlaceholder, at)) != std::string::npos;
         ++at, left = left.subspan(1)) {
      if (left.empty() || left[0].stretch != (is_code_block(node) ? Stretch::Code : Stretch::Inlines)) return false;
      if (!is_code_block(node) && (node.kind != Kind::Text || !in_prose)) return false;
    }
    if (!take_fitting(node.children, in_prose || is_prose(node), left)) return false;
  }
  return true;
}

class Restorer {
 public:
  explicit Restorer(std::span<const Elision> elisions) : left_(elisions) {}

  void restore_all(std::vector<Node>& nodes) {
    std::vector<Node> whole;
    for (Node& node : nodes) {
      if (!left_.empty() && left_[0].stretch >= Stretch::Blocks && starts_with_placeholder(node, left_[0].stretch)) {
        append_next(whole);
        drop_first_placeholder(node);
      }
      if (node.kind == Kind::Text) {
        append_restored(whole, node.text);
        continue;
      }
      if (is_code_block(node) && node.text.contains(kPlaceholder)) {
        std::vector<Node> text;
        append_restored(text, node.text);
        node.text = std::move(text[0].text);
      }
      restore_all(node.children);
      // Tags may have closed around links since they were left out.
      if (is_prose(node)) settle_bare_links(node);
      whole.push_back(std::move(node));
    }
    nodes = std::move(whole);
  }

 private:
  void append_restored(std::vector<Node>& inlines, std::string_view text) {
    for (std::size_t at = 0; !left_.empty() && (at = text.find(kPlaceholder)) != std::string_view::npos;) {
      append_text(inlines, text.substr(0, at));
      append_next(inlines);
      text.remove_prefix(at + kPlaceholder.size());
    }
    append_text(inlines, text);
  }

  void append_next(std::vector<Node>& nodes) {
    left_[0].runs.for_each([&](std::size_t, const auto& run) {
      for (const Node& node : *run) {
        if (node.kind == Kind::Text) {
          append_text(nodes, node.text);
        } else {
          nodes.push_back(node);
        }
      }
    });
    left_ = left_.subspan(1);
  }

  std::span<const Elision> left_;
};

bool holds_placeholder(const Node& node) {
  return node.text.contains(kPlaceholder) || std::ranges::any_of(node.children, holds_placeholder);
}

// Takes the text before and after the last placeholder of `shorter` off the ends of the nodes.
std::optional<LeftOut> between(Stretch stretch, std::vector<Node> nodes, std::string_view shorter) {
  const std::string_view before = shorter.substr(0, shorter.rfind(kPlaceholder));
  const std::string_view after = shorter.substr(before.size() + kPlaceholder.size());
  if (nodes.front().kind != Kind::Text || !nodes.front().text.starts_with(before)) return std::nullopt;
  nodes.front().text.erase(0, before.size());
  if (nodes.back().kind != Kind::Text || !nodes.back().text.ends_with(after)) return std::nullopt;
  nodes.back().text.resize(nodes.back().text.size() - after.size());
  return LeftOut{stretch, std::move(nodes)};
}

std::optional<LeftOut> siblings_before(std::vector<Node> nodes, Node marked) {
  const Stretch stretch = marked.kind == Kind::Item ? Stretch::Items : Stretch::Blocks;
  if (!starts_with_placeholder(marked, stretch)) return std::nullopt;
  drop_first_placeholder(marked);
  if (marked != nodes.back()) return std::nullopt;
  nodes.pop_back();
  return LeftOut{stretch, std::move(nodes)};
}

std::optional<LeftOut> left_out_of(const std::vector<Node>& whole, const std::vector<Node>& shorter,
                                   const Node* parent) {
  const auto found = std::ranges::find_if(shorter.rbegin(), shorter.rend(), holds_placeholder);
  if (found == shorter.rend() || whole.size() < shorter.size()) return std::nullopt;
  const Node& marked = *found;
  const auto before = &marked - shorter.data();
  const auto after = found - shorter.rbegin();
  if (!std::equal(shorter.begin(), shorter.begin() + before, whole.begin())) return std::nullopt;
  if (!std::equal(shorter.end() - after, shorter.end(), whole.end() - after)) return std::nullopt;
  const auto differing = [&] { return std::vector(whole.begin() + before, whole.end() - after); };
  if (marked.kind == Kind::Text) {
    auto inlines = between(Stretch::Inlines, differing(), marked.text);
    // A link in a mark is never bare, but would be if the mark stayed open to the end.
    const bool hides_bare =
        inlines && !is_prose(*parent) && std::ranges::count(inlines->nodes, Kind::Link, &Node::kind) > 0;
    return hides_bare ? std::nullopt : inlines;
  }
  if (whole.size() > shorter.size()) return parent != nullptr ? siblings_before(differing(), marked) : std::nullopt;
  const Node& same = whole[before];
  if (same.kind != marked.kind || same.attributes != marked.attributes) return std::nullopt;
  if (is_code_block(marked)) return between(Stretch::Code, {{Kind::Text, same.text}}, marked.text);
  return same.text == marked.text ? left_out_of(same.children, marked.children, &marked) : std::nullopt;
}

}  // namespace

void drop_first_placeholder(Node& node) {
  if (node.kind != Kind::Text) return drop_first_placeholder(node.children[0]);
  node.text.erase(0, kPlaceholder.size());
}

bool placeholders_fit(const std::vector<Node>& blocks, std::span<const Elision> elisions) {
  return take_fitting(blocks, false, elisions) && elisions.empty();
}

void restore(std::vector<Node>& nodes, std::span<const Elision> elisions) { Restorer(elisions).restore_all(nodes); }

std::optional<LeftOut> left_out(const std::vector<Node>& whole, const std::vector<Node>& shorter) {
  return left_out_of(whole, shorter, nullptr);
}

}  // namespace markproof::markdown
