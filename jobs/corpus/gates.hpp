// The rules of the corpus and storage jobs, and which of them a job and a codec let run. docs/corpus.md states each.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "jobs/job.hpp"
#include "jobs/rules/registry.hpp"

namespace markproof::corpus {

enum class Gate : std::uint8_t {
  Read,
  Throws,
  R1Preserving,
  R1Normalising,
  R2Preserving,
  R2Normalising,
  R3Preserving,
  R3Normalising,
  R4Preserving,
  R4Normalising,
  R4Publish,
  Fallback,
  Coverage,
  Benchmark,
};

inline constexpr std::array<std::string_view, 14> kGateNames{
    "corpus-read",    "corpus-throws",   "r1-preserving",   "r1-normalising",   "r2-preserving",
    "r2-normalising", "r3-preserving",   "r3-normalising",  "r4-preserving",    "r4-normalising",
    "r4-publish",     "corpus-fallback", "corpus-coverage", "corpus-benchmark",
};
constexpr std::string_view name_of(Gate gate) { return kGateNames[static_cast<std::size_t>(gate)]; }

// All but the first two: with one of those off, a page that cannot be checked would pass.
std::vector<std::string_view> switchable_gates();

class Gates {
 public:
  [[nodiscard]] bool has(Gate gate) const { return bits_[static_cast<std::size_t>(gate)]; }
  [[nodiscard]] bool has_any(std::initializer_list<Gate> gates) const;
  void add(Gate gate) { bits_.set(static_cast<std::size_t>(gate)); }

 private:
  std::bitset<kGateNames.size()> bits_;
};

// Only the built-in codec has a document model and two modes for the rules to call.
constexpr bool is_builtin(const Capabilities& codec) { return codec.has(Call::StorageToMarkdown) && !codec.external; }

// What kinds of case a part holds.
struct Holdings {
  bool pages = false;
  bool markdown = false;
  bool is_corpus = false;  // files, rather than a space
};

RulePlan plan_gates(const Holdings& holdings, const Job& job, const Capabilities& codec);
Gates gates_of(const RulePlan& plan);

}  // namespace markproof::corpus
