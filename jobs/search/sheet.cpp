#include "jobs/search/sheet.hpp"

#include <nlohmann/json.hpp>

namespace markproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, begin, end)

void to_json(nlohmann::json& edges, const CodeSet& code) {
  edges = nlohmann::json::array();
  for (const CodeSpan span : code.spans()) edges.insert(edges.end(), {span.begin, span.end});
}

void from_json(const nlohmann::json& edges, CodeSet& code) {
  std::vector<CodeSpan> spans;
  for (std::size_t at = 0; at < edges.size(); at += 2) spans.push_back({edges.at(at), edges.at(at + 1)});
  code = CodeSet(std::move(spans));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSheet, indexes, seeds, direct, streams, parents, tokens, known)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lesson, code, tokens)

namespace {

std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename T>
Result<T> parsed(std::string_view text) {
  try {
    return nlohmann::json::parse(text).get<T>();
  } catch (const nlohmann::json::exception& error) {
    return fail("a round of the search is damaged: {}", error.what());
  }
}

}  // namespace

std::string RoundSheet::encode() const { return dumped(*this); }
Result<RoundSheet> RoundSheet::decode(std::string_view text) { return parsed<RoundSheet>(text); }
std::string Lesson::encode() const { return dumped(*this); }
Result<Lesson> Lesson::decode(std::string_view text) { return parsed<Lesson>(text); }

}  // namespace markproof
