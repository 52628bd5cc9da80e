#include "jobs/parts/space_part.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/dialect/usage.hpp"
#include "jobs/parts/markdown_part.hpp"
#include "jobs/space/count.hpp"

namespace markproof {

namespace {

// The sources of some indexes, in one buffer that is used again for each batch.
class SourceBatch {
 public:
  // Takes indexes off the front of `range`. `offset` is the index of the space's first source.
  void fill(const Space& space, std::uint64_t offset, Range& range, std::size_t limit, std::string_view filter) {
    text_.clear();
    ends_.clear();
    indexes_.clear();
    for (; range.begin < range.end && indexes_.size() < limit; ++range.begin) {
      if (!space.source_at(range.begin - offset, source_)) continue;
      if (!filter.empty() && !identity_of(space.kind(), source_).contains(filter)) continue;
      ends_.push_back((text_ += source_).size());
      indexes_.push_back(range.begin);
    }
    sources_.clear();
    std::size_t begin = 0;
    for (const std::size_t source_end : ends_) {
      sources_.emplace_back(text_.data() + begin, source_end - begin);
      begin = source_end;
    }
  }

  [[nodiscard]] const std::vector<std::string_view>& sources() const { return sources_; }
  [[nodiscard]] std::uint64_t index(std::size_t at) const { return indexes_[at]; }

 private:
  std::string source_;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::vector<std::uint64_t> indexes_;
  std::vector<std::string_view> sources_;
};

class SpacePart final : public MarkdownPart {
 public:
  SpacePart(const Job& job, std::string fingerprint) : MarkdownPart(job), fingerprint_(std::move(fingerprint)) {}

  [[nodiscard]] std::string fingerprint() const override { return fingerprint_; }

  Result<> add(std::unique_ptr<Space> space) {
    const std::uint64_t end = capped_sum(size(), is_selected(space->kind(), job()) ? space->size() : 0);
    if (end == kTooMany) return too_many_cases();
    spaces_.push_back({{size(), end}, std::move(space)});
    return {};
  }

  [[nodiscard]] std::uint64_t size() const override { return spaces_.empty() ? 0 : spaces_.back().range.end; }

  [[nodiscard]] std::vector<Range> sections() const override {
    std::vector<Range> all;
    all.reserve(spaces_.size());
    for (const Placed& placed : spaces_) all.push_back(placed.range);
    return all;
  }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    RulePlan plan;
    for (const auto& [range, space] : spaces_) {
      if (space->size() > 0) add_to_plan(plan, plan_for(space->kind(), job(), codec));
    }
    return plan;
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const auto& [range, space] = *std::ranges::find_if(spaces_, [&](const Placed& p) { return index < p.range.end; });
    Case found{.kind = space->kind()};
    if (!space->source_at(index - range.begin, found.source)) return std::nullopt;
    found.identity = identity_of(space->kind(), found.source);
    if (!found.identity.contains(job().case_filter)) return std::nullopt;
    space->describe(index - range.begin, found);
    return found;
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    Examiner& engine = examiner(codec);
    RangeResult result;
    for (const auto& [own, space] : spaces_) {
      const CaseKind kind = space->kind();
      if (!engine.applies(kind)) continue;
      for (Range rest{std::max(range.begin, own.begin), std::min(range.end, own.end)}; rest.begin < rest.end;) {
        batch_.fill(*space, own.begin, rest, engine.batch_size(kind), job().case_filter);
        Trial trial = engine.prepare(kind, batch_.sources());
        TRY(engine.run(trial));
        for (std::size_t at = 0; at < trial.sources.size(); ++at) {
          if (trial.results[at].failures().empty()) continue;
          const std::string_view source = trial.sources[at];
          add_findings(trial.results[at], batch_.index(at), identity_of(kind, source), source, result.findings);
        }
      }
    }
    result.tally = engine.take_tally();
    return result;
  }

 private:
  struct Placed {
    Range range;
    std::unique_ptr<Space> space;
  };

  std::string fingerprint_;
  std::vector<Placed> spaces_;
  SourceBatch batch_;
};

// A space in which the indexes of cases that use syntax outside a dialect hold no case.
class SpaceInDialect final : public Space {
 public:
  SpaceInDialect(std::unique_ptr<Space> whole, Dialect dialect) : whole_(std::move(whole)), dialect_(dialect) {}

  [[nodiscard]] CaseKind kind() const override { return whole_->kind(); }
  [[nodiscard]] std::uint64_t size() const override { return whole_->size(); }
  void describe(std::uint64_t index, Case& subject) const override { whole_->describe(index, subject); }

  bool source_at(std::uint64_t index, std::string& source) const override {
    if (!whole_->source_at(index, source)) return false;
    const bool is_json = kind() == CaseKind::Document;
    const auto document = is_json ? read_json(source) : markdown::read(source);
    return !document || dialect_.covers(is_json ? features_of(*document) : features_of(source, *document));
  }

 private:
  std::unique_ptr<Space> whole_;
  Dialect dialect_;
};

using MakeSpaces = Result<Spaces> (*)(std::span<const Settings> files, const Bound& bound);

Result<std::unique_ptr<Workload>> make_space_part(const Part& part, const Job& job, MakeSpaces make_spaces) {
  const std::vector<Settings> files = TRY(parse_space_files(part));
  Spaces spaces = TRY(make_spaces(files, job.bound));
  if (job.dialect && !job.dialect_probed && job.dialect != Dialect::all()) {
    for (auto& space : spaces) space = std::make_unique<SpaceInDialect>(std::move(space), *job.dialect);
  }
  return make_part_of(std::move(spaces), job);
}

}  // namespace

Result<std::unique_ptr<Workload>> make_part_of(Spaces spaces, const Job& job, std::string fingerprint) {
  auto workload = std::make_unique<SpacePart>(job, std::move(fingerprint));
  for (auto& space : spaces) TRY(workload->add(std::move(space)));
  return workload;
}

Result<std::vector<Settings>> parse_space_files(const Part& part) {
  std::vector<Settings> files;
  for (const InputFile& file : part.files) {
    files.push_back(TRY(Settings::parse(file.content, file.name)));
    TRY(files.back().require_version(kJobVersion));
  }
  return files;
}

Result<std::vector<InputFile>> load_space_part(const Settings& settings, const std::filesystem::path& folder) {
  TRY(settings.allow_only({"kind", "spaces"}));
  return read_space_files(settings, folder);
}

Result<std::vector<InputFile>> read_space_files(const Settings& settings, const std::filesystem::path& folder) {
  const auto names = settings.has("spaces") ? TRY(settings.texts("spaces")) : std::vector{TRY(settings.text("kind"))};
  if (names.empty()) return settings.error("spaces", "spaces must name at least one space");
  std::vector<InputFile> files;
  for (const std::string& name : names) {
    const auto path = find_toml(name, folder, "jobs/spaces");
    if (!path) return settings.error("spaces", path.error().message);
    files.push_back({name, TRY(read_text_file(*path, kMaxJobInputBytes))});
  }
  return files;
}

Result<std::unique_ptr<Workload>> make_classic_part(const Settings& /*settings*/, const Part& part, const Job& job) {
  return make_space_part(part, job, make_classic_spaces);
}

Result<std::unique_ptr<Workload>> make_grammar_part(const Settings& /*settings*/, const Part& part, const Job& job) {
  return make_space_part(part, job, make_grammar_spaces);
}

}  // namespace markproof
