#include "jobs/parts/part_kinds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/parts/cases_part.hpp"
#include "jobs/parts/files_part.hpp"
#include "jobs/parts/space_part.hpp"
#include "jobs/parts/standard_part.hpp"
#include "jobs/parts/storage_parts.hpp"

namespace markproof {

const std::vector<PartKind>& part_kinds() {
  static const std::vector<PartKind> kinds{
      {"classic", load_space_part, make_classic_part, {"inline", "blocks"}},
      {"standard", load_space_part, make_standard_part, {"size"}},
      {"wide", load_space_part, make_grammar_part, {"size"}},
      {"documents", load_space_part, make_grammar_part, {"size"}},
      {"cases", load_cases_part, make_cases_part},
      {"files", load_files_part, make_files_part},
      {"corpus", corpus::load_corpus_part, corpus::make_corpus_part},
      {"storage", corpus::load_storage_part, corpus::make_storage_part, {"size"}},
      {"publish", corpus::load_storage_part, corpus::make_storage_part, {"size"}},
  };
  return kinds;
}

Result<const PartKind*> part_kind_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const PartKind& kind : part_kinds()) {
    if (kind.name == name) return &kind;
    names.push_back(kind.name);
  }
  return fail("a part's kind is one of {}, not '{}'", fmt::join(names, ", "), printable(name));
}

Result<std::filesystem::path> find_toml(const std::string& name, const std::filesystem::path& folder,
                                        const std::filesystem::path& shipped) {
  if (extension_of(name) == ".toml" || name.contains('/')) return folder / name;
  const std::filesystem::path home = shipped_path(shipped);
  std::vector<std::string> names;
  for (const std::filesystem::path& path : TRY(find_files(home, {".toml"}))) {
    if (path.parent_path() != home) continue;
    if (path.stem() == name) return path;
    names.push_back(path.stem());
  }
  return fail("'{}' is neither a .toml file nor one of {}", printable(name), fmt::join(names, ", "));
}

}  // namespace markproof
