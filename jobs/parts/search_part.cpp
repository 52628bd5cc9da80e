#include "jobs/parts/search_part.hpp"

#include <set>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "jobs/parts/cases_part.hpp"
#include "jobs/parts/files_part.hpp"
#include "jobs/parts/markdown_part.hpp"
#include "jobs/parts/space_part.hpp"
#include "jobs/parts/standard_part.hpp"

namespace markproof {

namespace {

// A file is cut at its blank lines, and where need be at its line ends, into seeds of about this size at the most.
constexpr std::size_t kLongestPiece = 240;
constexpr std::size_t kMostPieces = 20'000;

void add_pieces(std::string_view text, std::set<std::string>& pieces) {
  while (!text.empty() && pieces.size() < kMostPieces) {
    const std::string_view window = text.substr(0, kLongestPiece);
    std::size_t end = window.size() == text.size() ? text.size() : window.rfind("\n\n");
    if (end == std::string_view::npos || end == 0) end = window.rfind('\n');
    if (end == std::string_view::npos || end == 0) end = window.size();
    while (end < text.size() && is_continuation(text[end])) ++end;
    pieces.emplace(text.substr(0, end));
    text.remove_prefix(std::min(text.find_first_not_of("\r\n", end), text.size()));
  }
}

// The corpus comes first: the plan counts on that.
Result<std::vector<std::string>> own_seeds_of(const Job& job) {
  std::set<std::string> pieces;
  for (const Part& part : job.parts) {
    for (const InputFile& file : part.files) {
      if (part.kind == "files") add_pieces(TRY(content_of(file)), pieces);
      if (part.kind == "cases") pieces.merge(TRY(sources_in_cases_file(file)));
    }
  }
  std::vector<std::string> seeds = job.search->corpus;
  seeds.insert(seeds.end(), pieces.begin(), pieces.end());
  return seeds;
}

Result<std::shared_ptr<const Breeder>> make_breeder(const Job& job) {
  const auto standard = std::ranges::find(job.parts, "standard", &Part::kind);
  if (standard == job.parts.end()) return fail("a search needs a standard part to start from");
  const std::vector<Settings> files = TRY(parse_space_files(*standard));
  Repertoire syntax = TRY(Repertoire::read(files, job.dialect.value_or(Dialect::all())));
  auto cases = TRY(standard_cases_of(*standard, job));
  if (cases->sources.empty()) return fail("the standard space has no case at this size for a search to start from");
  std::vector<std::string> own = TRY(own_seeds_of(job));
  return std::make_shared<const Breeder>(std::move(syntax), std::move(cases), std::move(own), job.search->seed);
}

class SearchPart final : public MarkdownPart {
 public:
  SearchPart(const Job& job, std::shared_ptr<const Breeder> breeder, std::vector<RoundSheet> sheets)
      : MarkdownPart(job), breeder_(std::move(breeder)), sheets_(std::move(sheets)) {}

  [[nodiscard]] std::uint64_t size() const override { return job().search->size(); }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return breeder_->standard().digest(); }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    RulePlan plan = plan_for(CaseKind::RoundTrip, job(), codec);
    add_to_plan(plan, plan_for(CaseKind::Stream, job(), codec));
    return plan;
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const RoundSheet* sheet = sheet_for(index);
    if (sheet == nullptr) return std::nullopt;
    Case found{.kind = Breeder::kind_at(*sheet, index), .source = breeder_->source_at(*sheet, index)};
    found.identity = identity_of(found.kind, found.source);
    return found;
  }

  // A stored search has its sheets, and so can be checked again in any order.
  [[nodiscard]] std::unique_ptr<RoundPlan> plan_rounds() const override {
    return job().search->sheets.empty() ? std::make_unique<SearchPlan>(breeder_, *job().search) : nullptr;
  }

  Result<> use_sheet(const std::string& sheet) override {
    if (sheet == in_use_) return {};
    sheets_ = {TRY(RoundSheet::decode(sheet))};
    in_use_ = sheet;
    reported_.clear();
    return {};
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    RangeResult result;
    Coverage* coverage = in_use_.empty() ? nullptr : codec.coverage();
    if (coverage != nullptr && range.begin == 0) {
      result.discoveries.push_back({0, Lesson{.tokens = TRY(coverage->literals())}.encode()});
    }
    while (range.size() > 0) {
      const RoundSheet* sheet = sheet_for(range.begin);
      if (sheet == nullptr) return fail("the search has no case {}", range.begin);
      const CaseKind kind = Breeder::kind_at(*sheet, range.begin);
      const std::uint64_t kind_ends = sheet->indexes.end - (kind == CaseKind::Stream ? 0 : sheet->streams);
      const Range batch{range.begin, std::min({range.end, kind_ends, range.begin + examiner(codec).batch_size(kind)})};
      TRY(check_batch(*sheet, batch, codec, coverage, result));
      range.begin = batch.end;
    }
    return result;
  }

 private:
  [[nodiscard]] const RoundSheet* sheet_for(std::uint64_t index) const {
    const auto sheet =
        std::ranges::upper_bound(sheets_, index, {}, [](const RoundSheet& each) { return each.indexes.end; });
    return sheet != sheets_.end() && sheet->indexes.begin <= index ? &*sheet : nullptr;
  }

  Result<> check_batch(const RoundSheet& sheet, Range batch, Codec& codec, Coverage* coverage, RangeResult& result) {
    const CaseKind kind = Breeder::kind_at(sheet, batch.begin);
    std::vector<std::string> texts;
    for (std::uint64_t index = batch.begin; index < batch.end; ++index)
      texts.push_back(breeder_->source_at(sheet, index));
    const std::vector<std::string_view> sources(texts.begin(), texts.end());

    // An examiner remembers the codec's answers, and a call that is not made runs no code. So each run has its own.
    Examiner engine(job(), codec);
    Trial trial = engine.prepare(kind, sources);
    TRY(engine.run(trial));
    for (std::size_t at = 0; at < sources.size(); ++at) {
      if (trial.results[at].failures().empty()) continue;
      add_findings(trial.results[at], batch.begin + at, identity_of(kind, sources[at]), sources[at], result.findings);
    }
    add_to(result.tally, engine.take_tally());
    if (coverage == nullptr) return {};

    const auto run_again = [&](std::size_t begin, std::size_t end) {
      Examiner fresh(job(), codec);
      Trial again = fresh.prepare(kind, std::span(sources).subspan(begin, end - begin));
      return fresh.run(again);
    };
    CodeSet known = sheet.known;
    for (auto earlier = reported_.begin(); earlier != reported_.lower_bound(batch.begin); ++earlier)
      known.add(earlier->second);
    std::vector<CodeSet> reached = TRY(new_code_by_case(*coverage, known, sources.size(), run_again, true));
    for (std::size_t at = 0; at < reached.size(); ++at) {
      if (reached[at].empty()) continue;
      result.discoveries.push_back({batch.begin + at, Lesson{reached[at]}.encode()});
      reported_[batch.begin + at] = std::move(reached[at]);
    }
    return {};
  }

  std::shared_ptr<const Breeder> breeder_;
  std::vector<RoundSheet> sheets_;             // in order
  std::string in_use_;                         // the sheet of the last lease
  std::map<std::uint64_t, CodeSet> reported_;  // by index, in that round: a later index cannot get the credit for these
};

}  // namespace

Result<std::unique_ptr<SearchPlan>> make_search_plan(const Job& job) {
  return std::make_unique<SearchPlan>(TRY(make_breeder(job)), *job.search);
}

Result<std::unique_ptr<Workload>> make_search_part(const Job& job) {
  if (is_searched_by_sampling(job)) return make_sampling_part(job);
  std::vector<RoundSheet> sheets;
  for (const std::string& sheet : job.search->sheets) sheets.push_back(TRY(RoundSheet::decode(sheet)));
  return std::make_unique<SearchPart>(job, TRY(make_breeder(job)), std::move(sheets));
}

}  // namespace markproof
