#pragma once

#include "base/platform/system.hpp"

namespace markproof::worker {
using markproof::usable_cores;
}
