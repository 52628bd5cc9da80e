// A space of small pages under R1, R3 and R4, or of Markdown that is published as new pages.
#include "base/text.hpp"
#include "jobs/corpus/examination.hpp"
#include "jobs/parts/space_part.hpp"
#include "jobs/parts/storage_parts.hpp"
#include "jobs/space/count.hpp"
#include "jobs/space/space.hpp"

namespace markproof::corpus {

namespace {

constexpr std::uint64_t kMaxPartSize = 64;

// A grammar cannot count, so its forms write each id as `@@`.
void number_ids(std::string& page) {
  std::size_t count = 0;
  for (std::size_t at = page.find("@@"); at != std::string::npos; at = page.find("@@", at)) {
    page.replace(at, 2, std::to_string(++count));
  }
}

class StoragePart final : public Workload {
 public:
  StoragePart(std::unique_ptr<Space> space, CaseKind part, std::uint64_t most_edits, const Job& job)
      : space_(std::move(space)), part_(part), most_edits_(most_edits), job_(job) {}

  [[nodiscard]] std::uint64_t size() const override { return job_.half == "stream" ? 0 : space_->size(); }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    return plan_gates({.pages = part_ == kPagePart, .markdown = part_ == kMarkdownPart}, job_, codec);
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    Case found{.kind = part_};
    if (!source_at(index, found.source)) return std::nullopt;
    found.identity = json_quote(found.source);
    space_->describe(index, found);
    return found;
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    const Terms terms = terms_for(codec);
    RangeResult result;
    if (!terms.gates.has(Gate::Read)) return result;
    std::string source;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      if (!source_at(index, source)) continue;
      Examined examined = TRY(examine(part_, source, terms, codec));
      examined.count(result.tally);
      ++result.tally[part_ == kPagePart ? "storage_pages" : "published"];
      if (examined.failures.empty()) continue;
      for (Explanation& one : examined.take_failures(index, json_quote(source), source)) {
        result.findings.push_back(std::move(one.finding));
      }
    }
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    if (subject.kind != part_ || !subject.identity.starts_with('"')) return fail("the case is of another part");
    return TRY(examine(part_, subject.source, terms_for(codec), codec))
        .take_failures(0, json_quote(subject.source), subject.source);
  }

 private:
  bool source_at(std::uint64_t index, std::string& source) const {
    if (!space_->source_at(index, source)) return false;
    if (part_ == kPagePart) number_ids(source);
    return job_.case_filter.empty() || json_quote(source).contains(job_.case_filter);
  }

  [[nodiscard]] Terms terms_for(const Codec& codec) const {
    return {gates_of(rules(codec.capabilities())), most_edits_, job_.equality};
  }

  std::unique_ptr<Space> space_;
  CaseKind part_;
  std::uint64_t most_edits_;
  const Job& job_;
};

}  // namespace

Result<std::vector<InputFile>> load_storage_part(const Settings& settings, const std::filesystem::path& folder) {
  TRY(settings.allow_only({"kind", "spaces", "size", "edits"}));
  TRY(settings.count("size", 1, 1, kMaxPartSize));
  TRY(settings.count("edits", 0, 0, INT64_MAX));
  return read_space_files(settings, folder);
}

Result<std::unique_ptr<Workload>> make_storage_part(const Settings& settings, const Part& part, const Job& job) {
  const Bound bound{.size = static_cast<std::uint32_t>(TRY(settings.count("size", job.bound.size, 1, kMaxPartSize)))};
  const std::vector<Settings> files = TRY(parse_space_files(part));
  Spaces spaces = TRY(make_grammar_spaces(files, bound));
  if (spaces.front()->kind() != CaseKind::RoundTrip) return fail("a {} space needs a rule round-trip", part.kind);
  if (spaces.front()->size() == kTooMany) return too_many_cases();
  const std::uint64_t edits = TRY(settings.count("edits", 0, 0, INT64_MAX));
  return std::make_unique<StoragePart>(std::move(spaces.front()), part.kind == "storage" ? kPagePart : kMarkdownPart,
                                       edits, job);
}

}  // namespace markproof::corpus
