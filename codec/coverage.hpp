// Which parts of a codec's own source have run. Blame, search and `check --coverage` build on it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace markproof {

// A point is a place in a codec's source: a hash of its file's portable name in the high half, and in the low half an
// offset (JavaScript) or a line (Python). It is the same number in every process of one build.
struct CodeSpan {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;  // not included
  auto operator<=>(const CodeSpan&) const = default;
};

// A set of points. V8 merges neighbouring blocks that ran equally often, so its blocks cannot be numbered; but the text
// that they cover can be compared.
class CodeSet {
 public:
  CodeSet() = default;
  // The spans may overlap, and come in any order.
  explicit CodeSet(std::vector<CodeSpan> spans);

  void add(const CodeSet& other);
  [[nodiscard]] CodeSet minus(const CodeSet& other) const;
  [[nodiscard]] CodeSet common(const CodeSet& other) const { return minus(minus(other)); }
  [[nodiscard]] bool contains(std::uint64_t point) const;
  [[nodiscard]] bool empty() const { return spans_.empty(); }
  [[nodiscard]] std::uint64_t size() const;
  // In order, with gaps between them.
  [[nodiscard]] const std::vector<CodeSpan>& spans() const { return spans_; }
  bool operator==(const CodeSet&) const = default;

  // Bytes for a message or a store.
  [[nodiscard]] std::string encode() const;
  static std::optional<CodeSet> decode(std::string_view bytes);

 private:
  std::vector<CodeSpan> spans_;
};

// Where a point is in the source that people edit: through a source map, if there is one.
struct CodePlace {
  std::string file;  // relative to the current folder, if it is under it; empty if the point is not known
  std::uint32_t line = 0;
  std::string function;  // the innermost that has a name; empty at the top level
  auto operator<=>(const CodePlace&) const = default;
};

// What a run reached of one source file.
struct FileCoverage {
  struct Function {
    std::uint32_t line = 0;
    bool reached = false;
    std::string name;  // empty if it has none
  };
  std::string file;
  std::vector<Function> functions;             // but those inside one that was not reached
  std::map<std::uint32_t, bool> lines;         // whether each line that holds code was reached
  std::vector<std::uint32_t> missed_branches;  // the first line of each stretch of a reached function that did not run
};

class Coverage {
 public:
  virtual ~Coverage() = default;
  // What has run since the last take, or since the codec finished loading. It costs a few milliseconds in Node.
  virtual Result<CodeSet> take() = 0;
  // All that has run in this process, with what `outline` needs to know beside that. It also takes.
  virtual Result<CodeSet> total() = 0;
  // One place for each point.
  virtual Result<std::vector<CodePlace>> places(std::span<const std::uint64_t> points) = 0;
  // The short strings and the literal parts of the patterns in the codec's source, sorted.
  virtual Result<std::vector<std::string>> literals() = 0;
  // The codec's files, given the totals of all the processes of a run.
  virtual Result<std::vector<FileCoverage>> outline(const CodeSet& reached) = 0;
};

// For each of so many cases, the code that it reaches and that neither `known` nor an earlier case holds. `run` calls
// the codec on the cases from `begin` up to `end`, and remembers no result. If the caller has just run them all, with
// a take before that, `have_run` spares doing so again. It takes once if nothing is new, and otherwise halves the
// cases. Code counts only if it runs again in a case's second run, so what a process does once, to set up, does not.
Result<std::vector<CodeSet>> new_code_by_case(Coverage& coverage, const CodeSet& known, std::size_t cases,
                                              const std::function<Result<>(std::size_t begin, std::size_t end)>& run,
                                              bool have_run = false);

}  // namespace markproof
