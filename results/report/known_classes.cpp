#include "results/report/known_classes.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "results/run/json_line.hpp"

namespace markproof {

namespace {

constexpr int kKnownClassesVersion = 1;

// For each example's id, the name of its class.
using KnownExamples = std::map<std::string, std::string>;

Result<KnownExamples> read_known_examples(const std::filesystem::path& file) try {
  if (std::error_code error; !std::filesystem::exists(file, error) && !error) return KnownExamples();
  const auto stored = nlohmann::json::parse(TRY(read_text_file(file)));
  if (stored.at("version") != kKnownClassesVersion) {
    return fail("{} is of version {}, and this markproof reads version {}", file.string(), stored["version"].dump(),
                kKnownClassesVersion);
  }
  return stored.at("examples").get<KnownExamples>();
} catch (const nlohmann::json::exception& error) {
  return fail("{} is not a list of known classes: {}", file.string(), error.what());
}

}  // namespace

Result<> recall_and_remember(std::span<ClassReport> classes, const std::filesystem::path& file,
                             std::filesystem::perms most) {
  KnownExamples known = TRY(read_known_examples(file));
  const std::size_t before = known.size();
  for (ClassReport& one : classes) {
    const std::vector<std::string> ids = one.about.ids();
    one.found_before = std::ranges::any_of(ids, [&](const std::string& id) { return known.contains(id); });
    for (const std::string& id : ids) known.try_emplace(id, one.about.name);
  }
  if (known.size() == before) return {};
  const OrderedJson stored{{"version", kKnownClassesVersion}, {"examples", known}};
  return write_file(file, json_lines(stored, 2), most);
}

}  // namespace markproof
