// markdown-format-meaning: the reference readings see the same in a source and in its formatted form.
// markdown-format-stable: formatting a second time changes nothing.
#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/markdown/meaning_report.hpp"

namespace markproof {

extern const Rule kFormatMeaning;
extern const Rule kFormatStable;

namespace {

// The cases that `format` changed. One that it leaves as it is passes both rules.
struct Formatted {
  static Result<Formatted> make(Trial& trial) {
    auto outcomes = TRY(trial.judge.transform(Call::Format, trial.sources));
    Formatted formatted;
    for (std::size_t at = 0; at < outcomes.size(); ++at) {
      if (!trial.admit(at, "format", outcomes[at]) || *outcomes[at] == trial.sources[at]) continue;
      formatted.positions.push_back(at);
      formatted.texts.push_back(*std::move(outcomes[at]));
    }
    return formatted;
  }

  std::vector<std::size_t> positions;  // in the trial
  std::vector<std::string> texts;      // one for each of those
};

Result<> check_format_meaning(Trial& trial) {
  const Formatted& formatted = *TRY(trial.step<Formatted>());
  for (std::size_t n = 0; n < formatted.texts.size(); ++n) {
    const std::size_t at = formatted.positions[n];
    judge_output(trial, at, kFormatMeaning, {"formatted", formatted.texts[n]}, [&](Dialect dialect) {
      return reference::compare_meaning(trial.sources[at], formatted.texts[n], dialect);
    });
  }
  return {};
}

// How two texts of one meaning differ.
std::string respelling_of(std::string_view once, std::string_view twice) {
  const auto differ_only_in = [&](std::string_view characters) {
    const auto is_kept = [&](char c) { return !characters.contains(c); };
    return std::ranges::equal(once | std::views::filter(is_kept), twice | std::views::filter(is_kept));
  };
  if (differ_only_in(" \t\r\n")) return "whitespace";
  return differ_only_in("\\") ? "escapes" : "the spelling";
}

Failure unstable_format(std::string_view once, std::string_view twice, Dialect dialect) {
  const auto comparison = reference::compare_meaning(once, twice, dialect);
  const auto* unlike = std::get_if<reference::Unlike>(&comparison);
  // In a long text, the line in which the two part is what there is to see.
  const std::size_t parting = std::ranges::mismatch(once, twice).in1 - once.begin();
  const std::size_t from = parting < 40 ? 0 : once.rfind('\n', parting - 1) + 1;
  return {.rule = &kFormatStable,
          .signature = unlike != nullptr ? "in a second format, " + unlike->change.signature
                                         : "a second format changes " + respelling_of(once, twice),
          .detail = fmt::format("{}formatted as {}, and that as {}",
                                from > 0 ? fmt::format("from line {} on, ", place_of(once, from).line) : "",
                                excerpt(once.substr(from)), excerpt(twice.substr(from))),
          .expected = json_quote(once),
          .actual = json_quote(twice),
          .harm = unlike != nullptr ? unlike->harm : Harm::Whitespace};
}

Result<> check_format_stable(Trial& trial) {
  const Formatted& formatted = *TRY(trial.step<Formatted>());
  // Many spellings are formatted alike, and each result is formatted again only once.
  std::vector<std::string_view> distinct(formatted.texts.begin(), formatted.texts.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  const auto again = TRY(trial.judge.transform(Call::Format, distinct));
  for (std::size_t n = 0; n < formatted.texts.size(); ++n) {
    const std::string_view once = formatted.texts[n];
    const Outcome<std::string>& twice = again[std::ranges::lower_bound(distinct, once) - distinct.begin()];
    if (twice && *twice == once) continue;
    Failure failure = twice
                          ? unstable_format(once, *twice, dialect_of(trial.judge.job()))
                          : faulted(kFormatStable, "the second format", twice.error(), "formatted as " + excerpt(once));
    failure.serialized = once;
    if (!twice) failure.harm = Harm::Crash;
    trial.report(formatted.positions[n], std::move(failure));
  }
  return {};
}

constexpr TestTemplate kFormatStableTest{
    R"(  const once = await codec.format(source);
  assert.equal(await codec.format(once), once);)",
    R"(    once = codec.format(source)
    assert codec.format(once) == once)"};

}  // namespace

const Rule kFormatMeaning{
    .name = "markdown-format-meaning",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Format}},
    .check = check_format_meaning,
};

const Rule kFormatStable{
    .name = "markdown-format-stable",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Format}},
    .check = check_format_stable,
    .test = [](CaseKind, const Capabilities&) { return &kFormatStableTest; },
};

}  // namespace markproof
