// Turning many findings into a few classes, each with minimal examples. docs/reports.md describes the method.
//
// It takes two passes over the findings, and memory that does not grow with their number: sample() each, group(),
// then class_of() each.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "jobs/job.hpp"

namespace markproof {

class Explainer;

inline constexpr std::uint64_t kDefaultShrinkSteps = 10'000;

struct Example {
  Case subject;             // shrunk, if the codec could be run
  Explanation explanation;  // of `subject`; only its finding is filled if the codec could not be run
  std::string found_in;     // the identity of the run's own case that it was shrunk from
};

struct FindingClass {
  std::string rule;
  std::string name;
  std::vector<Example> examples;           // smallest first
  std::size_t sampled = 0;                 // how many of the sampled findings it has
  std::optional<std::size_t> folded_into;  // if set, no finding is of this class
};

class Triage {
 public:
  void sample(const Finding& finding);
  void group(Workload& workload, const CodecSpec& codec, const std::string& codec_build, std::uint64_t steps);

  // An index into classes().
  [[nodiscard]] std::size_t class_of(const Finding& finding) const;
  [[nodiscard]] const std::vector<FindingClass>& classes() const { return classes_; }
  // Sentences on whatever kept shrinking from finishing.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }

 private:
  struct Sample {
    std::size_t size = 0;
    std::uint64_t index = 0;
    auto operator<=>(const Sample&) const = default;
  };
  // A shrunk source. It stands for every finding of its group that holds it as a subsequence.
  struct Core {
    std::string source;
    std::size_t class_index = 0;
  };
  // The findings of one rule and signature.
  struct Group {
    Finding smallest;
    std::set<Sample> samples;  // the smallest ones
    std::vector<Core> cores;
    std::map<std::uint64_t, std::size_t> class_by_index;  // for the findings that were shrunk themselves
    std::optional<std::size_t> rest;                      // the class of those that hold no core
  };
  using Key = std::pair<std::string, std::string>;

  [[nodiscard]] Key key_of(const Finding& finding) const;
  static const Core* core_held(const Group& group, std::string_view source);
  void fold_stragglers();
  void shrink_samples(Workload& workload, Explainer& explainer);
  void shrink_sample(Group& group, std::uint64_t index, Case subject, Explainer& explainer);
  std::size_t class_named(const std::string& rule, const std::string& name, bool or_alike);
  void add_example(std::size_t class_index, Example example);

  std::map<Key, Group> groups_;
  std::size_t samples_per_group_ = 4096;
  std::size_t sample_count_ = 0;
  std::vector<FindingClass> classes_;
  std::vector<std::string> notes_;
  Capabilities capabilities_;
};

}  // namespace markproof
