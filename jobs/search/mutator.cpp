#include "jobs/search/mutator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace markproof {

namespace {

std::size_t any_place(std::string_view text, Dice& dice) {
  std::size_t at = dice.below(text.size() + 1);
  while (at < text.size() && is_continuation(text[at])) ++at;
  return at;
}

struct TextSpan {
  std::size_t begin = 0;
  std::size_t length = 0;
};

// Short stretches are likelier.
TextSpan any_stretch(std::string_view text, Dice& dice) {
  const std::size_t begin = any_place(text, dice);
  std::size_t end = std::min(begin + 1 + dice.mostly_low(text.size() - begin + 1), text.size());
  while (end < text.size() && is_continuation(text[end])) ++end;
  return {begin, end - begin};
}

TextSpan whole_lines(std::string_view text, TextSpan stretch) {
  const std::size_t begin = stretch.begin == 0 ? 0 : text.rfind('\n', stretch.begin - 1) + 1;
  return {begin, std::min(text.find('\n', stretch.begin + stretch.length), text.size()) - begin};
}

// A letter stands where a construct holds its content.
TextSpan any_letter(std::string_view text, Dice& dice) {
  const std::size_t from = any_place(text, dice);
  for (std::size_t step = 0; step < text.size(); ++step) {
    const std::size_t at = (from + step) % text.size();
    if (is_alpha(text[at])) return {at, 1};
  }
  return {from, 0};
}

void put(Fragment& source, TextSpan place, Fragment piece) {
  source.text.replace(place.begin, place.length, std::exchange(piece.text, ""));
  source += piece;
}

}  // namespace

std::vector<std::string> uses_of(const std::string& token) {
  constexpr std::string_view kOpeners = "([{<";
  constexpr std::string_view kClosers = ")]}>";
  std::string closer;
  for (const char c : token) {
    if (kOpeners.contains(c)) closer.insert(closer.begin(), kClosers[kOpeners.find(c)]);
  }
  if (closer.empty()) closer = token;
  return {token,
          token + "a",
          token + " a",
          token + "a" + closer,
          "a " + token + "b" + closer + " c",
          token + "\na\n" + closer};
}

Mutator::Mutator(const Repertoire& syntax) : syntax_(syntax) {
  for (const Construct& construct : syntax.constructs) (construct.is_block ? blocks_ : inlines_).push_back(&construct);
}

Fragment Mutator::piece(Tokens tokens, Dice& dice) const {
  const std::size_t sort = dice.below(tokens.empty() ? 10 : 12);
  if (sort >= 10) {
    const std::string& token = tokens[dice.below(tokens.size())];
    const std::vector<std::string> uses = uses_of(token);
    return sort == 10 ? token : uses[dice.below(uses.size())];
  }
  if (sort < 3 && !inlines_.empty()) return inlines_[dice.mostly_low(inlines_.size())]->plain();
  const std::vector<CostedText>& texts = sort == 3 ? syntax_.lookalikes : syntax_.characters;
  if (sort == 4 || texts.empty()) return "a";
  const std::string& text = texts[dice.mostly_low(texts.size())].text;
  return dice.below(3) == 0 ? escaped(text) : text;
}

void Mutator::wrap(Fragment& source, Dice& dice) const {
  if (syntax_.sites.empty()) return;
  const Site& site = syntax_.sites[dice.mostly_low(syntax_.sites.size())];
  TextSpan stretch = dice.below(2) == 0 ? TextSpan{0, source.text.size()} : any_stretch(source.text, dice);
  if (site.construct->is_block) stretch = whole_lines(source.text, stretch);
  put(source, stretch, site.with(source.text.substr(stretch.begin, stretch.length)));
}

void Mutator::step(Fragment& source, std::string_view other, Tokens tokens, Dice& dice) const {
  std::string& text = source.text;
  enum Step : std::uint8_t { Insert, Fill, Wrap, AddBlock, Splice, Graft, Repeat, Delete };
  constexpr std::array kSteps{Insert, Insert,   Insert, Fill,  Fill,   Wrap,   Wrap,
                              Wrap,   AddBlock, Splice, Graft, Repeat, Delete, Delete};
  switch (const Step chosen = kSteps[dice.below(kSteps.size())]) {
    case Insert:
    case Fill: {
      const TextSpan place = chosen == Fill ? any_letter(text, dice) : TextSpan{any_place(text, dice), 0};
      return put(source, place, piece(tokens, dice));
    }
    case Wrap: return wrap(source, dice);
    case AddBlock: {
      if (blocks_.empty()) return;
      const Fragment block = blocks_[dice.mostly_low(blocks_.size())]->plain();
      const char* gap = dice.below(2) == 0 ? "\n" : "\n\n";
      source = dice.below(2) == 0 ? source + gap + block : block + gap + source;
      return;
    }
    case Splice: {
      const TextSpan taken = any_stretch(other, dice);
      return put(source, {any_place(text, dice), 0}, other.substr(taken.begin, taken.length));
    }
    case Graft: return put(source, any_letter(text, dice), other);
    case Repeat: {
      const TextSpan stretch = any_stretch(text, dice);
      return put(source, {stretch.begin, 0}, text.substr(stretch.begin, stretch.length));
    }
    case Delete: return put(source, dice.below(2) == 0 ? any_letter(text, dice) : any_stretch(text, dice), "");
  }
}

std::string Mutator::mutate(std::string_view source, std::string_view other, Tokens tokens, Dice& dice) const {
  Fragment changed(source);
  for (std::size_t steps = 1 + dice.mostly_low(4); steps > 0; --steps) step(changed, other, tokens, dice);
  return changed.source();
}

}  // namespace markproof
