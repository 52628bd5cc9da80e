// Limits that a process puts on itself.
#pragma once

#include <cstdint>

namespace markproof {

void forbid_core_dumps();

// The usual soft limit is 1,024, and a coordinator needs one for each worker.
void allow_many_descriptors();

// Lets this process take so much more memory, so that a runaway allocation ends it and not whichever one the kernel
// picks. What it already holds or has reserved, a job's files for one, does not count.
// It replaces an earlier limit of its own, and says whether it holds: a limit from outside may be lower.
bool limit_memory_growth(std::uint64_t mib);
void lift_memory_limit();

}  // namespace markproof
