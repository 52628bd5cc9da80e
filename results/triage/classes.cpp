#include "results/triage/classes.hpp"

#include <algorithm>
#include <set>

#include "base/clipped.hpp"
#include "jobs/rules/registry.hpp"
#include "results/shrink/specimen.hpp"
#include "results/triage/family.hpp"
#include "results/triage/kinship.hpp"

namespace markproof {

namespace {

using shrink::Trait;

constexpr std::size_t kNameExampleBytes = 60;
constexpr std::size_t kMostUnplacedClasses = 200;

// The types and text of a document's nodes, which is shorter than its JSON.
std::string outline(const Node& node) {
  if (node.kind == Kind::Text) return json_quote(node.text);
  std::string inner = node.text.empty() ? "" : json_quote(node.text);
  for (const auto& [name, value] : node.attributes)
    inner += fmt::format("{}{}={}", inner.empty() ? "" : " ", name, json_quote(value));
  for (const Node& child : node.children) inner += (inner.empty() ? "" : " ") + outline(child);
  return node.kind == Kind::Document ? inner : fmt::format("{}({})", info(node.kind).name, inner);
}

// How far a trait is from what people write every day.
unsigned oddness_of(const Trait& trait, unsigned count) {
  constexpr EnumSet kRare{Kind::Html, Kind::HtmlBlock, Kind::Span, Kind::Element, Kind::Container, Kind::Macro};
  if (trait.type == Trait::Type::Empty) return 2;
  if (trait.type == Trait::Type::Construct) return (kRare.has(trait.kind) ? 2 : 0) + count - 1;
  if (trait.type != Trait::Type::Character) return 0;
  const auto byte = static_cast<unsigned char>(trait.name[0]);
  if (byte >= 0x7F || (byte < ' ' && byte != '\n')) return 2;
  const bool in_prose = trait.slot == shrink::Slot::Text || trait.slot == shrink::Slot::Code;
  return in_prose && (byte == ' ' || byte == '\n' || byte == '1') ? 0 : 1;
}

unsigned oddness_of(const shrink::Specimen& specimen) {
  unsigned oddness = 0;
  unsigned constructs = 0;
  for (const auto& [trait, count] : specimen.traits) {
    oddness += oddness_of(trait, count);
    constructs += trait.type == Trait::Type::Construct ? 1 : 0;
  }
  // A character that Markdown can only spell by its number is where nobody puts it. The tree shows neither
  // that, nor a byte order mark, nor that a character needs escaping more than once.
  if (specimen.source.contains("&#") || specimen.source.starts_with(kByteOrderMark)) oddness += 2;
  if (specimen.kind != CaseKind::Document && std::ranges::count(specimen.source, '\\') > 1) ++oddness;
  constexpr int kDigitsOfAYear = 4;
  if (!std::ranges::search_n(specimen.source, kDigitsOfAYear + 1, true, {}, is_digit).empty()) oddness += 2;
  // Prose has blanks only between words.
  const auto is_blank_alone = [](const Node& node) {
    return !node.text.empty() && trim(node.text).empty() && node.text != "\n";
  };
  const Node document = shrink::tree_of(specimen.kind, specimen.source);
  for_each_node(document, [&](const Node& node) {
    oddness += (node.kind != Kind::Text && is_blank_alone(node)) ||
                       (node.children.size() == 1 && is_blank_alone(node.children[0]))
                   ? 2
                   : 0;
  });
  return oddness + (specimen.plainly_spelled ? 0 : 1) + (constructs > 1 ? constructs - 1 : 0);
}

void add_constructs(std::vector<std::string>& constructs, const shrink::Traits& traits) {
  const auto add = [&](std::string_view name) {
    if (std::ranges::count(constructs, name) == 0) constructs.emplace_back(name);
  };
  for (const auto& [trait, count] : traits) {
    if (trait.type == Trait::Type::Construct) add(info(trait.kind).name);
    if (trait.type == Trait::Type::Tag) add(trait.name);
    if (trait.type == Trait::Type::Character && trait.slot == shrink::Slot::Text) add("text");
  }
  if (constructs.empty()) add("text");
}

}  // namespace

std::string shown_source(const Example& example) {
  const auto& [kind, source] = std::tie(example.subject.kind, example.subject.source);
  if (source.empty()) return example.found_in;
  return kind == CaseKind::Document ? clipped(outline(shrink::tree_of(kind, source)), 2 * kNameExampleBytes)
                                    : json_quote(clipped(source, kNameExampleBytes));
}

std::vector<std::string> FindingClass::ids() const {
  std::vector<std::string> hashes;
  for (const Example& one : examples) {
    const Family family(one.explanation.finding);
    const std::string& what = placed ? one.trigger : failure().signature;
    hashes.push_back(
        fmt::format("{:012x}", hash_text(what, hash_text(family.signature, hash_text(family.rule))) >> 16));
  }
  return hashes;
}

Classes::Classes(const Evidence& evidence) : evidence_(evidence), class_of_example_(evidence.examples.size()) {
  const std::vector<Example>& examples = evidence.examples;
  std::vector<shrink::Specimen> triggers;
  std::vector<unsigned> oddness;
  oddness.reserve(examples.size());
  for (const Example& example : examples)
    oddness.push_back(oddness_of(triggers.emplace_back(example.subject.kind, example.trigger)));
  std::set<std::string> names;
  for (std::vector<std::size_t>& kin : kin_among(examples, triggers)) {
    std::ranges::sort(kin, {}, [&](std::size_t at) {
      const Example& one = examples[at];
      return std::tuple(one.explanation.harm, oddness[at], triggers[at].size(), std::string_view(one.trigger),
                        std::string_view(one.explanation.finding.rule), !one.is_case);
    });
    FindingClass& made = classes_.emplace_back(FindingClass{.oddness = oddness[kin.front()]});
    for (const std::size_t at : kin) {
      class_of_example_[at] = classes_.size() - 1;
      const auto is_same = [&](const Example& one) {
        return one.trigger == examples[at].trigger && one.rules == examples[at].rules;
      };
      if (std::ranges::none_of(made.examples, is_same)) made.examples.push_back(examples[at]);
      add_constructs(made.constructs, triggers[at].traits);
    }
    const std::string name = fmt::format("{}, from {}", made.failure().signature, shown_source(made.example()));
    made.name = name;
    for (int number = 2; !names.insert(made.name).second; ++number) made.name = fmt::format("{} ({})", name, number);
  }
}

std::vector<std::size_t> Classes::of(const Finding& finding) {
  const auto causes = evidence_.causes.find(key_of(finding));
  if (causes == evidence_.causes.end()) return {leave_unplaced(finding)};
  std::vector<std::size_t> found;
  for (const std::size_t example : causes->second) {
    if (std::ranges::count(found, class_of_example_[example]) == 0) found.push_back(class_of_example_[example]);
  }
  std::ranges::stable_sort(found, {}, [&](std::size_t at) { return classes_[at].harm(); });
  return found;
}

std::size_t Classes::leave_unplaced(const Finding& finding) {
  std::pair key(finding.rule, finding.signature);
  if (unplaced_.size() >= kMostUnplacedClasses && !unplaced_.contains(key)) key.second = "other failures";
  const auto [entry, is_new] = unplaced_.try_emplace(key, classes_.size());
  if (is_new) classes_.push_back({.name = fmt::format("{}: {}", kUnplaced, key.second), .placed = false});
  std::vector<Example>& examples = classes_[entry->second].examples;
  if (!is_new && examples.front().subject.source.size() <= finding.source.size()) return entry->second;
  const Rule* rule = rule_named(finding.rule);
  const Harm harm = finding.fault ? Harm::Crash : rule != nullptr ? rule->harm : Harm::Structure;
  const bool is_document =
      !finding.source.empty() && finding.identity == finding.source && area_of(finding.rule) != Area::Storage;
  examples = {{.subject{is_document ? CaseKind::Document : CaseKind::RoundTrip, finding.identity, finding.source},
               .explanation{.finding = finding, .harm = harm},
               .rules{finding.rule},
               .found_in = finding.identity,
               .is_case = true}};
  return entry->second;
}

}  // namespace markproof
