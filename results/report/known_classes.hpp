// The file in which searches remember the classes that they have found.
#pragma once

#include "results/report/report.hpp"

namespace markproof {

// Marks the classes that share an example with one that the file lists, and adds the others to it.
Result<> recall_and_remember(std::span<ClassReport> classes, const std::filesystem::path& file,
                             std::filesystem::perms most);

}  // namespace markproof
