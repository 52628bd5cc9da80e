// Times one library call on one file, and prints its CPU seconds: `codec_bench stream FILE`.
#include <md4c.h>

#include <ctime>
#include <functional>
#include <memory>

#include "base/files.hpp"
#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/stream.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"

namespace {

using namespace markproof;

constexpr std::size_t kChunkBytes = 16;

// With `shown`, asks for each preview's blocks, as a renderer would.
void stream(std::string_view source, bool shown) {
  markdown::Slice preview;
  for (std::size_t end = kChunkBytes; end < source.size() + kChunkBytes; end += kChunkBytes) {
    preview = markdown::Slice::parse(source.substr(0, end), markdown::Strictness::Preview, &preview).value();
    if (shown) std::ignore = preview.blocks();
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

// The limit for reading: md4c builds no tree.
void read_with_md4c(std::string_view source) {
  const auto ignore = [](auto, void*, void*) { return 0; };
  const MD_PARSER parser{.flags = MD_DIALECT_GITHUB,
                         .enter_block = ignore,
                         .leave_block = ignore,
                         .enter_span = ignore,
                         .leave_span = ignore,
                         .text = [](MD_TEXTTYPE, const MD_CHAR*, MD_SIZE, void*) { return 0; }};
  md_parse(source.data(), static_cast<MD_SIZE>(source.size()), &parser, nullptr);
}

// Makes what the call needs, so that it is not timed.
std::function<void()> prepared(std::string_view call, std::string_view source) {
  if (call == "read") return [=] { markdown::read(source).value(); };
  if (call == "md4c") return [=] { read_with_md4c(source); };
  if (call == "stream" || call == "stream-unseen") return [=] { stream(source, call == "stream"); };
  if (call == "stream-fresh") return [=] { read_each_prefix(source); };
  if (call == "metrics") {
    // With a block more and many words changed, so that no short cut applies.
    const std::string edited = "<p>New</p>" + replace_all(source, "7</", "8</");
    return [=] { storage::measure(source, edited).value(); };
  }
  const auto document = std::make_shared<Node>(markdown::read(source).value());
  if (call == "write") return [=] { markdown::write(*document); };
  if (call == "write-json") return [=] { write_json(*document); };
  if (call == "read-json") return [json = write_json(*document)] { read_json(json).value(); };
  return nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string source = read_file(argv[2]).value();
  const auto call = prepared(argv[1], source);
  if (!call) return 2;
  const std::clock_t start = std::clock();
  call();
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
