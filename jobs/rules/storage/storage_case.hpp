// The step that every storage rule starts from. Their trials hold one case each: a page, or Markdown to publish.
#pragma once

#include <optional>

#include "jobs/rules/engine/trial.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"
#include "jobs/rules/storage/page/page.hpp"
#include "jobs/rules/storage/rules.hpp"

namespace markproof::storage {

// A part may put this into the trial, to set the first member and to read the others afterwards.
struct Measures {
  std::uint64_t most_edits = 0;    // that R4 tries on one page; 0 for all
  std::optional<Metrics> metrics;  // of R3, normalising
  std::uint64_t nanoseconds = 0;   // of R3: the median of three runs, if the benchmark is on
};

class StorageCase {
 public:
  // Reads the source and, if it is a page, has the codec export it and push it back.
  static Result<StorageCase> make(Trial& trial);

  // As a rule's check, runs `check` unless the case is unreadable or the codec has already failed on it.
  template <Result<> (*check)(StorageCase&)>
  static Result<> check_with(Trial& trial) {
    StorageCase& subject = *TRY(trial.step<StorageCase>());
    return subject.is_fit_ ? check(subject) : Result<>();
  }

  Measures& measures() {
    auto* given = trial.shared.find<Measures>();
    return given != nullptr ? *given : trial.shared.put(Measures{});
  }

  // Whether the rule runs and has not failed yet.
  [[nodiscard]] bool wants(const Rule& rule) const { return trial.runs(rule) && !trial.results.front().has(rule); }
  // The first of the rules that is wanted, or else corpus-throws.
  [[nodiscard]] const Rule& first_wanted(std::initializer_list<const Rule*> rules) const;

  // These give the codec's answer. If there is none, a refusal has failed `rule`, and any other fault corpus-throws.
  using Answer = Result<std::optional<std::string>>;
  Answer transform(const Rule& rule, Call call, std::string_view text);
  Answer push(const Rule& rule, Call call, const StorageRequest& request);
  // The export of the page after an edit, with the preamble of its first export, which a person would not touch.
  Answer export_edited(const Rule& rule, std::string_view edited_page);
  template <typename T>
  bool gave(const Outcome<T>& outcome, const Rule& rule, std::string_view call) {
    if (!outcome) report(faulted(rule, call, outcome.error(), "", kCorpusThrows));
    return outcome.has_value();
  }

  // Keeps of long texts only the part where they differ.
  void report(Failure failure);
  // Fails the rule if the step did. `shown` is what the step was given, if that is not the source.
  template <typename T>
  bool could(const Result<T>& step, const Rule& rule, const std::string& signature, const std::string& shown = "") {
    if (!step)
      report({&rule, signature, signature + ": " + step.error().message, "", std::string(shown.empty() ? "" : source),
              shown});
    return step.has_value();
  }
  void require_same_bytes(const Rule& rule, std::string_view expected, const std::string& actual,
                          const std::string& between = "");

  Trial& trial;
  std::string_view source;
  std::optional<Page> page;           // absent for Markdown
  std::string markdown;               // the page's export, or the source
  std::optional<std::string> pushed;  // that export pushed back, if a rule of R3 runs

 private:
  explicit StorageCase(Trial& given) : trial(given), source(given.sources.front()) {}
  Result<bool> export_and_push();

  bool is_fit_ = false;
};

// "at line 2, column 7: "b</p>" became "</p>""
std::string first_byte_difference(std::string_view expected, std::string_view actual);

}  // namespace markproof::storage
