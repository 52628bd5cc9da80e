#include "jobs/space/strings.hpp"

#include <algorithm>

#include "jobs/space/count.hpp"

namespace markproof {

Strings::Alphabet::Alphabet(std::vector<std::string> all) : pieces(std::move(all)) {
  for (std::uint32_t at = 0; at < pieces.size(); ++at) {
    by_first_byte[static_cast<unsigned char>(pieces[at].front())].push_back(at);
  }
}

Strings::Strings(std::vector<std::string> first, std::vector<std::string> rest, std::uint32_t most_pieces)
    : first_(std::move(first)), rest_(std::move(rest)), starts_{0} {
  for (std::uint64_t count = first_.pieces.size(); starts_.size() <= most_pieces && count > 0;) {
    starts_.push_back(capped_sum(starts_.back(), count));
    count = capped_product(count, rest_.pieces.size());
  }
}

// Within one length a number is written in digits, the first piece's being the highest.
template <typename Visitor>
void Strings::for_each_piece(std::uint64_t number, const Visitor& visit) const {
  std::size_t later = 0;
  while (number >= starts_[later + 1]) ++later;
  const auto spell = [&](const auto& self, std::uint64_t digits, std::size_t after_first) -> void {
    if (after_first == 0) return visit(first_.pieces[digits]);
    const std::string& last = rest_.pieces[digits % rest_.pieces.size()];
    self(self, digits / rest_.pieces.size(), after_first - 1);
    visit(last);
  };
  spell(spell, number - starts_[later], later);
}

void Strings::append(std::uint64_t number, std::string& out) const {
  for_each_piece(number, [&](const std::string& piece) { out += piece; });
}

std::vector<std::string> Strings::pieces(std::uint64_t number) const {
  std::vector<std::string> all;
  for_each_piece(number, [&](const std::string& piece) { all.push_back(piece); });
  return all;
}

bool Strings::spells_below(std::string_view text, std::uint64_t limit) const {
  return !text.empty() && completes_below(text, 0, 0, std::min(limit, size()));
}

// Tries each piece that the text starts with, after `used` pieces whose digits are `digits`.
bool Strings::completes_below(std::string_view text, std::size_t used, std::uint64_t digits,
                              std::uint64_t limit) const {
  if (starts_[used] >= limit) return false;
  const Alphabet& alphabet = used == 0 ? first_ : rest_;
  for (const std::uint32_t at : alphabet.by_first_byte[static_cast<unsigned char>(text.front())]) {
    const std::string& piece = alphabet.pieces[at];
    // Pieces are short, so a loop is quicker than a call to memcmp.
    if (std::ranges::mismatch(piece, text).in1 != piece.end()) continue;
    const std::uint64_t longer = digits * alphabet.pieces.size() + at;
    if (piece.size() == text.size() ? starts_[used] + longer < limit
                                    : completes_below(text.substr(piece.size()), used + 1, longer, limit)) {
      return true;
    }
  }
  return false;
}

}  // namespace markproof
