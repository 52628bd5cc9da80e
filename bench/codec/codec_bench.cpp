// Times one library call on one Markdown file, and prints its CPU seconds: `codec_bench stream FILE`.
#include <algorithm>
#include <ctime>
#include <functional>
#include <map>

#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/stream.hpp"
#include "codec/support/files.hpp"
#include "codec/support/text.hpp"

namespace {

using namespace markproof;

constexpr std::size_t kChunkBytes = 16;

// Asks for each preview's blocks, as a renderer would.
void stream(std::string_view source) {
  markdown::Slice preview;
  for (std::size_t end = kChunkBytes; end < source.size() + kChunkBytes; end += kChunkBytes) {
    preview = markdown::Slice::parse(source.substr(0, end), markdown::Strictness::Preview, &preview).value();
    std::ignore = preview.blocks();
  }
}

// A plain read, which keeps no checkpoint, is the quickest fresh parse.
void read_each_prefix(std::string_view source) {
  for (std::size_t end = kChunkBytes; end < source.size() + kChunkBytes; end += kChunkBytes) {
    std::size_t whole = end;
    while (whole < source.size() && is_continuation(source[whole])) --whole;
    markdown::read(source.substr(0, whole)).value();
  }
}

// The best of three, unless one run is long enough to trust.
double cpu_seconds(const std::function<void()>& call) {
  double best = 1e9;
  for (int run = 0; run < 3 && (run == 0 || best < 1); ++run) {
    const std::clock_t start = std::clock();
    call();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string source = read_file(argv[2]).value();
  const Node document = markdown::read(source).value();
  const std::string json = std::string_view(argv[1]) == "read-json" ? write_json(document) : "";
  const std::map<std::string, std::function<void()>> calls{
      {"read", [&] { markdown::read(source).value(); }},
      {"write", [&] { markdown::write(document); }},
      {"write-json", [&] { write_json(document); }},
      {"read-json", [&] { read_json(json).value(); }},
      {"stream", [&] { stream(source); }},
      {"stream-fresh", [&] { read_each_prefix(source); }},
  };
  fmt::print("{}\n", cpu_seconds(calls.at(argv[1])));
}
