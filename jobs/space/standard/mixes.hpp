// Random sources that put more things together than the other criteria do.
//
// Each is made from a few constructs or characters only, used many times over. A source that may hold anything seldom
// holds five marks in a row, and it is the pile-up that strains a codec.
#pragma once

#include <array>

#include "jobs/space/standard/dice.hpp"
#include "jobs/space/standard/syntax.hpp"

namespace markproof {

enum class Theme : std::uint8_t { Marks, Blocks, Inlines, Characters };
inline constexpr std::array kThemes{Theme::Marks, Theme::Blocks, Theme::Inlines, Theme::Characters};

class Mixer {
 public:
  // The syntax must outlive it.
  explicit Mixer(const Repertoire& syntax);

  std::string mix(Theme theme, Dice& dice) const;

 private:
  using Constructs = std::vector<const Construct*>;
  // What one source is made from.
  struct Palette {
    Constructs constructs;
    std::vector<std::string> texts;
  };

  void add_characters(std::size_t count, Palette& palette, Dice& dice) const;
  [[nodiscard]] static Fragment inlines(const Palette& palette, std::size_t count, Dice& dice);
  [[nodiscard]] static Fragment blocks(const Palette& palette, std::size_t count, Dice& dice);

  const Repertoire& syntax_;
  Constructs marks_;
  Constructs inlines_;
  Constructs containers_;
  Constructs blocks_;
};

}  // namespace markproof
