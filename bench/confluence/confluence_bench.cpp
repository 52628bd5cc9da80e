// confluence_bench RUNS PATH...: the least CPU time, in milliseconds, of R3 with reattach over the pages.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "base/files.hpp"
#include "codec/confluence/confluence.hpp"

namespace markproof {
namespace {

Result<double> time_round_trips(const std::vector<std::string>& pages) {
  const std::clock_t start = std::clock();
  for (const std::string& page : pages) {
    const std::string exported = TRY(confluence::to_markdown(page));
    if (TRY(confluence::to_storage(exported, page, Mode::Preserving)) != page) return fail("a page did not come back");
  }
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

Result<double> run_bench(int argc, char** argv) {
  if (argc < 3) return fail("usage: confluence_bench RUNS PATH...");
  std::vector<std::string> pages;
  for (int at = 2; at < argc; ++at) {
    const auto paths = TRY(find_files(argv[at], {".xhtml"}));
    for (const auto& path : paths) pages.push_back(TRY(read_file(path)));
  }
  double least = TRY(time_round_trips(pages));
  for (long run = std::strtol(argv[1], nullptr, 10); run > 1; --run)
    least = std::min(least, TRY(time_round_trips(pages)));
  return least;
}

}  // namespace
}  // namespace markproof

int main(int argc, char** argv) {
  const auto milliseconds = markproof::run_bench(argc, argv);
  if (!milliseconds) std::fprintf(stderr, "%s\n", milliseconds.error().message.c_str());
  if (milliseconds) std::printf("%.2f\n", *milliseconds);
  return milliseconds ? 0 : 2;
}
