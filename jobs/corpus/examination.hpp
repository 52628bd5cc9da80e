// One page or Markdown text, put to R1 to R4.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/confluence/confluence.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/corpus/gates.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"

namespace markproof::corpus {

inline constexpr CaseKind kPagePart = CaseKind::Page;
inline constexpr CaseKind kMarkdownPart = CaseKind::PageMarkdown;

// What the rules need of the built-in codec beyond the Codec interface. Tests plant faults here.
struct OwnCalls {
  decltype(&confluence::write) write_storage = confluence::write;
  decltype(&markdown::write) write_markdown = markdown::write;
  decltype(&confluence::to_storage) to_storage = confluence::to_storage;
};

struct Terms {
  Gates gates;
  std::uint64_t most_edits = 0;  // of one page under R4; 0 for all
  Equality equality;
  OwnCalls own;
};

struct Examined {
  std::vector<Explanation> failures;  // the first under each gate, without an index, identity or source
  std::optional<Node> document;       // as the built-in codec reads it; absent if it cannot
  confluence::Events events;
  std::optional<confluence::Metrics> metrics;  // of R3, normalising
  std::uint64_t edits = 0;
  std::uint64_t edits_tried = 0;
  std::uint64_t codec_calls = 0;
  std::uint64_t nanoseconds = 0;  // of R3: the median of three runs, if the benchmark gate is on

  void add_failure(Gate gate, std::string signature, std::string detail, std::string_view expected = "",
                   std::string_view actual = "", std::string_view markdown = "");
  [[nodiscard]] bool has_failed(Gate gate) const;
  // Adds the counts that every part has.
  void count(Tally& tally) const;
  // Moves the failures out, in the order of their rules.
  std::vector<Explanation> take_failures(std::uint64_t index, std::string_view identity, std::string_view source);
};

// Fails only on trouble with the codec as a whole.
Result<Examined> examine(CaseKind part, std::string_view source, const Terms& terms, Codec& codec);

// What the rules of one examination share.
class Examination {
 public:
  Examination(std::string_view text, const Terms& given, Codec& subject)
      : source(text), terms(given), codec(subject), builtin(is_builtin(subject.capabilities())) {}

  [[nodiscard]] bool wants(Gate gate) const { return terms.gates.has(gate) && !result.has_failed(gate); }

  Result<Outcome<std::string>> export_page(std::string_view storage);
  Result<Outcome<std::string>> push(std::string_view markdown, std::optional<std::string_view> base);

  // Whether the call gave a value. A refusal fails `gate`; any other fault is one of corpus-throws.
  template <typename T>
  bool gave(const Outcome<T>& outcome, Gate gate, std::string_view call) {
    if (!outcome) add_fault(outcome.error(), gate, call);
    return outcome.has_value();
  }

  // Whether the built-in codec could do a step. If not, `gate` fails.
  template <typename T>
  bool could(const Result<T>& step, Gate gate, std::string_view signature, std::string_view shown = "") {
    if (!step) add_error(step.error(), gate, signature, shown);
    return step.has_value();
  }

  std::string_view source;
  const Terms& terms;
  Codec& codec;
  bool builtin;
  Examined result;

 private:
  void add_fault(const Fault& fault, Gate gate, std::string_view call);
  void add_error(const Error& error, Gate gate, std::string_view signature, std::string_view shown);
};

// R1, R3 and R4, and R2 on its export.
Result<> examine_page(Examination& exam);
// R2, and R4 for a new page.
Result<> examine_markdown(Examination& exam);

// Gives the document, if the built-in codec can read it. If it cannot, `unreadable` fails.
Result<std::optional<Node>> check_r2(Examination& exam, std::string_view markdown, Gate unreadable);
// R4 on the page, which the codec exports as `exported`.
Result<> try_edits(Examination& exam, std::string_view exported);
// R4 with no base: the Markdown becomes a well-formed page that holds all that it says.
Result<> try_publishing(Examination& exam, std::string_view markdown);

// "at line 2, column 7: "b</p>" became "</p>""
std::string first_byte_difference(std::string_view expected, std::string_view actual);

}  // namespace markproof::corpus
