#include "codec/coverage.hpp"

#include <algorithm>
#include <utility>

namespace markproof {

CodeSet::CodeSet(std::vector<CodeSpan> spans) {
  if (!std::ranges::is_sorted(spans)) std::ranges::sort(spans);
  for (const CodeSpan span : spans) {
    if (span.begin >= span.end) continue;
    if (!spans_.empty() && span.begin <= spans_.back().end) {
      spans_.back().end = std::max(spans_.back().end, span.end);
    } else {
      spans_.push_back(span);
    }
  }
}

void CodeSet::add(const CodeSet& other) {
  if (other.empty()) return;
  std::vector<CodeSpan> both;
  std::ranges::merge(spans_, other.spans_, std::back_inserter(both));
  *this = CodeSet(std::move(both));
}

CodeSet CodeSet::minus(const CodeSet& other) const {
  CodeSet left;
  for (CodeSpan rest : spans_) {
    auto cut = std::ranges::upper_bound(other.spans_, rest.begin, {}, &CodeSpan::end);
    for (; cut != other.spans_.end() && cut->begin < rest.end; ++cut) {
      if (cut->begin > rest.begin) left.spans_.push_back({rest.begin, cut->begin});
      rest.begin = cut->end;
    }
    if (rest.begin < rest.end) left.spans_.push_back(rest);
  }
  return left;
}

bool CodeSet::contains(std::uint64_t point) const {
  const auto span = std::ranges::upper_bound(spans_, point, {}, &CodeSpan::end);
  return span != spans_.end() && span->begin <= point;
}

std::uint64_t CodeSet::size() const {
  std::uint64_t points = 0;
  for (const CodeSpan span : spans_) points += span.end - span.begin;
  return points;
}

// The distances from each edge to the next, seven bits to a byte, lowest first.
std::string CodeSet::encode() const {
  std::string bytes;
  std::uint64_t last = 0;
  for (const CodeSpan span : spans_) {
    for (const std::uint64_t edge : {span.begin, span.end}) {
      std::uint64_t distance = edge - std::exchange(last, edge);
      for (; distance >= 0x80; distance >>= 7) bytes += static_cast<char>(distance | 0x80);
      bytes += static_cast<char>(distance);
    }
  }
  return bytes;
}

std::optional<CodeSet> CodeSet::decode(std::string_view bytes) {
  std::vector<std::uint64_t> edges;
  std::uint64_t edge = 0;
  int shift = 0;
  for (const unsigned char byte : bytes) {
    if (shift >= 64) return std::nullopt;
    edge += std::uint64_t{byte & 0x7FU} << shift;
    shift = byte >= 0x80 ? shift + 7 : 0;
    if (shift == 0) edges.push_back(edge);
  }
  if (shift != 0 || edges.size() % 2 != 0 || !std::ranges::is_sorted(edges)) return std::nullopt;
  std::vector<CodeSpan> spans;
  for (std::size_t at = 0; at < edges.size(); at += 2) spans.push_back({edges[at], edges[at + 1]});
  return CodeSet(std::move(spans));
}

Result<std::vector<CodeSet>> new_code_by_case(Coverage& coverage, const CodeSet& known, std::size_t cases,
                                              const std::function<Result<>(std::size_t, std::size_t)>& run,
                                              bool have_run) {
  const auto reached_by = [&](std::size_t begin, std::size_t end) -> Result<CodeSet> {
    TRY(run(begin, end));
    return coverage.take();
  };
  std::vector<CodeSet> found(cases);
  CodeSet credited = known;
  // `hoped` is the new code that these cases may hold. What their first half does not reach is left to the second.
  const auto narrow = [&](const auto& self, std::size_t begin, std::size_t end, const CodeSet& hoped) -> Result<> {
    if (hoped.empty() || begin == end) return {};
    if (end - begin == 1) {
      found[begin] = TRY(reached_by(begin, end)).minus(credited);
      credited.add(found[begin]);
      return {};
    }
    const std::size_t middle = begin + (end - begin) / 2;
    const CodeSet in_first = middle - begin == 1 ? hoped : TRY(reached_by(begin, middle)).common(hoped);
    TRY(self(self, begin, middle, in_first));
    return self(self, middle, end, hoped.minus(credited));
  };
  if (!have_run) TRY(coverage.take());
  const CodeSet in_all = TRY(have_run ? coverage.take() : reached_by(0, cases));
  TRY(narrow(narrow, 0, cases, in_all.minus(known)));
  return found;
}

}  // namespace markproof
