// A codec that makes the same document of every text would pass every rule that compares documents.
#pragma once

#include "jobs/rules/engine/judge.hpp"

namespace markproof {

using Opener = std::function<Batch<DocumentPtr>(Judge& judge, std::span<const std::string_view> texts)>;

// Fails if `open`, which makes the call named, gives one document for ordinary texts that have different words. It asks
// once for each codec. Call it only once the codec has given some document: one that hangs would hang on these too.
Result<> require_discernment(Judge& judge, std::string_view call, const Opener& open);

}  // namespace markproof
