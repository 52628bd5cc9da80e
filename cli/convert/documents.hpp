// The documents that `convert` reads: a file, the files of a folder, or the pages of a space export.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "codec/convert.hpp"

namespace markproof::cli {

struct Document {
  std::string name;            // for messages
  std::filesystem::path file;  // that holds it
  std::string key;             // its path within a folder or an export, without an extension; "" for a lone file
  std::string title;           // as a page
  std::function<Result<std::string>()> read;
};

Document document_in_file(const std::filesystem::path& file);

// Whether the path is a folder or, for storage, a space export.
bool holds_documents(const std::filesystem::path& path, Syntax syntax);
Result<std::vector<Document>> documents_in(const std::filesystem::path& path, Syntax syntax);

// Of the files that are written.
std::string_view extension_for(Syntax syntax);

}  // namespace markproof::cli
