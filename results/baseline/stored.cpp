#include "results/baseline/stored.hpp"

#include <ranges>

#include "base/files.hpp"
#include "base/platform/program.hpp"
#include "base/text.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

Result<std::string> run_git(const fs::path& folder, std::initializer_list<std::string> arguments) {
  Launch launch{.argv = {"git", "--literal-pathspecs", "-C", folder.string()}};
  launch.argv.insert(launch.argv.end(), arguments);
  const ProgramOutput git = TRY(run_program(launch, 300));
  // `grep` fails in silence if it finds nothing.
  if (git.status != 0 && (*arguments.begin() != "grep" || !git.console.empty()))
    return fail("git: {}", trim(git.console));
  return git.output;
}

// The file's full path, and the nearest folder above it that exists.
std::pair<fs::path, fs::path> locate(const std::string& file) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(fs::absolute(file, error), error);
  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  return {path, folder};
}

Result<std::optional<Baseline>> read_committed(const std::string& file, const std::string& git_ref) {
  const auto [path, folder] = locate(file);
  const std::string name = path.lexically_relative(folder).string();
  // Unlike `show`, this tells a ref that lacks the file from a ref that does not exist.
  if (TRY(run_git(folder, {"ls-tree", "--end-of-options", git_ref, name})).empty()) return std::nullopt;
  const std::string content = TRY(run_git(folder, {"cat-file", "blob", git_ref + ":./" + name}));
  return TRY(parse_baseline(content));
}

}  // namespace

Result<std::optional<Baseline>> read_baseline(const std::string& file) {
  if (std::error_code error; !fs::exists(file, error) && !error) return std::nullopt;
  auto baseline = parse_baseline(TRY(read_text_file(file)));
  if (!baseline) return fail("{}: {}", file, baseline.error().message);
  return *std::move(baseline);
}

Result<std::optional<Baseline>> read_baseline_at(const std::string& file, const std::string& git_ref) {
  auto baseline = read_committed(file, git_ref);
  if (!baseline) return fail("cannot read {} at --base={}: {}", file, git_ref, baseline.error().message);
  return baseline;
}

Result<std::map<std::string, Baseline>> read_all_baselines_at(const std::string& file, const std::string& git_ref) {
  const fs::path top = trim(TRY(run_git(locate(file).second, {"rev-parse", "--show-toplevel"})));
  const std::string tree(trim(TRY(run_git(top, {"rev-parse", "--verify", "--end-of-options", git_ref + "^{tree}"}))));
  const std::string names = TRY(run_git(top, {"grep", "-l", "-z", "-F", "\"signature_version\"", tree}));
  std::map<std::string, Baseline> all;
  for (const auto found : std::views::split(names, '\0')) {
    const std::string name(found.begin(), found.end());
    if (!name.starts_with(tree)) continue;
    const std::string content = TRY(run_git(top, {"cat-file", "blob", name}));
    if (auto baseline = parse_baseline(content)) all.emplace(name.substr(tree.size() + 1), *std::move(baseline));
  }
  return all;
}

}  // namespace markproof
