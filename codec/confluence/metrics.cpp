#include "codec/confluence/metrics.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "codec/confluence/spelling.hpp"
#include "codec/confluence/vocabulary.hpp"
#include "codec/support/text.hpp"

namespace markproof::confluence {

namespace {

// Of parameters, only a title shows. An ADF fallback repeats its node for other readers.
bool is_unseen(const XmlNode& node) {
  if (node.name == "ac:parameter") return node.get("ac:name") != "title";
  return is_one_of(node.name, {"ac:task-id", "ac:task-uuid", "ac:task-status", "ac:adf-attribute", "ac:adf-fallback",
                               "ac:default-parameter"});
}

bool parts_words(const XmlNode& node) {
  return node.is_element() && mark_kind(node.name) == Kind::Text && !is_one_of(node.name, {"a", kCommentMarker});
}

void append_visible(const XmlNode& node, std::string& text) {
  if (is_unseen(node)) return;
  if (parts_words(node)) text += ' ';
  if (node.is_text()) text += node.text();
  for (const XmlNode& child : node.children()) append_visible(child, text);
  if (parts_words(node)) text += ' ';
}

std::string visible_text_of(const XmlNode& root) {
  std::string text;
  append_visible(root, text);
  std::ranges::replace_if(text, is_space, ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
  text = std::string(trim(text));
  // Nothing below U+0300 composes.
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0xCC; })) return text;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : text;
}

// Each character as a number: its bytes.
std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  for (const char c : text) {
    if (!is_continuation(c)) characters += U'\0';
    characters.back() = (characters.back() << 8U) | static_cast<unsigned char>(c);
  }
  return characters;
}

// Ukkonen's algorithm, whose cost grows with the square of the distance. Past kMaxDistance it gives an upper bound,
// which can only lower the score.
std::size_t levenshtein(std::u32string_view a, std::u32string_view b) {
  constexpr std::ptrdiff_t kMaxDistance = 20'000;
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  const std::ptrdiff_t rows = std::ssize(a);
  const std::ptrdiff_t columns = std::ssize(b);
  const std::ptrdiff_t limit = std::min(kMaxDistance, std::max(rows, columns));
  // The furthest row reached on each diagonal, with one edit fewer and with this many.
  std::vector<std::ptrdiff_t> previous(2 * limit + 3, -2);
  std::vector<std::ptrdiff_t> current = previous;
  previous[limit + 1] = -1;
  for (std::ptrdiff_t distance = 0; distance <= limit; ++distance, std::swap(previous, current)) {
    for (std::ptrdiff_t diagonal = std::max(-distance, -rows); diagonal <= std::min(distance, columns); ++diagonal) {
      const std::ptrdiff_t at = diagonal + limit + 1;
      std::ptrdiff_t row =
          std::min({std::max({previous[at] + 1, previous[at - 1], previous[at + 1] + 1}), rows, columns - diagonal});
      while (row < rows && row + diagonal < columns && a[row] == b[row + diagonal]) ++row;
      if (row == rows && diagonal == columns - rows) return distance;
      current[at] = row;
    }
  }
  const std::ptrdiff_t common = std::ranges::mismatch(a, b).in1 - a.begin();
  return std::max(rows, columns) - common;
}

Score text_score(const XmlNode& original, const XmlNode& result) {
  const std::u32string before = characters_of(visible_text_of(original));
  const std::u32string after = characters_of(visible_text_of(result));
  return {before == after ? 0 : levenshtein(before, after), std::max(before.size(), after.size())};
}

// A hash of text without its whitespace, which is the same however the text is split into nodes.
struct TextHash {
  std::uint64_t value = 0;
  std::uint64_t scale = 1;

  void add(std::string_view text) {
    for (const char c : text) {
      if (!is_space(c)) add({static_cast<unsigned char>(c), 0x100000001B3});
    }
  }
  void add(TextHash next) { *this = {value * next.scale + next.value, scale * next.scale}; }
};

// A node as it can be known again in another page: by what it is and holds, or by what and where it is.
struct Landmark {
  std::uint64_t type = 0;
  std::uint64_t content = 0;
  std::uint64_t place = 0;
};

// The type under which M2 counts the element, or "" if it is not counted.
std::string block_type(const XmlNode& element) {
  const std::string_view tag = element.name;
  if (is_macro_tag(tag)) return "macro " + element.get("ac:name");
  if (tag == "pre") return "macro code";
  if (tag == "img") return "ac:image";
  const bool counted = flow_of(element) == Flow::Solid ? !is_one_of(tag, {"thead", "tbody", "tfoot", "colgroup"})
                                                       : is_one_of(tag, {"ac:link", "ac:image", "ac:adf-extension"});
  return counted ? std::string(tag) : "";
}

bool takes_blocks(const XmlNode& element) {
  if (element.name == "p") return holds_blocks(element.children());
  return element.name.empty() || is_element_tag(element.name) ||
         is_one_of(element.name, {"td", "th", "caption", "ac:caption", "ac:rich-text-body", "ac:task-body",
                                  "ac:layout-cell", "ac:adf-content"});
}

// The blocks of a page and the elements that hold ids. Text among blocks counts as a paragraph whether or not it has
// <p> tags, since Markdown cannot say that, and Confluence shows both alike.
class Survey {
 public:
  explicit Survey(const XmlNode& root) { visit(root, 0); }

  std::vector<Landmark> blocks;
  std::unordered_map<const XmlNode*, Landmark> elements;

 private:
  // Paragraphs and the elements that hold them are numbered on their own, so that inline wrappers shift no place.
  struct Numbering {
    std::uint64_t parent = 0;
    std::map<std::uint64_t, std::uint64_t> counts;
    std::uint64_t next(std::uint64_t type) { return mix(mix(parent, type), counts[type]++); }
  };

  TextHash visit(const XmlNode& element, std::uint64_t place) {
    Numbering numbering{place};
    TextHash all;
    TextHash run;
    bool firm = false;
    std::vector<TextHash> images;
    const bool among_blocks = takes_blocks(element);
    const auto end_run = [&] {
      for (const TextHash& text : firm ? std::vector{run} : images)
        blocks.push_back({kParagraph, text.value, numbering.next(kParagraph)});
      run = {}, firm = false, images.clear();
    };
    for (const XmlNode& child : element.children()) {
      const Flow flow = among_blocks ? flow_of(child) : Flow::Blank;
      if (flow == Flow::Solid) end_run();
      const TextHash text = visit_child(child, element, numbering);
      all.add(text);
      if (flow != Flow::Solid) run.add(text);
      if (flow == Flow::Floating && child.name == "ac:image") images.push_back(text);
      firm = firm || flow == Flow::Firm;
    }
    end_run();
    return all;
  }

  TextHash visit_child(const XmlNode& child, const XmlNode& parent, Numbering& numbering) {
    TextHash text;
    if (child.is_text()) text.add(child.text());
    if (!child.is_element() || child.name == "ac:adf-fallback") return text;
    const std::string type = block_type(child);
    Landmark landmark{hash_text(type.empty() ? child.name : type)};
    landmark.place =
        is_one_of(child.name, {"thead", "tbody", "tfoot"}) ? numbering.parent : numbering.next(landmark.type);
    for (const std::string_view name : {"ri:filename", "ri:content-title", "ri:account-id", "ri:value", "src"}) {
      if (child.find(name) != nullptr) text.add(child.get(name));
    }
    text.add(visit(child, landmark.place));
    landmark.content = text.value;
    elements.emplace(&child, landmark);
    const bool fills_cell =
        child.name == "p" && is_one_of(parent.name, {"td", "th"}) && !child.has_content() &&
        std::ranges::count_if(parent.children(), &XmlNode::is_blank) + 1 == std::ssize(parent.children());
    if (!type.empty() && !fills_cell) blocks.push_back(landmark);
    return is_unseen(child) ? TextHash() : text;
  }

  inline static const std::uint64_t kParagraph = hash_text("p");
};

Score structure_score(const Survey& original, const Survey& result) {
  std::unordered_map<std::uint64_t, std::ptrdiff_t> surplus;
  for (const Landmark& block : original.blocks) ++surplus[block.type];
  for (const Landmark& block : result.blocks) --surplus[block.type];
  Score score{0, original.blocks.size()};
  for (const auto& [type, count] : surplus) score.lost += std::abs(count);
  return score;
}

using Bag = std::unordered_map<std::uint64_t, std::size_t>;

bool take(Bag& bag, std::uint64_t key) {
  const auto found = bag.find(key);
  if (found == bag.end() || found->second == 0) return false;
  --found->second;
  return true;
}

std::uint64_t content_of(const Landmark& node) { return mix(node.type, node.content); }

// A node is known by its content and, among nodes of equal content, by its turn. One whose content is new is known
// by its place, provided that the node that stood there is gone.
class SameNode {
 public:
  SameNode(const Survey& original, const Survey& result)
      : before_(turns_of(original)), after_(turns_of(result)), original_(original), result_(result) {
    for (const auto& [element, turn] : before_) known_before_.insert(turn);
    for (const auto& [element, turn] : after_) known_after_.insert(turn);
  }

  [[nodiscard]] std::uint64_t in_original(const XmlNode* element) const {
    return key(element, before_, known_after_, original_);
  }
  [[nodiscard]] std::uint64_t in_result(const XmlNode* element) const {
    return key(element, after_, known_before_, result_);
  }

 private:
  using Turns = std::unordered_map<const XmlNode*, std::uint64_t>;

  static Turns turns_of(const Survey& survey) {
    std::vector<const XmlNode*> elements;
    for (const auto& [element, landmark] : survey.elements) elements.push_back(element);
    std::ranges::sort(elements, {}, [](const XmlNode* element) { return element->source.data(); });
    Turns turns;
    Bag seen;
    for (const XmlNode* element : elements) {
      const std::uint64_t content = content_of(survey.elements.at(element));
      turns[element] = mix(content, seen[content]++);
    }
    return turns;
  }

  static std::uint64_t key(const XmlNode* element, const Turns& turns, const std::set<std::uint64_t>& other,
                           const Survey& survey) {
    const auto turn = turns.find(element);
    if (turn == turns.end()) return 0;
    return other.contains(turn->second) ? turn->second : survey.elements.at(element).place;
  }

  Turns before_;
  Turns after_;
  std::set<std::uint64_t> known_before_;
  std::set<std::uint64_t> known_after_;
  const Survey& original_;
  const Survey& result_;
};

Score identity_score(const Xml& original, const Survey& before, const Xml& result, const Survey& after) {
  const std::vector<Id> ids = ids_within(original.root());
  Score score{0, ids.size()};
  if (ids.empty() || original.root().source == result.root().source) return score;
  const SameNode same(before, after);
  const auto key = [](const Id& id, std::uint64_t node) { return hash_text(id.value, hash_text(id.name, node)); };
  Bag kept;
  for (const Id& id : ids_within(result.root())) ++kept[key(id, same.in_result(id.holder))];
  for (const Id& id : ids) score.lost += take(kept, key(id, same.in_original(id.holder))) ? 0 : 1;
  return score;
}

// A block traces to one of its type with the same content; or else to one in the same place that nothing traces to.
Score provenance_score(const Survey& original, const Survey& result) {
  Bag before;
  Bag after;
  for (const Landmark& block : original.blocks) ++before[content_of(block)];
  for (const Landmark& block : result.blocks) ++after[content_of(block)];
  Bag vacant;
  for (const Landmark& block : original.blocks) {
    if (!take(after, content_of(block))) ++vacant[block.place];
  }
  Score score{0, result.blocks.size()};
  for (const Landmark& block : result.blocks)
    score.lost += take(before, content_of(block)) || take(vacant, block.place) ? 0 : 1;
  return score;
}

}  // namespace

double Score::value() const {
  if (total == 0) return lost == 0 ? 1 : 0;
  return std::max(0.0, 1 - static_cast<double>(lost) / static_cast<double>(total));
}

Score& Score::operator+=(const Score& other) {
  lost += other.lost;
  total += other.total;
  return *this;
}

Metrics& Metrics::operator+=(const Metrics& other) {
  for (const auto score : {&Metrics::text, &Metrics::structure, &Metrics::identity, &Metrics::provenance})
    this->*score += other.*score;
  return *this;
}

Result<Metrics> measure(std::string_view original, std::string_view result) {
  const Xml first = TRY(Xml::parse(original));
  const Xml second = TRY(Xml::parse(result));
  const Survey before(first.root());
  const Survey after(second.root());
  return Metrics{text_score(first.root(), second.root()), structure_score(before, after),
                 identity_score(first, before, second, after), provenance_score(before, after)};
}

Result<std::string> visible_text(std::string_view storage) { return visible_text_of(TRY(Xml::parse(storage)).root()); }

}  // namespace markproof::confluence
