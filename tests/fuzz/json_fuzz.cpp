// Any document that the JSON reader accepts survives JSON, and Markdown in both modes.
#include "support/fuzzing.hpp"
#include "support/markdown_oracle.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  auto document = read_json(fuzz_text(data, size));
  if (!document) return 0;
  const std::string json = write_json(*document);
  abort_on(first_difference(*document, read_json(json).value()));
  // Markdown has no spelling for NUL, so `convert` refuses such a document.
  if (json.contains("\\u0000")) return 0;
  markdown::settle(*document);
  abort_on(oracle::survives_writing(*document));
  abort_on(oracle::survives_writing(*document, Mode::Preserving));
  return 0;
}
