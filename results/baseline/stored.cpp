#include "results/baseline/stored.hpp"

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
  if (git.status != 0) return fail("git: {}", trim(git.console));
  return git.output;
}

Result<std::optional<Baseline>> read_committed(const std::string& file, const std::string& git_ref) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(fs::absolute(file, error), error);
  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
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

}  // namespace markproof
