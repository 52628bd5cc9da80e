#include "codec/confluence/push/guards.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/text.hpp"
#include "codec/confluence/gfm/damage.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/model/words.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

// Any two texts share words such as "the", but few pairs of neighbouring words.
constexpr double kLeastSharedPairs = 0.1;
// A page of one line with fewer words is a placeholder, as a page that has just been made has.
constexpr std::size_t kFewestWordsOfAPage = 5;

struct Wording {
  std::unordered_set<std::uint64_t> pairs;  // a word that is alone in its block counts as one
  std::size_t words = 0;
  std::size_t lines = 0;

  explicit Wording(const Node& document) {
    for_each_node(document, [&](const Node& node) {
      if (!is_inline(node.kind) && info(node.kind).content == Content::Inlines) add_line(plain_text(node.children));
      if (node.kind == Kind::CodeBlock) add_line(node.text);
      const bool is_call = node.kind == Kind::Macro || (node.kind == Kind::Container && node.children.empty());
      if (is_call || node.kind == Kind::Image) add_line(fmt::format("{}", shallow_value_digest(node)));
    });
  }

  void add_line(std::string_view text) {
    std::uint64_t previous = 0;
    const std::size_t words_before = words;
    for_each_word(text, [&](std::string_view word) {
      if (word.size() == 1 && !is_alnum(word.front())) return;
      if (words++ > words_before) pairs.insert(hash_text(word, previous));
      previous = hash_text(word);
    });
    if (words == words_before + 1) pairs.insert(previous);
    lines += words > words_before ? 1 : 0;
  }
};

bool shares_nothing(const Node& document, const Node& base) {
  const Wording ours(document);
  const Wording theirs(base);
  if (theirs.lines <= 1 && theirs.words < kFewestWordsOfAPage) return false;
  const auto shared =
      std::ranges::count_if(ours.pairs, [&](std::uint64_t pair) { return theirs.pairs.contains(pair); });
  return shared == 0 || double(shared) < kLeastSharedPairs * double(std::min(ours.pairs.size(), theirs.pairs.size()));
}

// The parameters of macros that hold what a formatter takes for emphasis, by their text without it.
std::map<std::string, std::set<std::string>> emphatic_parameters(const Node& document) {
  std::map<std::string, std::set<std::string>> values;
  for_each_node(document, [&](const Node& node) {
    if (node.kind != Kind::Container && node.kind != Kind::Macro) return;
    for (const auto& [key, value] : node.attributes) {
      std::string blind = replace_all(replace_all(value, "\\", ""), "_", "*");
      if (blind.contains('*')) values[concat({key, "=", blind})].insert(value);
    }
  });
  return values;
}

}  // namespace

Result<> check_for_conflict_markers(std::string_view markdown, const Node* base) {
  if (find_conflict_marker(markdown, "") == 0) return {};
  const Node own = base == nullptr ? TRY(markdown::read(markdown)) : Node();
  std::string code;
  for_each_node(base != nullptr ? *base : own,
                [&](const Node& node) { code += node.kind == Kind::CodeBlock ? node.text : ""; });
  const std::uint32_t line = find_conflict_marker(markdown, code);
  return line == 0
             ? Result<>()
             : fail("line {}: this is a marker of a conflict. Resolve it, or push with --force if it is meant as text",
                    line);
}

Result<> check_belongs_to(const Node& document, const Node& base) {
  if (shares_nothing(document, base))
    return fail(
        "the Markdown shares next to nothing with the base page, so it seems to be another page's. To replace the "
        "page, push with --force");
  const auto former = emphatic_parameters(base);
  for (const auto& [blind, values] : emphatic_parameters(document)) {
    const auto found = former.find(blind);
    if (found == former.end() || std::ranges::includes(found->second, values) ||
        std::ranges::includes(values, found->second))
      continue;
    return fail(
        "a formatter seems to have changed a macro's parameter {} from {} to {}. Change it back, or push with --force",
        blind.substr(0, blind.find('=')), json_quote(*found->second.begin()), json_quote(*values.begin()));
  }
  return {};
}

}  // namespace markproof::confluence
