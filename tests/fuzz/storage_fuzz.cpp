// Any bytes, as a storage page: refused, or R1, R3 and R4 hold. The same bytes as Markdown: refused, or pushed as
// storage that reads back.
#include "base/text.hpp"
#include "confluence/rules.hpp"
#include "support/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  const std::string_view text = fuzz_text(data, size);
  if (const auto page = storage::Page::read(text)) {
    abort_on(confluence::testing::unedited_fault(text));
    // A few of its edits, which ones depending on the page.
    abort_on(confluence::testing::edited_fault(text, 1 + edits_of(*page).size() / 3, hash_text(text)));
  }
  if (confluence::to_storage(text, std::nullopt, Mode::Normalising)) abort_on(confluence::testing::pushed_fault(text));
  return 0;
}
