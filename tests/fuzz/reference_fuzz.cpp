// The reference readings take any text, as Markdown and as HTML, and leave nothing of their own in what they give.
#include <cstdlib>

#include "base/text.hpp"
#include "jobs/reference/comparison.hpp"
#include "jobs/reference/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  using namespace markproof::reference;
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (!check_utf8(text)) return 0;
  const Dialect dialect = size % 4 == 0 ? Dialect::all().without({Feature::Html}) : Dialect::all();
  compare_meaning(text, replace_all(text, "a", ""), dialect);
  compare_rendering(text, text, dialect, Choices::usual());
  const auto view = view_of_markdown(text, dialect);
  if (!view) return 0;
  lines_of(*view);
  letters_of(*view);
  if (html_of(*view).contains("zq") && !text.contains('&') && !ascii_lower(text).contains('z')) std::abort();
  return 0;
}
