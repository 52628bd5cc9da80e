#include "codec/confluence/reattach/outline.hpp"

#include <cmath>

#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/model/words.hpp"

namespace markproof::confluence {

namespace {

using WordBag = std::vector<std::uint64_t>;

// The share of their words that two blocks need in common: in one hunk, and far apart.
constexpr double kAlikeNearby = 0.3;
constexpr double kAlikeAnywhere = 0.6;
// Up to this many pairs, all are compared. Past it, a block is compared with its neighbours and with a few blocks
// that share its rarest words, so that the cost stays linear.
constexpr std::size_t kAllPairs = 1024;
constexpr std::size_t kNeighbours = 2;
constexpr std::size_t kSharers = 8;

std::uint64_t add_to_outline(Node& node, std::size_t depth, Outline& outline) {
  const std::size_t index = outline.size();
  outline.push_back({.node = &node, .depth = depth});
  std::uint64_t digest = 0;
  if (info(node.kind).content == Content::Inlines) {
    digest = value_digest(node);
  } else {
    digest = shallow_value_digest(node);
    for (Node& child : node.children) digest = mix(digest, add_to_outline(child, depth + 1, outline));
  }
  outline[index].digest = digest;
  outline[index].end = outline.size();
  return digest;
}

// Where each character is a word, pairs of them say more.
WordBag bag_of(const Node& block) {
  WordBag bag;
  const auto add_words = [&](std::string_view text) {
    std::uint64_t previous = 0;
    for_each_word(text, [&](std::string_view word) {
      const bool character = static_cast<unsigned char>(word.front()) >= 0xE3;
      if (character || word.size() > 1 || is_alnum(word.front()))
        bag.push_back(hash_text(word, character ? previous : 0));
      previous = character ? hash_text(word) : 0;
    });
  };
  for_each_node(block, [&](const Node& node) {
    if (info(node.kind).text_key == "text" || node.kind == Kind::Macro) add_words(node.text);
    if (node.kind == Kind::List || node.kind == Kind::Heading || node.kind == Kind::Item) return;
    for (const Attribute& attribute : node.attributes) add_words(attribute.value);
  });
  std::ranges::sort(bag);
  bag.erase(std::unique(bag.begin(), bag.end()), bag.end());
  return bag;
}

std::size_t count_shared(const WordBag& small, const WordBag& large) {
  std::size_t shared = 0;
  auto at = large.begin();
  for (const std::uint64_t word : small) {
    while (at != large.end() && *at < word) ++at;
    if (at != large.end() && *at == word) ++shared;
  }
  return shared;
}

// Dice's coefficient.
double shared_share(const WordBag& left, const WordBag& right) {
  const auto [small, large] =
      std::minmax(left, right, [](const WordBag& a, const WordBag& b) { return a.size() < b.size(); });
  if (small.empty() || 2 * double(small.size()) < kAlikeNearby * double(small.size() + large.size())) return 0;
  return 2 * double(count_shared(small, large)) / double(small.size() + large.size());
}

// Tells which of the blocks that are gone a fresh one is worth comparing with.
class Shortlist {
 public:
  Shortlist(std::span<const Candidate> gone, const std::vector<WordBag>& bags, bool all) : gone_(gone), all_(all) {
    for (std::size_t at = 0; at < gone.size() && !all; ++at) {
      for (const std::uint64_t word : bags[at]) holders_.emplace_back(word, at);
    }
    std::ranges::sort(holders_);
  }

  [[nodiscard]] Indexes of(const Candidate& fresh, const WordBag& bag) const {
    Indexes list;
    const auto place = [](const Candidate& block) { return std::pair(block.hunk, block.offset); };
    const std::size_t near = std::ranges::lower_bound(gone_, place(fresh), {}, place) - gone_.begin();
    const std::size_t reach = all_ ? gone_.size() : kNeighbours;
    for (std::size_t at = near - std::min(near, reach); at < std::min(gone_.size(), near + reach + 1); ++at)
      list.push_back(at);
    if (!all_) add_sharers(bag, near, list);
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    return list;
  }

 private:
  using Holder = std::pair<std::uint64_t, std::size_t>;

  // Of the holders of the rarest word, those nearest to where the block stands.
  void add_sharers(const WordBag& bag, std::size_t near, Indexes& list) const {
    std::span<const Holder> rarest;
    for (const std::uint64_t word : std::span(bag).first(std::min<std::size_t>(bag.size(), 16))) {
      const std::span<const Holder> holders = std::ranges::equal_range(holders_, word, {}, &Holder::first);
      if (!holders.empty() && (rarest.empty() || holders.size() < rarest.size())) rarest = holders;
    }
    const std::size_t middle = std::ranges::lower_bound(rarest, near, {}, &Holder::second) - rarest.begin();
    const std::size_t begin = middle - std::min(middle, kSharers / 2);
    for (const Holder& holder : rarest.subspan(begin, std::min(kSharers, rarest.size() - begin)))
      list.push_back(holder.second);
  }

  std::span<const Candidate> gone_;
  bool all_;
  std::vector<Holder> holders_;
};

}  // namespace

Outline outline_of(Node& document) {
  Outline outline;
  add_to_outline(document, 0, outline);
  return outline;
}

Indexes children_of(const Outline& outline, std::size_t parent) {
  Indexes children;
  for (std::size_t at = parent + 1; at < outline[parent].end; at = outline[at].end) children.push_back(at);
  return children;
}

std::uint64_t role_of(const Node& block) {
  const auto of = [](Kind kind) { return static_cast<std::uint64_t>(kind); };
  if (block.kind == Kind::Heading) return of(Kind::Paragraph);
  if (is_raw_block(block)) return of(Kind::HtmlBlock);
  if (is_cell_element(block)) return of(Kind::Cell);
  if (is_element(block, "ul") || is_element(block, "ol")) return of(Kind::List);
  if (is_element(block, "li")) return of(Kind::Item);
  if (is_element(block, "blockquote")) return of(Kind::Quote);
  if (block.kind != Kind::Element && block.kind != Kind::Container) return of(block.kind);
  return hash_text(block.text.starts_with(kCalloutPrefix) ? kMacroContainer : block.text, of(block.kind));
}

bool are_unrelated(const Node& one, const Node& other) {
  constexpr std::size_t kFewestWords = 3;
  const WordBag left = bag_of(one);
  const WordBag right = bag_of(other);
  const auto [fewer, more] = std::minmax({left.size(), right.size()});
  return more >= kFewestWords && double(count_shared(left, right)) < kAlikeNearby * double(fewer);
}

std::vector<Likeness> find_alike(const Outline& edited, std::span<const Candidate> fresh, const Outline& base,
                                 std::span<const Candidate> gone) {
  std::vector<Likeness> pairs;
  if (fresh.empty() || gone.empty()) return pairs;
  std::vector<WordBag> bags;
  for (const Candidate& block : gone) bags.push_back(bag_of(*base[block.index].node));
  const Shortlist shortlist(gone, bags, fresh.size() * gone.size() <= kAllPairs);
  for (const Candidate& block : fresh) {
    const Node& node = *edited[block.index].node;
    const WordBag bag = bag_of(node);
    for (const std::size_t at : shortlist.of(block, bag)) {
      const Node& former = *base[gone[at].index].node;
      if (role_of(node) != role_of(former)) continue;
      const bool nearby = block.hunk != kUnpaired && block.hunk == gone[at].hunk;
      const double share = shared_share(bag, bags[at]);
      if (share < (nearby ? kAlikeNearby : kAlikeAnywhere)) continue;
      // Place and kind decide only between pairs that are about as alike.
      const double distance = std::abs(double(block.offset) - double(gone[at].offset));
      const double bonus =
          (nearby ? 0.05 + 0.05 / (1 + distance) : 0) + (tags_digest(node) == tags_digest(former) ? 0.05 : 0);
      pairs.push_back({block.index, gone[at].index, share + bonus});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Likeness::rank);
  return pairs;
}

}  // namespace markproof::confluence
