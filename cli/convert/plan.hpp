// Where each document of a folder goes, and which page it is pushed onto.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/convert/one_file.hpp"

namespace markproof::cli {

struct Folders {
  std::string input;
  std::string out;
  std::optional<std::string> base;
  std::optional<std::string> ancestor;
};

struct PlannedRoute {
  Route route;
  std::string refusal;  // if not empty, why the document is not converted
};

Result<std::vector<PlannedRoute>> plan_routes(const Folders& folders, const ConvertOptions& options);

}  // namespace markproof::cli
