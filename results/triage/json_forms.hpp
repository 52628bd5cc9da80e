// Cases and explanations as JSON, for requests to helpers and for stored evidence. A member that is absent has its
// default, so that what an earlier markproof stored can be read.
#pragma once

#include <nlohmann/json.hpp>

#include "results/triage/evidence.hpp"

namespace markproof {

inline void to_json(nlohmann::json& json, const std::optional<Fault::Type>& fault) {
  json = fault ? nlohmann::json(*fault) : nullptr;
}
inline void from_json(const nlohmann::json& json, std::optional<Fault::Type>& fault) {
  if (!json.is_null()) fault = json.get<Fault::Type>();
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Case, kind, identity, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Finding, rule, signature, detail, fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Explanation, finding, serialized, expected, actual, cuts, harm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CodePlace, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Example, trigger, subject, explanation, rules, found_in, is_case,
                                                places)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Evidence, examples, causes, losses, details, refused, calls, notes)

}  // namespace markproof
