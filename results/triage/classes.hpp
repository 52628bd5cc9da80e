// Classes: the examples of one cause, and the findings that they explain. No codec is needed to make them.
#pragma once

#include "results/triage/evidence.hpp"

namespace markproof {

// The class of findings whose cause was not found, in findings.jsonl.
inline constexpr std::string_view kUnplaced = "unplaced";

struct FindingClass {
  std::string name;               // the first example's signature and source; no other class has it
  std::vector<Example> examples;  // the worst, most ordinary and shortest first
  // If not, the class holds the unplaced findings of one rule and signature, and its example is the smallest of them.
  bool placed = true;
  unsigned oddness = 0;                 // of the first example: 0 for what people write every day
  std::vector<std::string> constructs;  // that its examples hold

  [[nodiscard]] const Example& example() const { return examples.front(); }
  [[nodiscard]] const Finding& failure() const { return example().explanation.finding; }
  [[nodiscard]] Harm harm() const { return example().explanation.harm; }
  // Hashes of its examples, which hold no text and stay the same from run to run. The first is the class's id.
  [[nodiscard]] std::vector<std::string> ids() const;
};

class Classes {
 public:
  // The evidence must outlive this.
  explicit Classes(const Evidence& evidence);

  // The classes of a finding, as indexes of all(). Only a file is in more than one. For an unplaced finding it may add
  // a class, or give that a smaller example.
  std::vector<std::size_t> of(const Finding& finding);
  [[nodiscard]] const std::vector<FindingClass>& all() const { return classes_; }

 private:
  std::size_t leave_unplaced(const Finding& finding);

  const Evidence& evidence_;
  std::vector<FindingClass> classes_;
  std::vector<std::size_t> class_of_example_;
  std::map<std::pair<std::string, std::string>, std::size_t> unplaced_;
};

// An example's source in one line, or its file's name if it was not shrunk.
std::string shown_source(const Example& example);

}  // namespace markproof
