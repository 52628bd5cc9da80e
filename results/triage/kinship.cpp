#include "results/triage/kinship.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"
#include "results/triage/family.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

using shrink::Slot;
using shrink::Specimen;
using shrink::Trait;

struct Clue {
  enum class Type : std::uint8_t {
    Source,     // the same source, under rules that look at the same thing
    Message,    // a call threw the same error
    Unescaped,  // the saved text lacks an escape
    Lost,       // the saved text lacks the one special character of the trigger
    Dropped,    // a construct with nothing in it is not saved at all
    Replaced,   // the saved text is the source with one stretch replaced
    Invented,   // the saved text has a word that the source lacks
    Shape,      // the same trigger but for like constructs and like characters
  };
  Type type = Type::Source;
  std::string scope;  // only examples that agree in this are compared
  std::string text;
  Slot slot = Slot::Text;
  shrink::Traits shape;
  auto operator<=>(const Clue&) const = default;
};

// Every serializer escapes the first marks anywhere, and the others at the start of a line. Where most of a set goes
// unescaped, the fault is in escaping itself.
constexpr std::string_view kInlineMarks = "*_`[";
constexpr std::string_view kLineMarks = "#>-+.)=";
constexpr std::size_t kMostOfASet = 3;

// Constructs that serializers and parsers tend to handle in one place.
Kind general_kind(Kind kind) {
  constexpr EnumSet kLinks{Kind::Image, Kind::Definition, Kind::LinkReference, Kind::ImageReference};
  constexpr EnumSet kHtml{Kind::HtmlBlock, Kind::Span, Kind::Element};
  return kind == Kind::Strong ? Kind::Emphasis : kLinks.has(kind) ? Kind::Link : kHtml.has(kind) ? Kind::Html : kind;
}

bool is_blank(std::string_view character) {
  return is_space(character[0]) || character == "\u00A0" || character == "\u3000" ||
         (character >= "\u2000" && character <= "\u200A");
}

// A mark that comes through unharmed is only the setting of the fault, and another would do.
bool is_setting(const Trait& character, const Example& example, const Specimen& trigger) {
  if (character.type != Trait::Type::Character || character.slot == Slot::Code || is_blank(character.name))
    return false;
  if (!Family(example.explanation.finding).rule.empty()) return character.slot != Slot::Text;
  // A generated document has no spelling of its own to count in.
  if (trigger.kind == CaseKind::Document) return example.explanation.serialized.contains(character.name);
  const auto count_in = [&](std::string_view text) {
    return std::ranges::count(shrink::characters_of(text), character.name);
  };
  return count_in(trigger.source) == count_in(example.explanation.serialized);
}

shrink::Traits shape_of(const Example& example, const Specimen& trigger) {
  // What is harmed beside such a mark in a text is harmed for standing there, whatever it is.
  const bool text_has_setting = std::ranges::any_of(trigger.traits, [&](const auto& one) {
    return one.first.slot == Slot::Text && is_setting(one.first, example, trigger);
  });
  shrink::Traits shape;
  for (const auto& [exact, count] : trigger.traits) {
    Trait trait = exact;
    trait.kind = general_kind(trait.kind);
    if (trait.type == Trait::Type::Character) {
      const bool any_would_do = is_setting(exact, example, trigger) || (text_has_setting && exact.slot == Slot::Text);
      trait.name = is_blank(exact.name) ? " " : any_would_do ? "" : exact.name;
    }
    if (trait.type != Trait::Type::Sibling)
      shape[trait] = std::min(shape[trait] + count, trait.type == Trait::Type::Construct ? 2U : 1U);
  }
  return shape;
}

// How often each character is escaped, by a backslash or as an entity. Blanks count as one character.
std::map<char, int> escapes_in(std::string_view markdown) {
  std::map<char, int> escapes;
  for (std::size_t at = 0; at + 1 < markdown.size(); ++at) {
    if (markdown[at] == '\\' && std::ispunct(static_cast<unsigned char>(markdown[at + 1])) != 0) {
      ++escapes[markdown[++at]];
    } else if (markdown[at] == '&') {
      const std::string_view rest = markdown.substr(at, markdown.substr(at, 12).find(';') + 1);
      const auto read = rest.empty() ? Node() : shrink::tree_of(CaseKind::RoundTrip, rest);
      const std::string meant =
          read.children.empty() || read.children[0].children.empty() ? "" : read.children[0].children[0].text;
      if (!meant.empty() && meant != rest) ++escapes[is_blank(meant) ? ' ' : meant[0]];
    }
  }
  return escapes;
}

// The character of the trigger that the built-in codec escapes and the saved text does not, if any.
std::optional<Clue> missing_escape(const Specimen& trigger, std::string_view saved) {
  std::map<char, int> missing = escapes_in(markdown::write(shrink::tree_of(trigger.kind, trigger.source)));
  for (const auto& [character, count] : escapes_in(saved)) missing[character] -= count;
  std::optional<Clue> clue;
  std::pair best(false, 0);
  for (const auto& [trait, count] : trigger.traits) {
    if (trait.type != Trait::Type::Character) continue;
    const char character = is_blank(trait.name) ? ' ' : trait.name[0];
    const std::pair rank(character != ' ', missing[character]);
    if (missing[character] <= 0 || rank <= best || (character != ' ' && !saved.contains(character))) continue;
    best = rank;
    // Outside text, one routine writes the whole slot.
    clue = {.type = Clue::Type::Unescaped,
            .text = trait.slot == Slot::Text ? std::string(1, character) : "",
            .slot = trait.slot};
  }
  const auto is_mark = [](const auto& one) {
    return one.first.type == Trait::Type::Construct && general_kind(one.first.kind) == Kind::Emphasis;
  };
  // A blank at the edge of a mark is that mark's business.
  if (clue && clue->text == " " && std::ranges::any_of(trigger.traits, is_mark)) clue->text = "* ";
  return clue;
}

std::string invented_words(std::string_view source, std::string_view saved) {
  std::string words;
  for (std::size_t at = 0, end = 0; at < saved.size(); at = end + 1) {
    for (end = at; end < saved.size() && is_alpha(saved[end]);) ++end;
    const std::string_view word = saved.substr(at, end - at);
    const bool is_prose = word.size() > 2 && word.find_first_not_of("ab") != std::string_view::npos;
    const bool is_entity = at > 0 && (saved[at - 1] == '&' || saved[at - 1] == '#');
    if (is_prose && !is_entity && !source.contains(word) && !words.contains(word)) words.append(word) += ' ';
  }
  return words;
}

std::optional<Clue> lost_character(const Specimen& trigger, std::string_view saved) {
  std::set<std::string> characters;
  for (const auto& [trait, count] : trigger.traits) {
    if (trait.type == Trait::Type::Character && !is_blank(trait.name)) characters.insert(trait.name);
  }
  if (characters.size() != 1 || saved.contains(*characters.begin()) || *characters.begin() == "1") return std::nullopt;
  Clue clue{.type = Clue::Type::Lost, .text = *characters.begin(), .shape = trigger.traits};
  std::erase_if(clue.shape, [](const auto& one) { return one.first.type != Trait::Type::Construct; });
  return clue;
}

// Blanks and backslashes come and go for too many reasons to tell anything.
std::optional<Clue> replaced_stretch(std::string_view source, std::string_view saved) {
  source = trim(source);
  saved = trim(saved);
  for (; !source.empty() && !saved.empty() && source.front() == saved.front(); saved.remove_prefix(1))
    source.remove_prefix(1);
  for (; !source.empty() && !saved.empty() && source.back() == saved.back(); saved.remove_suffix(1))
    source.remove_suffix(1);
  if (concat({source, saved}).find_first_not_of(" \t\r\n\\ab") == std::string::npos) return std::nullopt;
  return Clue{.type = Clue::Type::Replaced, .scope = std::string(trim(source)), .text = std::string(trim(saved))};
}

// The letters of an error's message, without what it quotes.
std::string gist_of_message(const Finding& failure) {
  const std::string_view detail = failure.detail;
  std::string letters;
  bool quoting = false;
  for (const char c : detail.substr(std::min(detail.find(failure.signature), detail.size()))) {
    if (c == '"' || c == '`') quoting = !quoting;
    if (is_alpha(c) && !quoting) letters += c;
  }
  return letters;
}

// The one clue that says most about an example's cause.
Clue best_clue(const Example& example, const Specimen& trigger) {
  const Explanation& shown = example.explanation;
  const Family family(shown.finding);
  if (shown.finding.fault && shown.finding.fault != Fault::Type::Crashed)
    return {Clue::Type::Message, family.rule, gist_of_message(shown.finding)};
  if (!family.rule.empty())
    return {
        .type = Clue::Type::Shape, .scope = family.rule + shown.finding.signature, .shape = shape_of(example, trigger)};
  if (example.subject.source == example.trigger) {
    if (auto clue = missing_escape(trigger, shown.serialized)) return *clue;
    const auto is_empty = [](const auto& one) { return one.first.type == Trait::Type::Empty; };
    if (trim(shown.serialized).empty() && std::ranges::any_of(trigger.traits, is_empty))
      return {.type = Clue::Type::Dropped};
    if (auto clue = lost_character(trigger, shown.serialized)) return *clue;
    const std::string words = invented_words(trigger.source, shown.serialized);
    if (!words.empty()) return {.type = Clue::Type::Invented, .text = words};
  }
  // Signatures name constructs, so like constructs differ in them.
  const bool has_construct =
      std::ranges::any_of(trigger.traits, [](const auto& one) { return one.first.type == Trait::Type::Construct; });
  return {.type = Clue::Type::Shape,
          .scope = std::string(has_construct ? name_of(shown.harm) : shown.finding.signature),
          .shape = shape_of(example, trigger)};
}

void widen_missing_escapes(std::vector<Clue>& clues) {
  const auto is_among = [](const Clue& clue, std::string_view marks) {
    return clue.type == Clue::Type::Unescaped && clue.text.size() == 1 && marks.contains(clue.text);
  };
  for (const std::string_view marks : {kInlineMarks, kLineMarks}) {
    std::set<std::string> unescaped;
    for (const Clue& clue : clues) {
      if (is_among(clue, marks)) unescaped.insert(clue.text);
    }
    for (Clue& clue : clues) {
      const bool covered = marks == kInlineMarks ? clue.type == Clue::Type::Unescaped : is_among(clue, marks);
      if (unescaped.size() >= kMostOfASet && covered)
        clue = {.type = Clue::Type::Unescaped, .text = std::string(marks)};
    }
  }
}

// A character that is lost in plain text is lost for its own sake. Otherwise the construct around it is at fault.
void settle_lost_characters(std::vector<Clue>& clues) {
  std::set<std::string> lost_in_text;
  for (const Clue& clue : clues) {
    if (clue.type == Clue::Type::Lost && clue.shape.empty()) lost_in_text.insert(clue.text);
  }
  for (Clue& clue : clues) {
    if (clue.type != Clue::Type::Lost) continue;
    lost_in_text.contains(clue.text) ? clue.shape.clear() : clue.text.clear();
  }
}

class Sets {
 public:
  explicit Sets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }
  std::size_t root(std::size_t at) {
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }
  void join(std::size_t one, std::size_t other) { parents_[root(one)] = root(other); }

 private:
  std::vector<std::size_t> parents_;
};

// The closest example whose trigger is part of this one's, and that fails as this one does. Only its setting kept this
// one from shrinking to it.
std::optional<std::size_t> simpler_kin(std::size_t at, std::span<const Example> examples,
                                       std::span<const Specimen> triggers, std::span<const shrink::Traits> shapes) {
  std::optional<std::size_t> best;
  for (std::size_t other = 0; other < examples.size(); ++other) {
    const Explanation& ours = examples[at].explanation;
    const Explanation& theirs = examples[other].explanation;
    const bool alike = ours.finding.rule == theirs.finding.rule && ours.finding.signature == theirs.finding.signature &&
                       ours.harm == theirs.harm;
    const bool has_its_spelling =
        triggers[other].plainly_spelled || (triggers[other].marks & ~triggers[at].marks).none();
    if (!alike || !has_its_spelling || shapes[other].empty() || shapes[other] == shapes[at] ||
        !holds_all(shapes[at], shapes[other]))
      continue;
    const auto closeness = [&](std::size_t one) {
      return std::pair(shapes[one].size(), std::string_view(triggers[one].source));
    };
    if (!best || closeness(other) > closeness(*best)) best = other;
  }
  return best;
}

}  // namespace

std::vector<std::vector<std::size_t>> kin_among(std::span<const Example> examples, std::span<const Specimen> triggers) {
  std::vector<Clue> clues;
  std::vector<shrink::Traits> shapes;
  for (std::size_t at = 0; at < examples.size(); ++at) {
    clues.push_back(best_clue(examples[at], triggers[at]));
    shapes.push_back(shape_of(examples[at], triggers[at]));
  }
  widen_missing_escapes(clues);
  settle_lost_characters(clues);
  std::map<Clue, std::vector<std::size_t>> holders;
  for (std::size_t at = 0; at < examples.size(); ++at) {
    const Finding& failure = examples[at].explanation.finding;
    const Area area = failure.fault ? Area::Other : area_of(failure.rule);
    const std::string scope =
        area == Area::Other ? failure.rule + failure.signature : std::to_string(static_cast<int>(area));
    holders[{Clue::Type::Source, scope, examples[at].trigger}].push_back(at);
    holders[clues[at]].push_back(at);
    if (area != Area::Saving || clues[at].type == Clue::Type::Unescaped) continue;
    if (const auto replaced = replaced_stretch(examples[at].subject.source, examples[at].explanation.serialized))
      holders[*replaced].push_back(at);
  }
  Sets sets(examples.size());
  std::set<std::size_t> explained;  // by more than their shape
  for (const auto& [clue, sharing] : holders) {
    for (const std::size_t at : sharing) sets.join(at, sharing.front());
    if (sharing.size() > 1 && clue.type == Clue::Type::Replaced) explained.insert(sharing.begin(), sharing.end());
  }
  for (std::size_t at = 0; at < examples.size(); ++at) {
    if (clues[at].type != Clue::Type::Shape || explained.contains(at)) continue;
    if (const auto simpler = simpler_kin(at, examples, triggers, shapes)) sets.join(at, *simpler);
  }
  std::map<std::size_t, std::vector<std::size_t>> by_root;
  for (std::size_t at = 0; at < examples.size(); ++at) by_root[sets.root(at)].push_back(at);
  std::vector<std::vector<std::size_t>> kin;
  kin.reserve(by_root.size());
  for (auto& [root, members] : by_root) kin.push_back(std::move(members));
  return kin;
}

}  // namespace markproof
