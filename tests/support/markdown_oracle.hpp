// What must hold of the Markdown codec on any input. Each function returns "" or says what went wrong.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/reads_as.hpp"
#include "codec/markdown/stream.hpp"

namespace markproof::oracle {

// Only invalid UTF-8 and sources past a limit may be refused. The nearest limit is the depth, at two levels a marker.
inline bool is_fair_refusal(std::string_view source) {
  const auto markers = std::ranges::count_if(source, [](char c) { return !is_alnum(c) && !is_space(c); });
  return !check_utf8(source) || 2 * static_cast<std::size_t>(markers) >= kMaxDepth - 4;
}

inline std::string survives_writing(const Node& document, Mode mode = Mode::Normalising) {
  const std::string written = markdown::write(document, mode);
  const auto again = markdown::read(written);
  if (!again) return "written as " + json_quote(written) + ", which is refused: " + again.error().message;
  if (markdown::reads_as(written, document) != (*again == document))
    return "reads_as is wrong on " + json_quote(written);
  if (*again == document) return "";
  return "written as " + json_quote(written) + ": " + first_difference(document, *again);
}

// Continues one preview through every `step`-th prefix.
inline std::string streams(std::string_view source, std::size_t step) {
  markdown::Slice preview;
  for (std::size_t end = step; end < source.size() + step; end += step) {
    const std::string_view prefix = source.substr(0, end);
    const auto continued = markdown::Slice::parse(prefix, markdown::Strictness::Preview, &preview);
    const auto fresh = markdown::Slice::parse(prefix, markdown::Strictness::Preview);
    if (continued.has_value() != fresh.has_value()) return "only one parse refuses " + json_quote(prefix);
    if (!fresh) return is_fair_refusal(source) ? "" : "refused " + json_quote(prefix) + ": " + fresh.error().message;
    if (continued->document() != fresh->document() || continued->diagnostics() != fresh->diagnostics()) {
      return "streamed to " + json_quote(prefix) + ": " + first_difference(fresh->document(), continued->document());
    }
    if (const auto whole = markdown::read(prefix)) {
      const Node strict = markdown::Slice::parse(prefix, markdown::Strictness::Strict, &preview).value().document();
      if (strict != *whole) return "in segments, " + json_quote(prefix) + ": " + first_difference(*whole, strict);
    }
    preview = *continued;
  }
  // Once a paragraph has ended, nothing above it is open.
  const std::string settled = concat({source, "\n\nz\n\n"});
  const Node strict = markdown::read(settled).value();
  if (strict.children.empty() || strict.children.back() != markdown::read("z")->children[0]) return "";
  return first_difference(strict,
                          markdown::Slice::parse(settled, markdown::Strictness::Preview, &preview).value().document());
}

inline std::string holds_for_source(std::string_view source, std::size_t step) {
  const auto document = markdown::read(source, Mode::Preserving);
  if (!document) return is_fair_refusal(source) ? "" : "refused: " + document.error().message;
  if (auto problem = survives_writing(*document); !problem.empty()) return problem;
  if (markdown::write(*document, Mode::Preserving) != source) return "preserving mode changes the bytes";
  const auto from_json = read_json(write_json(*document, Mode::Preserving));
  if (!from_json) return "its JSON is refused: " + from_json.error().message;
  if (*from_json != *document) return "JSON changes it: " + first_difference(*document, *from_json);
  Node settled = *document;
  markdown::settle(settled);
  if (settled != *document) return "it is not settled: " + first_difference(*document, settled);
  for (const std::string_view ending : {"\r\n", "\r"}) {
    if (source.contains('\r')) break;
    if (markdown::read(replace_all(source, "\n", ending)).value() != *document) return "line endings matter";
  }
  return streams(source, step);
}

}  // namespace markproof::oracle
