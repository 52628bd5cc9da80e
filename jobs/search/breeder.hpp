// The case at an index of a search. It follows from the job and the round's sheet alone.
#pragma once

#include <memory>
#include <optional>

#include "jobs/job.hpp"
#include "jobs/search/mutator.hpp"
#include "jobs/search/sheet.hpp"
#include "jobs/space/standard/mixes.hpp"
#include "jobs/space/standard/standard.hpp"

namespace markproof {

class Breeder {
 public:
  // The seeds are `own`, which come from the user's corpus and files, and then the standard space's sources.
  Breeder(Repertoire syntax, std::shared_ptr<const StandardCases> standard, std::vector<std::string> own,
          std::uint64_t seed);
  Breeder(const Breeder&) = delete;
  Breeder& operator=(const Breeder&) = delete;

  [[nodiscard]] const StandardCases& standard() const { return *standard_; }
  [[nodiscard]] std::size_t own_seeds() const { return own_.size(); }
  [[nodiscard]] std::size_t seeds() const { return own_.size() + standard_->sources.size(); }
  [[nodiscard]] const std::string& seed(std::size_t number) const;
  [[nodiscard]] Dice dice_for(std::string_view purpose, std::uint64_t number) const;

  [[nodiscard]] static CaseKind kind_at(const RoundSheet& sheet, std::uint64_t index);
  [[nodiscard]] std::string source_at(const RoundSheet& sheet, std::uint64_t index) const;

  // Finds the source's shapes, unless it uses syntax that the dialect lacks.
  bool shapes_of(const std::string& source, std::vector<Shape>& shapes) const;

 private:
  [[nodiscard]] std::optional<std::string> candidate(const RoundSheet& sheet, CaseKind kind, Dice& dice) const;

  Repertoire syntax_;
  Mixer mixer_;
  Mutator mutator_;
  std::shared_ptr<const StandardCases> standard_;
  std::vector<std::string> own_;
  std::uint64_t seed_;
};

}  // namespace markproof
