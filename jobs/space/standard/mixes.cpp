#include "jobs/space/standard/mixes.hpp"

namespace markproof {

namespace {

void add_some(std::size_t count, const std::vector<const Construct*>& from, std::vector<const Construct*>& to,
              Dice& dice) {
  for (; count > 0 && !from.empty(); --count) to.push_back(from[dice.mostly_low(from.size())]);
}

}  // namespace

Mixer::Mixer(const Repertoire& syntax) : syntax_(syntax) {
  for (const Construct& construct : syntax.constructs) {
    if (construct.is_mark() && construct.cost <= 4) marks_.push_back(&construct);
    if (construct.holds(Takes::Blocks)) containers_.push_back(&construct);
    (construct.is_block ? blocks_ : inlines_).push_back(&construct);
  }
}

void Mixer::add_characters(std::size_t count, Palette& palette, Dice& dice) const {
  for (; count > 0 && !syntax_.characters.empty(); --count) {
    const std::size_t among = 1 + dice.mostly_low(syntax_.characters.size());
    const std::string& character = syntax_.characters[dice.below(among)].text;
    palette.texts.push_back(dice.below(2) == 0 ? character : escaped(character));
  }
}

// So many constructs, nested and side by side, with text or none between them.
Fragment Mixer::inlines(const Palette& palette, std::size_t count, Dice& dice) {
  const auto text = [&] { return palette.texts[dice.below(palette.texts.size())]; };
  if (count == 0 || palette.constructs.empty()) return text();
  Fragment all = dice.below(3) == 0 ? text() : "";
  while (count > 0) {
    const Construct& construct = *palette.constructs[dice.below(palette.constructs.size())];
    const std::size_t inside = construct.holds(Takes::Inlines) ? dice.below(count) : 0;
    all += construct.with(0, inlines(palette, inside, dice));
    if (dice.below(3) == 0) all += text();
    count -= 1 + inside;
  }
  return all;
}

Fragment Mixer::blocks(const Palette& palette, std::size_t count, Dice& dice) {
  if (count == 0 || palette.constructs.empty()) return dice.below(3) == 0 ? "" : "a";
  Fragment all;
  while (count > 0) {
    const Construct& construct = *palette.constructs[dice.below(palette.constructs.size())];
    const std::size_t inside = construct.holds(Takes::Blocks) ? dice.below(count) : 0;
    all += construct.holds(Takes::Blocks) ? construct.with(0, blocks(palette, inside, dice)) : construct.plain();
    count -= 1 + inside;
    if (count > 0) all += dice.below(4) == 0 ? "\n\n" : "\n";
  }
  return all;
}

std::string Mixer::mix(Theme theme, Dice& dice) const {
  Palette palette{.texts = {"a", "a"}};
  switch (theme) {
    case Theme::Marks:
      palette.constructs = marks_;
      add_characters(dice.below(3), palette, dice);
      return inlines(palette, 3 + dice.below(4), dice).source();
    case Theme::Inlines:
      add_some(1, marks_, palette.constructs, dice);
      add_some(2, inlines_, palette.constructs, dice);
      add_characters(2, palette, dice);
      return inlines(palette, 2 + dice.below(3), dice).source();
    case Theme::Blocks:
      add_some(2, containers_, palette.constructs, dice);
      add_some(2, blocks_, palette.constructs, dice);
      return blocks(palette, 4 + dice.below(3), dice).source();
    case Theme::Characters: break;
  }
  palette.texts.pop_back();
  add_characters(3, palette, dice);
  std::string text;
  for (std::size_t count = 3 + dice.below(4); count > 0; --count)
    text += palette.texts[dice.below(palette.texts.size())];
  if (syntax_.sites.empty() || dice.below(2) == 0) return text;
  return syntax_.sites[dice.mostly_low(syntax_.sites.size())].with(text).source();
}

}  // namespace markproof
