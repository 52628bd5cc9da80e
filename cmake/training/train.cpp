// markproof_trainer SAMPLE: uses the Markdown codec as checks and conversions do, for the compiler to count branches.
// It checks nothing, so that a build with a fault in the codec still gets as far as the tests.
#include <array>
#include <random>

#include "codec/document/json.hpp"
#include "codec/markdown/builtin_codec.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/support/files.hpp"
#include "codec/support/text.hpp"

namespace markproof::markdown {
namespace {

void round_trip(Codec& codec, std::string_view source) {
  const auto opened = codec.parse({&source, 1})->front();
  if (!opened) return;
  const std::string saved = codec.serialize({&*opened, 1})->front().value_or("");
  const std::string crlf = replace_all(source, "\n", "\r\n");
  const auto others = codec.parse(std::array<std::string_view, 2>{saved, crlf});
  for (const auto& other : *others) std::ignore = other && (*opened)->equals(**other);
}

void stream(Codec& codec, std::string_view source, std::size_t chunk) {
  Outcome<Snapshot> last;
  for (std::size_t end = chunk; end < source.size() && last; end += chunk) {
    const SliceRequest request{.source = source.substr(0, end), .previous = &*last, .partial = true};
    last = codec.parse_slice({&request, 1})->front();
    std::ignore = last && last->document->equals(*last->document);
  }
}

// A few short cuts of the sample are like a source of a space: dense with markup, most of it unfinished.
std::string short_source(std::string_view sample, std::minstd_rand& random) {
  std::string source;
  for (int cuts = 0; cuts < 4;) {
    const std::size_t at = random() % sample.size();
    if (is_alpha(sample[at]) || (sample[at] == ' ' && random() % 4 != 0)) continue;
    source += sample.substr(at, 1 + random() % 6);
    ++cuts;
  }
  return source;
}

void train(std::string_view sample) {
  const auto codec = make_builtin_codec();
  std::minstd_rand random;
  for (int round = 0; round < 30'000; ++round) round_trip(*codec, short_source(sample, random));
  for (int round = 0; round < 500; ++round) stream(*codec, short_source(sample, random), 1);
  for (std::size_t chunk = 16; chunk < 36; ++chunk) stream(*codec, sample, chunk);
  for (int round = 0; round < 500; ++round) round_trip(*codec, sample);
  const Node document = read(sample, Mode::Preserving).value_or(Node());
  for (int round = 0; round < 200; ++round) {
    std::ignore = write(document, Mode::Preserving);
    std::ignore = read_json(write_json(document));
  }
}

}  // namespace
}  // namespace markproof::markdown

int main(int argc, char** argv) {
  const auto sample =
      argc == 2 ? markproof::read_text_file(argv[1]) : markproof::fail("usage: markproof_trainer SAMPLE");
  if (!sample) {
    fmt::print(stderr, "{}\n", sample.error().message);
    return 2;
  }
  markproof::markdown::train(*sample);
  return 0;
}
