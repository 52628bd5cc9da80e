// Finds the block of the base that each block of an edited document came from.
#pragma once

#include "codec/confluence/reattach/outline.hpp"

namespace markproof::confluence {

// Sets the `partner` of the blocks on both sides.
void pair_blocks(Outline& edited, Outline& base);

}  // namespace markproof::confluence
