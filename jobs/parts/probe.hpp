// Finding out which features a codec reads.
#pragma once

#include "jobs/job.hpp"

namespace markproof {

// A codec does not read a feature if it refuses a sample of it, or cannot tell that sample from plain text. In doubt it
// reads the feature, and so is checked on it. Only the job's `equality` is used.
Result<Dialect> probe_dialect(Codec& codec, const Job& job);

// Whether the job names no dialect and has cases or rules that depend on one.
bool needs_probe(const Job& job);

}  // namespace markproof
