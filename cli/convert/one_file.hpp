// One document's way through `convert`: what is read, what may be replaced, and what its user is told.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "cli/convert/documents.hpp"

namespace markproof::cli {

struct Route {
  Document input;
  std::optional<Document> base;
  std::optional<Document> ancestor;
  std::filesystem::path output = "-";
  std::optional<confluence::Site> site;  // for an export among others
};

enum class Arrival : std::uint8_t { Converted, Unchanged, Differs };

class FileConverter {
 public:
  // Of the options, it takes the formats, the mode and `force`.
  explicit FileConverter(ConvertOptions options) : options_(std::move(options)) {}

  // Adds lines for standard error to `messages`.
  Result<Arrival> convert_file(const Route& route, std::string& messages);

 private:
  // Finds the pages that a Markdown file links to among the files around it.
  confluence::Site site_around(const std::filesystem::path& markdown);
  Result<> check_replaceable(const Route& route, std::string_view source, std::string_view output);

  ConvertOptions options_;
  std::map<std::filesystem::path, std::optional<confluence::LinkedPage>> linked_;
};

}  // namespace markproof::cli
