// R1, R3 and R4 on one page, for the tests and the fuzzer.
#pragma once

#include <string>
#include <string_view>

#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/storage/edits/edits.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"

namespace markproof::confluence::testing {

using storage::measure, storage::Metrics, storage::visible_text;

inline std::string reads_back_fault(std::string_view what, const Node& document, const std::string& storage) {
  const Result<Node> again = read(storage);
  if (again && *again == document) return {};
  return fmt::format("{}: {}\n  in {}", what, again ? first_difference(document, *again) : again.error().message,
                     storage);
}

// The first fault of a well-formed page that is not edited, or "".
inline std::string unedited_fault(std::string_view storage) {
  const Result<Node> page = read(storage);
  if (!page) return "refused: " + page.error().message;
  if (const std::string same = write(*page, Mode::Preserving); same != storage) return "R1 gives " + same;
  if (read_value(storage).value() != *page) return "the page reads differently without origins";
  const std::string exported = export_markdown(*page);
  const Result<std::string> pushed = to_storage(exported, storage, Mode::Preserving);
  if (pushed != storage)
    return fmt::format("R3 gives {}\n  of {}", pushed ? *pushed : pushed.error().message, exported);
  // The Markdown codec's own spelling of the tree is that of version 0.1.0.
  const Result<std::string> old = to_storage(markdown::write(*page), storage, Mode::Preserving);
  if (old != storage)
    return fmt::format("the old spelling gives {}\n  of {}", old ? *old : old.error().message, markdown::write(*page));
  for (const bool with_base : {true, false}) {
    const auto canonical = to_storage(exported, with_base ? std::optional(storage) : std::nullopt, Mode::Normalising);
    if (!canonical) return "refused: " + canonical.error().message;
    std::string fault = reads_back_fault(with_base ? "R3 normalising" : "without a base", *page, *canonical);
    if (!fault.empty()) return fault;
  }
  return {};
}

// Whether Markdown that storage can hold is written so that it reads back, by itself and over a base; "" if it is.
inline std::string pushed_fault(std::string_view source, std::string_view base = "<p local-id=\"1\">a</p>") {
  Result<Node> lowered = markdown::read(source);
  if (lowered) lowered = lower(*std::move(lowered));
  if (!lowered) return "refused: " + lowered.error().message;
  std::string fault = reads_back_fault("pushed", *lowered, write(*lowered, Mode::Normalising));
  if (!fault.empty()) return fault;
  return reads_back_fault("pushed over a base", *lowered,
                          write(reattach(*lowered, read(base).value()), Mode::Preserving));
}

// The first fault among every `stride`th edit of the page, from `first` on; or "".
inline std::string edited_fault(std::string_view storage, std::size_t stride = 1, std::size_t first = 0) {
  const storage::Page page = storage::Page::read(storage).value();
  const std::vector<storage::Edit> edits = storage::edits_of(page);
  const std::string unedited = to_markdown(storage).value();
  for (std::size_t at = first % stride; at < edits.size(); at += stride) {
    const std::string markdown = to_markdown(storage::edited(page, edits[at])).value();
    if (markdown == unedited) continue;
    const Result<std::string> result = to_storage(markdown, storage, Mode::Preserving);
    std::string fault = result ? judge_edit(page, edits[at], *result, Mode::Preserving) : result.error().message;
    if (fault.empty() && to_markdown(*result) != markdown) fault = "the result has another export";
    if (!fault.empty())
      return fmt::format("R4, {}: {}\n  of {}\n  gives {}", describe(edits[at]), fault, storage, result.value_or(""));
  }
  return {};
}

}  // namespace markproof::confluence::testing
