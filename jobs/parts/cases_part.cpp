#include "jobs/parts/cases_part.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "jobs/parts/space_part.hpp"

namespace markproof {

namespace {

class ListedSpace final : public Space {
 public:
  ListedSpace(CaseKind kind, std::shared_ptr<const std::vector<ChosenCase>> cases)
      : kind_(kind), cases_(std::move(cases)) {}

  [[nodiscard]] CaseKind kind() const override { return kind_; }
  [[nodiscard]] std::uint64_t size() const override { return cases_->size(); }

  bool source_at(std::uint64_t index, std::string& source) const override {
    source = (*cases_)[index].text;
    return true;
  }

  void describe(std::uint64_t index, Case& subject) const override { subject.form = (*cases_)[index].criterion; }

 private:
  CaseKind kind_;
  std::shared_ptr<const std::vector<ChosenCase>> cases_;
};

using CasesByKind = std::map<CaseKind, std::vector<ChosenCase>>;

// A file has a list under the name of each kind of case, and may have several such tables under `more`.
Result<CasesByKind> read_cases(const InputFile& file) {
  const Settings top = TRY(Settings::parse(file.content, file.name));
  TRY(top.require_version(kJobVersion));
  TRY(top.allow_only({"version", "round-trip", "stream", "document", "more"}));
  std::vector<Settings> tables = TRY(top.tables("more"));
  for (const Settings& table : tables) TRY(table.allow_only({"round-trip", "stream", "document"}));
  tables.insert(tables.begin(), top);
  CasesByKind all;
  for (const CaseKind kind : {CaseKind::RoundTrip, CaseKind::Stream, CaseKind::Document}) {
    std::set<std::string> seen;
    for (const Settings& table : tables) {
      for (std::string& text : TRY(table.texts(name_of(kind)))) {
        if (const auto read = kind == CaseKind::Document ? read_json(text) : Node(); !read) {
          return table.error(name_of(kind), read.error().message);
        }
        if (seen.insert(text).second) all[kind].push_back({std::move(text)});
      }
    }
  }
  return all;
}

}  // namespace

std::unique_ptr<Space> make_listed_space(CaseKind kind, std::shared_ptr<const std::vector<ChosenCase>> cases) {
  return std::make_unique<ListedSpace>(kind, std::move(cases));
}

Result<std::set<std::string>> sources_in_cases_file(const InputFile& file) {
  std::set<std::string> sources;
  for (auto& [kind, cases] : TRY(read_cases(file))) {
    if (kind == CaseKind::Document) continue;
    for (ChosenCase& each : cases) sources.insert(std::move(each.text));
  }
  return sources;
}

std::string cases_file_of(std::vector<std::string> sources) {
  return fmt::format("version = {}\n{}\n", kJobVersion,
                     toml_of_lists({{name_of(CaseKind::RoundTrip), std::move(sources)}}));
}

// The new cases go in a table at the end, so that the file's comments and layout stay.
Result<std::size_t> add_to_cases_file(const std::filesystem::path& path, std::span<const Case> cases,
                                      std::filesystem::perms most) {
  std::error_code error;
  const std::string before = std::filesystem::exists(path, error) ? TRY(read_text_file(path)) : "version = 1\n";
  CasesByKind known = TRY(read_cases({path, before}));
  std::map<std::string_view, std::vector<std::string>> added;
  std::size_t count = 0;
  for (const Case& each : cases) {
    std::vector<ChosenCase>& list = known[each.kind];
    if (std::ranges::count(list, each.source, &ChosenCase::text) > 0) continue;
    list.push_back({each.source});
    added[name_of(each.kind)].push_back(each.source);
    ++count;
  }
  TRY(write_file(path, count == 0 ? before : before + "\n[[more]]\n" + toml_of_lists(added) + "\n", most));
  return count;
}

Result<std::vector<InputFile>> load_cases_part(const Settings& settings, const std::filesystem::path& folder) {
  TRY(settings.allow_only({"kind", "path"}));
  const std::string name = TRY(settings.text("path"));
  if (name.empty()) return settings.error("path", "a cases part needs path = \"FILE.toml\"");
  return std::vector{InputFile{name, TRY(read_text_file(folder / name, kMaxJobInputBytes))}};
}

Result<std::unique_ptr<Workload>> make_cases_part(const Settings& /*settings*/, const Part& part, const Job& job) {
  Spaces spaces;
  for (const InputFile& file : part.files) {
    for (auto& [kind, cases] : TRY(read_cases(file))) {
      spaces.push_back(make_listed_space(kind, std::make_shared<std::vector<ChosenCase>>(std::move(cases))));
    }
  }
  return make_part_of(std::move(spaces), job);
}

}  // namespace markproof
