// The constructs, slots and characters of a grammar, as far as a dialect has them: what standard cases are made of.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/dialect/dialect.hpp"
#include "jobs/settings.hpp"

namespace markproof {

// The cost of common syntax, and of the main spellings of all the rest.
inline constexpr std::uint32_t kCommonCost = 2;
inline constexpr std::uint32_t kMainCost = 3;

// Some Markdown on its way to being a source.
struct Fragment {
  // NOLINTBEGIN(google-explicit-constructor): any text is a fragment
  Fragment(std::string_view plain = "") : text(plain) {}
  Fragment(const std::string& plain) : text(plain) {}
  Fragment(const char* plain) : text(plain) {}
  // NOLINTEND(google-explicit-constructor)

  Fragment& operator+=(const Fragment& more);
  friend Fragment operator+(Fragment left, const Fragment& right) { return std::move(left += right); }
  [[nodiscard]] std::string source() const { return text + needs; }

  std::string text;
  std::string needs;     // the definitions that it refers to, each after a blank line
  bool foreign = false;  // it holds a construct that the built-in codec takes for text, and so cannot judge the news of
};

// What a slot takes.
enum class Takes : std::uint8_t { Blocks, Inlines, Text };

struct FormSlot {
  Takes takes = Takes::Text;
  std::string indent;               // it goes after each newline of the content
  std::string after;                // the literal that follows
  std::vector<std::string> values;  // what people put there; the first is the plain value
  bool verbatim = false;            // escapes and entities are not read there
};

// One spelling of a piece of syntax.
struct Construct {
  // With the content in that slot, and the plain value in the others.
  [[nodiscard]] Fragment with(std::size_t slot, const Fragment& content) const;
  // With `word` in place of the letter in each slot that takes Markdown.
  [[nodiscard]] Fragment plain(std::string_view word = "a") const;

  // Whether its first slot takes that.
  [[nodiscard]] bool holds(Takes content) const { return !slots.empty() && slots.front().takes == content; }
  [[nodiscard]] bool holds(const Construct& inner) const {
    return holds(inner.is_block ? Takes::Blocks : Takes::Inlines);
  }
  // A mark has the same delimiter on both sides of its content.
  [[nodiscard]] bool is_mark() const {
    return !is_block && slots.size() == 1 && holds(Takes::Inlines) && !before.empty() && before == slots.front().after;
  }

  std::string name;
  std::uint32_t cost = 0;
  bool is_block = false;
  std::string before;
  std::vector<FormSlot> slots;
  std::string needs;
  bool foreign = false;
  bool leads = false;  // it is the first spelling of that name, and a main one, so it can stand for the others
};

// One slot of one construct.
struct Site {
  [[nodiscard]] const FormSlot& slot() const { return construct->slots[number]; }
  [[nodiscard]] std::uint32_t cost() const { return construct->cost; }
  [[nodiscard]] Fragment with(const Fragment& content) const { return construct->with(number, content); }
  [[nodiscard]] bool takes(const Construct& inner) const {
    return slot().takes == Takes::Blocks ? inner.is_block : slot().takes == Takes::Inlines && !inner.is_block;
  }

  const Construct* construct = nullptr;
  std::size_t number = 0;
};

struct CostedText {
  std::string text;
  std::uint32_t cost = 0;
};

// Each list is in order of cost.
struct Repertoire {
  // Each file adds to those before it.
  static Result<Repertoire> read(std::span<const Settings> files, Dialect dialect);

  Repertoire() = default;
  Repertoire(Repertoire&&) = default;  // a copy's sites would point into the original
  Repertoire& operator=(Repertoire&&) = default;

  Dialect dialect;
  std::vector<Construct> constructs;
  std::vector<Site> sites;
  std::vector<CostedText> characters;  // those listed, and any other that a construct is written with
  std::vector<CostedText> lookalikes;
  std::vector<CostedText> inline_gaps;
  std::vector<CostedText> block_gaps;
  std::vector<Construct> editor_marks;
  std::vector<CostedText> editor_edges;
  std::vector<CostedText> editor_blocks;
};

// The ways to write text so that it stays text: a backslash before its first punctuation or before all of it, and
// entities for the blanks that a parser would drop.
enum class Escaping : std::uint8_t { First, All };
std::string escaped(std::string_view text, Escaping escaping = Escaping::All);

// The text's characters, one string each.
std::vector<std::string_view> split_characters(std::string_view text);

}  // namespace markproof
