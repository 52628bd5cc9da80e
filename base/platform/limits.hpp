// Limits that a process which runs a codec puts on itself.
#pragma once

#include <cstdint>

namespace markproof {

void forbid_core_dumps();

// Lets this process take so much more memory, so that a runaway allocation ends it and not whichever one the kernel
// picks. What it already holds or has reserved, a job's files for one, does not count.
void limit_memory_growth(std::uint64_t mib);

}  // namespace markproof
