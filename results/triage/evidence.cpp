#include "results/triage/evidence.hpp"

#include <algorithm>

#include "results/triage/json_forms.hpp"

namespace markproof {

void Evidence::add(const Evidence& shard) {
  for (auto [key, found] : shard.causes) {
    for (std::size_t& example : found) example += examples.size();
    causes[key] = std::move(found);
  }
  examples.insert(examples.end(), shard.examples.begin(), shard.examples.end());
  losses.insert(shard.losses.begin(), shard.losses.end());
  details.insert(shard.details.begin(), shard.details.end());
  if (calls.empty()) calls = shard.calls;
  for (const std::string& note : shard.notes) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

std::string encode_evidence(const Evidence& evidence) {
  return nlohmann::json(evidence).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<Evidence> decode_evidence(std::string_view encoded) try {
  auto evidence = nlohmann::json::parse(encoded).get<Evidence>();
  const auto is_example = [&](std::size_t example) { return example < evidence.examples.size(); };
  for (const auto& [key, found] : evidence.causes) {
    if (found.empty() || !std::ranges::all_of(found, is_example)) return fail("a finding lacks its example");
  }
  for (const Example& example : evidence.examples) {
    if (example.subject.kind > CaseKind::PageMarkdown || example.explanation.harm > Harm::Whitespace) {
      return fail("an example is of an unknown kind");
    }
  }
  std::erase_if(evidence.calls, [](Call call) { return static_cast<std::size_t>(call) >= kCalls.size(); });
  return evidence;
} catch (const nlohmann::json::exception& error) {
  return fail("its examples cannot be read: {}", error.what());
}

}  // namespace markproof
