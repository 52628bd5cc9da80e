#include "results/report/out_folder.hpp"

#include <array>
#include <fstream>

namespace markproof {

namespace {

// A report is told by words that every release has put near its start.
struct ReportFile {
  std::string_view name;
  std::string_view mark;
  bool may_be_empty = false;
};

constexpr std::array kReportFiles{
    ReportFile{"summary.json", R"({"complete": )"},
    ReportFile{"findings.jsonl", R"({"rule": )", true},
    ReportFile{"classes.jsonl", R"({"rank": )", true},
    ReportFile{"report.html", "<title>markproof"},
    ReportFile{"junit.xml", R"(<testsuites name="markproof)"},
    ReportFile{"coverage.lcov", "SF:", true},
    ReportFile{"ir-roundtrip.html", "<title>markproof"},
    ReportFile{"ir-coverage.json", "\"passed\": "},
    ReportFile{"ir-benchmarks.json", "\"passed\": "},
    ReportFile{"metrics.prom", "# HELP markproof_"},
};

enum class Owner : std::uint8_t { Nobody, Markproof, Other };

Owner owner_of(const std::filesystem::path& folder, const ReportFile& report) {
  const std::filesystem::path path = folder / report.name;
  std::error_code error;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) return Owner::Nobody;
  if (!std::filesystem::is_regular_file(path, error)) return Owner::Other;
  std::array<char, 512> start{};
  std::ifstream file(path, std::ios::binary);
  const std::string_view text(start.data(), file.read(start.data(), start.size()).gcount());
  return text.contains(report.mark) || (report.may_be_empty && file.is_open() && text.empty()) ? Owner::Markproof
                                                                                               : Owner::Other;
}

}  // namespace

Result<> check_out_folder(const std::filesystem::path& folder) {
  for (const ReportFile& report : kReportFiles) {
    if (owner_of(folder, report) != Owner::Other) continue;
    return fail("--out would replace {}, which is not a markproof report; move it, or name another folder",
                (folder / report.name).string());
  }
  return {};
}

Result<> remove_reports(const std::filesystem::path& folder) {
  for (const ReportFile& report : kReportFiles) {
    if (owner_of(folder, report) != Owner::Markproof) continue;
    if (std::error_code error; !std::filesystem::remove(folder / report.name, error) && error) {
      return fail("cannot remove {}: {}", (folder / report.name).string(), error.message());
    }
  }
  return {};
}

}  // namespace markproof
