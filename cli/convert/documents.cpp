#include "cli/convert/documents.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/corpus/space_export.hpp"

namespace markproof::cli {

namespace fs = std::filesystem;

namespace {

Result<std::vector<fs::path>> files_in(const fs::path& folder, Syntax syntax) {
  if (syntax == Syntax::Markdown) return find_files(folder, {".md", ".markdown"});
  return syntax == Syntax::Storage ? find_files(folder, {".xhtml", ".xml"}) : find_files(folder, {".json"});
}

Result<std::vector<Document>> pages_of_export(const fs::path& path) {
  const auto space = std::make_shared<corpus::SpaceExport>(TRY(corpus::SpaceExport::open(path)));
  std::fprintf(stderr, "%s\n", printable(space->account()).c_str());
  std::vector<Document> documents;
  for (const corpus::SpacePage& page : space->pages()) {
    documents.push_back({(path / page.path).string(), path, page.path.string(), page.title,
                         [space, at = documents.size()] { return space->read(at); }});
  }
  return documents;
}

}  // namespace

Document document_in_file(const fs::path& file) {
  return {file == "-" ? "standard input" : file.string(), file, "", file.stem().string(),
          [file] { return read_file(file); }};
}

bool holds_documents(const fs::path& path, Syntax syntax) {
  std::error_code error;
  return fs::is_directory(path, error) || (syntax == Syntax::Storage && corpus::is_space_export(path));
}

Result<std::vector<Document>> documents_in(const fs::path& path, Syntax syntax) {
  if (syntax == Syntax::Storage && corpus::is_space_export(path)) return pages_of_export(path);
  std::vector<Document> documents;
  for (const fs::path& file : TRY(files_in(path, syntax))) {
    if (syntax == Syntax::Storage && corpus::is_space_export(file)) {
      std::ranges::move(TRY(pages_of_export(file)), std::back_inserter(documents));
      continue;
    }
    documents.push_back(document_in_file(file));
    documents.back().key = file.lexically_relative(path).replace_extension().string();
  }
  return documents;
}

std::string_view extension_for(Syntax syntax) {
  return syntax == Syntax::Markdown ? ".md" : syntax == Syntax::Storage ? ".xhtml" : ".json";
}

}  // namespace markproof::cli
