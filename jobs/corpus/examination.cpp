#include "jobs/corpus/examination.hpp"

#include <algorithm>

#include "base/clipped.hpp"
#include "base/text.hpp"

namespace markproof::corpus {

namespace {

constexpr std::size_t kDetailBytes = 1000;
constexpr std::size_t kExcerptBytes = 60;
// What an explanation keeps of two long texts before they differ, and in all.
constexpr std::size_t kLeadBytes = 4000;
constexpr std::size_t kShownBytes = 30'000;

// The start of the character that is `back` bytes before the texts first differ.
std::size_t parting_place(std::string_view expected, std::string_view actual, std::size_t back) {
  std::size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  at -= std::min(at, back);
  while (at > 0 && at < expected.size() && is_continuation(expected[at])) --at;
  return at;
}

std::string_view fault_words(Fault::Type type) {
  constexpr std::array<std::string_view, 4> kWords{"refused", "threw", "crashed", "timed out"};
  return kWords[static_cast<std::size_t>(type)];
}

}  // namespace

std::string first_byte_difference(std::string_view expected, std::string_view actual) {
  const std::size_t at = parting_place(expected, actual, 0);
  const Place place = place_of(expected, at);
  return fmt::format("at line {}, column {}: {} became {}", place.line, place.column,
                     json_quote(clipped(expected.substr(at), kExcerptBytes)),
                     json_quote(clipped(actual.substr(at), kExcerptBytes)));
}

void Examined::add_failure(Gate gate, std::string signature, std::string detail, std::string_view expected,
                           std::string_view actual, std::string_view markdown) {
  if (has_failed(gate)) return;
  const bool is_long = std::max(expected.size(), actual.size()) > kShownBytes;
  const std::size_t skipped = is_long ? parting_place(expected, actual, kLeadBytes) : 0;
  const std::string lead = skipped > 0 ? "..." : "";
  if (detail.size() > kDetailBytes) detail = clipped(detail, kDetailBytes);
  failures.push_back(
      {.finding = {.rule = std::string(name_of(gate)), .signature = std::move(signature), .detail = std::move(detail)},
       .serialized = clipped(markdown, kShownBytes),
       .expected = lead + clipped(expected.substr(skipped), kShownBytes),
       .actual = lead + clipped(actual.substr(skipped), kShownBytes)});
}

bool Examined::has_failed(Gate gate) const {
  return std::ranges::any_of(failures, [&](const Explanation& one) { return one.finding.rule == name_of(gate); });
}

void Examined::count(Tally& tally) const {
  ++tally["cases"];
  tally["codec_calls"] += codec_calls;
  tally["edits"] += edits;
  tally["edits_tried"] += edits_tried;
}

std::vector<Explanation> Examined::take_failures(std::uint64_t index, std::string_view identity,
                                                 std::string_view source) {
  std::ranges::sort(failures, {}, [](const Explanation& one) { return one.finding.rule; });
  for (Explanation& one : failures) {
    one.finding.index = index;
    one.finding.identity = identity;
    one.finding.source = source;
  }
  return std::move(failures);
}

Result<Outcome<std::string>> Examination::export_page(std::string_view storage) {
  ++result.codec_calls;
  return std::move(TRY(codec.transform(Call::StorageToMarkdown, std::span(&storage, 1))).at(0));
}

Result<Outcome<std::string>> Examination::push(std::string_view markdown, std::optional<std::string_view> base) {
  ++result.codec_calls;
  const StorageRequest request{markdown, base};
  return std::move(TRY(codec.push(Call::MarkdownToStorage, std::span(&request, 1))).at(0));
}

void Examination::add_fault(const Fault& fault, Gate gate, std::string_view call) {
  const std::string what = fmt::format("{} {}", call, fault_words(fault.type));
  result.add_failure(fault.type == Fault::Type::Refused ? gate : Gate::Throws, what, what + ": " + fault.message);
}

void Examination::add_error(const Error& error, Gate gate, std::string_view signature, std::string_view shown) {
  result.add_failure(gate, std::string(signature), fmt::format("{}: {}", signature, error.message),
                     shown.empty() ? "" : source, shown);
}

Result<Examined> examine(CaseKind part, std::string_view source, const Terms& terms, Codec& codec) {
  Examination exam(source, terms, codec);
  if (!exam.could(check_utf8(source), Gate::Read, "not UTF-8")) return std::move(exam.result);
  try {
    TRY(part == kPagePart ? examine_page(exam) : examine_markdown(exam));
  } catch (const std::exception& error) {
    exam.result.add_failure(Gate::Throws, "the built-in codec threw", error.what());
  }
  return std::move(exam.result);
}

}  // namespace markproof::corpus
