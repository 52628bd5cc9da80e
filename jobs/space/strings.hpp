// All the strings of 1 to N pieces, numbered: the fewest pieces first, then in the order of the pieces.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace markproof {

class Strings {
 public:
  // A string starts with one of `first` and goes on with any of `rest`. No piece is empty.
  Strings(std::vector<std::string> first, std::vector<std::string> rest, std::uint32_t most_pieces);

  // kTooMany if it overflows.
  [[nodiscard]] std::uint64_t size() const { return starts_.back(); }
  void append(std::uint64_t number, std::string& out) const;
  [[nodiscard]] std::vector<std::string> pieces(std::uint64_t number) const;
  // Whether some number below `limit` spells the text.
  [[nodiscard]] bool spells_below(std::string_view text, std::uint64_t limit) const;

 private:
  struct Alphabet {
    explicit Alphabet(std::vector<std::string> all);
    std::vector<std::string> pieces;
    std::array<std::vector<std::uint32_t>, 256> by_first_byte;
  };

  template <typename Visitor>
  void for_each_piece(std::uint64_t number, const Visitor& visit) const;
  [[nodiscard]] bool completes_below(std::string_view text, std::size_t used, std::uint64_t digits,
                                     std::uint64_t limit) const;

  Alphabet first_;
  Alphabet rest_;
  std::vector<std::uint64_t> starts_;  // starts_[n] numbers the first string of n + 1 pieces; the last is the size
};

}  // namespace markproof
