// M1 to M4, between two pages. They are computed on the XML, so that a fault of the reader cannot hide from them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace markproof::storage {

// A score as a fraction, so that pages add up to a corpus.
struct Score {
  std::size_t lost = 0;
  std::size_t total = 0;

  // 1 - lost / total, at least 0. With a total of 0 it is 1 if nothing is lost.
  [[nodiscard]] double value() const;
  Score& operator+=(const Score& other);
};

struct Metrics {
  Score text;        // M1: Levenshtein distance of the visible texts, in characters; the longer length
  Score structure;   // M2: sum over block types of the difference in counts; original blocks
  Score identity;    // M3: ids that are no longer on their node; original ids
  Score provenance;  // M4: resulting blocks that trace to no original block; resulting blocks

  Metrics& operator+=(const Metrics& other);
};

// Fails if either page is ill-formed.
Result<Metrics> measure(std::string_view original, std::string_view result);

// What a reader of the page sees: markup removed, a space between blocks, whitespace collapsed, NFC.
Result<std::string> visible_text(std::string_view storage);

}  // namespace markproof::storage
