// A space is an indexed set of sources: each is computed from its index, so no process holds them all.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/settings.hpp"

namespace markproof {

class Space {
 public:
  virtual ~Space() = default;
  [[nodiscard]] virtual CaseKind kind() const = 0;
  // kTooMany if it overflows, and then nothing else may be called.
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  // Replaces `source`. False if an earlier index spells the same source, so that this one holds no case.
  virtual bool source_at(std::uint64_t index, std::string& source) const = 0;
  // Sets the form and the tokens.
  virtual void describe(std::uint64_t index, Case& subject) const = 0;
};
using Spaces = std::vector<std::unique_ptr<Space>>;

// Each file adds to those before it. docs/spaces.md describes both formats.
Result<Spaces> make_classic_spaces(std::span<const Settings> files, const Bound& bound);
Result<Spaces> make_grammar_spaces(std::span<const Settings> files, const Bound& bound);

}  // namespace markproof
