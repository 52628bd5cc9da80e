// The rules that save and reopen: round trip, serialize, line endings, meaning, and the same for generated documents.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/judge.hpp"

namespace markproof {

// `empty` is what the codec makes of no text at all, or null. It gives one verdict for each source.
Result<std::vector<Verdict>> judge_round_trips(Judge& judge, RuleSet rules, std::span<const std::string_view> sources,
                                               const CodecDocument* empty);

// Each source is document JSON.
Result<std::vector<Verdict>> judge_documents(Judge& judge, RuleSet rules, std::span<const std::string_view> sources);

}  // namespace markproof
