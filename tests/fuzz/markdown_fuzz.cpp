// Any source round-trips, keeps its bytes in preserving mode, ignores line endings and streams as it parses.
#include "support/fuzzing.hpp"
#include "support/markdown_oracle.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  abort_on(oracle::holds_for_source(fuzz_text(data, size), 1 + size / 4));
  return 0;
}
