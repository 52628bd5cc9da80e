// markproof corpus: R1 to R4 on folders of Confluence pages and Markdown files.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ranges>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/checking.hpp"
#include "jobs/corpus/fixtures.hpp"
#include "jobs/corpus/live.hpp"
#include "jobs/rules/registry.hpp"
#include "jobs/rules/storage/rules.hpp"
#include "results/corpus/outcome.hpp"

namespace markproof::cli {
namespace {

// The items of "a,b" and "c".
std::vector<std::string> comma_separated(const std::optional<std::string>& text) {
  std::vector<std::string> items;
  if (!text) return items;
  for (const auto item : std::views::split(*text, ',')) items.emplace_back(trim({item.begin(), item.end()}));
  if (items.empty()) items.emplace_back();
  return items;
}

Result<std::string> required_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || trim(value).empty()) return fail("--live needs {} in the environment", name);
  return std::string(trim(value));
}

class CorpusCommand final : public CheckingCommand {
 public:
  std::vector<Flag> flags() override {
    std::vector<Flag> shared = job_flags();
    std::erase_if(shared, [](const Flag& flag) {
      constexpr std::array kKept{"--case", "--deadline", "--memory", "--list", "--shard", "--failures-first"};
      return std::ranges::count(kKept, flag.name) == 0;
    });
    return join(
        {{{"folders", &folders_, "Folders, pages, Markdown files or space exports (default: markproof's own corpus)",
           "DIR"},
          {"--job", &job_.job, "A job file with a corpus part, for ceilings, rules and a baseline", "FILE"},
          {"--quick", &quick_, "Check R2 only"},
          {"--only", &only_, "Check only these rules, such as R1,R3 or r3-preserving", "RULES"},
          {"--all-edits", &all_edits_, "Try every edit of R4 on every page, however long"},
          {"--coverage", &coverage_, "Require a fixture for every node kind, fallback path and construct"},
          {"--bench", &bench_, "Time R3, and hold it to the job's ceilings"},
          {"--live", &live_, "First refresh DIR from Confluence Cloud"},
          {"--site", &site_, "For --live: the site, such as https://example.atlassian.net", "URL"},
          {"--gateway", &gateway_, "For --live: where a scoped token goes (default: Atlassian's API gateway)", "URL"},
          {"--space", &space_, "For --live: every page of this space", "KEY"},
          {"--pages", &pages_, "For --live: these pages", "ID,ID"}},
         shared,
         run_flags()});
  }

  Result<Verdict> run() override {
    if (quick_ && only_) return fail("give --quick or --only, not both");
    if (!live_ && (site_ || gateway_ || space_ || pages_))
      return fail("--site, --gateway, --space and --pages go with --live");
    job_.job = job_.job.value_or("corpus");
    if (live_) TRY(refresh_folder());
    return check_job();
  }

 private:
  [[nodiscard]] Result<> refresh_folder() const {
    if (folders_.size() != 1 || folders_[0].empty()) return fail("--live needs one DIR, the folder to refresh");
    if (!site_) return fail("--live needs --site");
    if (space_.has_value() == pages_.has_value() || space_ == "") return fail("--live needs either --space or --pages");
    const corpus::LiveSource source{*site_,
                                    TRY(required_variable("CONFLUENCE_EMAIL")),
                                    TRY(required_variable("CONFLUENCE_API_TOKEN")),
                                    space_.value_or(""),
                                    comma_separated(pages_),
                                    gateway_};
    // Workers and a codec's process have no use for it.
    unsetenv("CONFLUENCE_API_TOKEN");
    const corpus::Refreshed done = TRY(corpus::refresh(source, folders_[0]));
    std::fprintf(stderr, "markproof: fetched %s, %s new or changed\n", counted(done.pages, "page").c_str(),
                 with_commas(done.changed).c_str());
    if (done.left_over > 0) {
      std::fprintf(stderr, "markproof: the folder also holds %s that the space no longer has; none was deleted\n",
                   counted(done.left_over, "page").c_str());
    }
    return {};
  }

  [[nodiscard]] Result<> choose_rules(Job& job) const {
    const std::vector<std::string> chosen = comma_separated(quick_ ? "r2" : only_);
    Rules rules = all_rules();
    std::erase_if(rules, [](const Rule* rule) {
      return !rule->cases.has(CaseKind::Page) || rule->by_default == Default::Always;
    });
    for (const Rule* rule : rules) {
      if (!chosen.empty()) job.rules[std::string(rule->name)] = false;
    }
    for (const std::string& word : chosen) {
      const std::string name = ascii_lower(word);
      bool known = false;
      for (const Rule* rule : rules) {
        if (rule->name != name && !(name.size() == 2 && rule->name.starts_with(name + "-"))) continue;
        known = job.rules[std::string(rule->name)] = true;
      }
      if (!known) return fail("--only: expected R1, R2, R3, R4 or a rule's name, but got {}", json_quote(word));
    }
    if (coverage_) job.rules[std::string(kCorpusCoverage.name)] = true;
    if (bench_) job.rules[std::string(kCorpusBenchmark.name)] = true;
    return {};
  }

  [[nodiscard]] Result<Job> load() const override {
    Job job = TRY(job_.load());
    const auto part = std::ranges::find(job.parts, corpus::kCorpusKind, &Part::kind);
    if (part == job.parts.end()) return fail("the job {} has no part of kind \"corpus\"", *job_.job);
    auto settings = TRY(corpus::CorpusSettings::of(*part));
    if (all_edits_) settings.edits = 0;
    if (!folders_.empty()) {
      settings.paths = folders_;
      const bool is_export = folders_.size() == 1 && corpus::is_space_export(folders_[0]);
      settings.space =
          space_.value_or(is_export ? printable(std::filesystem::path(folders_[0]).filename().native()) : "");
      part->files = TRY(corpus::gather_fixtures(settings, ""));
    }
    part->settings = settings.toml();
    TRY(choose_rules(job));
    // The job's own baseline is of its own files and rules. One that --baseline names is of these.
    if (!folders_.empty() || quick_ || only_) job.baseline.clear();
    return job;
  }

  [[nodiscard]] std::vector<std::string> words() const override {
    std::vector<std::string> all = job_.words();
    all.front().insert(0, corpus::kJobFlag);
    all.insert(all.end(), folders_.begin(), folders_.end());
    if (only_) all.push_back("--only=" + *only_);
    for (const auto& [given, flag] :
         {std::pair(quick_, "--quick"), {all_edits_, "--all-edits"}, {coverage_, "--coverage"}, {bench_, "--bench"}}) {
      if (given) all.emplace_back(flag);
    }
    return all;
  }

  std::vector<std::string> folders_;
  bool quick_ = false;
  std::optional<std::string> only_;
  bool all_edits_ = false;
  bool coverage_ = false;
  bool bench_ = false;
  bool live_ = false;
  std::optional<std::string> site_;
  std::optional<std::string> gateway_;
  std::optional<std::string> space_;
  std::optional<std::string> pages_;
};

const Register<CorpusCommand> kCorpus("corpus",
                                      "Check that Confluence pages and Markdown files lose nothing on the way",
                                      "markproof corpus my-export --out=run");

}  // namespace
}  // namespace markproof::cli
