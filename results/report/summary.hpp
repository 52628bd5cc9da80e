// The JSON of the summary and of findings. schema/summary.schema.json and finding.schema.json describe them.
#pragma once

#include "results/report/report.hpp"
#include "results/run/json_line.hpp"

namespace markproof {

inline constexpr int kSummaryVersion = 1;

OrderedJson summary_json(const Report& report);
OrderedJson finding_json(const Finding& finding);
// classes.jsonl, which schema/finding-class.schema.json describes.
std::string class_lines(const Report& report);

}  // namespace markproof
