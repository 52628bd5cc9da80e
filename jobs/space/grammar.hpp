// A grammar whose forms have costs. The texts of each total cost are counted, and so can be numbered.
//
// Texts are ordered by cost; those of one cost by form; those of one form by the cost of its first hole, then by that
// hole's text, then likewise by the rest of the form.
#pragma once

#include <array>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "jobs/dialect/dialect.hpp"
#include "jobs/settings.hpp"

namespace markproof {

// The bytes of a text, folded into one word: a quick way to see that a text cannot hold some others.
constexpr std::uint64_t byte_mask(std::string_view text) {
  std::uint64_t mask = 0;
  for (const char c : text) mask |= std::uint64_t{1} << (static_cast<unsigned char>(c) % 63);
  return mask;
}

// A text, by its cost and its number among those of that cost.
struct Derivation {
  std::uint32_t cost = 0;
  std::uint64_t number = 0;
  auto operator<=>(const Derivation&) const = default;
};

class Grammar {
 public:
  // Where a rule's text goes, and the literal that follows it.
  struct Hole {
    std::size_t rule = 0;
    std::string indent;  // it goes after each newline of that text
    std::string after;
    std::uint32_t least_after = 0;     // the least cost of the later holes
    std::vector<std::uint64_t> fills;  // by cost: the ways to fill this hole and the later ones
  };

  struct Form {
    std::string spelling;  // as the file has it
    std::uint32_t cost = 0;
    std::string before;
    std::vector<Hole> holes;
    std::uint32_t least = 0;  // the cost of its cheapest text

    // Only the standard space reads these.
    std::string name;   // of the construct that it spells
    Dialect features;   // what a dialect must have for it
    std::string needs;  // a block that must be elsewhere in the source; `{}` repeats the text of the first hole
  };

  // What rules a form out at a glance, packed so that a list of them is quick to scan.
  struct Candidate {
    std::uint64_t literals = 0;  // the byte_mask of what each of its texts holds
    std::uint32_t least = 0;
    std::uint32_t form = 0;
  };

  struct Rule {
    std::string name;
    std::vector<Form> forms;
    std::uint32_t least = 0;
    std::vector<std::vector<std::uint64_t>> starts;  // by cost: the first number of each form, and then the count
    std::array<std::vector<Candidate>, 257> by_first_byte;  // cheapest first; the last list is for no byte
  };

  // Reads the [rules] of each file, and counts their texts up to `most_cost`.
  static Result<Grammar> read(std::span<const Settings> files, std::uint32_t most_cost);

  [[nodiscard]] const Rule& rule(std::size_t id) const { return rules_[id]; }
  [[nodiscard]] const std::size_t* find(std::string_view name) const;
  // kTooMany if it overflows.
  [[nodiscard]] std::uint64_t count(std::size_t id, std::uint32_t cost) const { return rules_[id].starts[cost].back(); }
  // The ways to fill a form's holes from the given one on, at exactly this cost.
  [[nodiscard]] static std::uint64_t fills(const Form& form, std::size_t hole, std::uint32_t cost) {
    return hole < form.holes.size() ? form.holes[hole].fills[cost] : cost == 0 ? 1 : 0;
  }

  // Appends the text, and to `used`, if given, each form that went into it.
  void append(std::size_t id, Derivation which, std::string& out, std::vector<const Form*>* used = nullptr) const;

 private:
  friend class GrammarReader;
  friend class GrammarCounter;

  std::vector<Rule> rules_;
  std::map<std::string, std::size_t, std::less<>> ids_;
};

// Fills in a grammar's tables. Fails if a rule has no text, or endlessly many of one cost.
Result<> count_texts(Grammar& grammar, std::uint32_t most_cost);

}  // namespace markproof
