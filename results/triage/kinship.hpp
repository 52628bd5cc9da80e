// Which examples have one cause.
//
// One fault often has many examples that cannot be shrunk into each other: a serializer that escapes nothing in a URL
// fails on `(`, on `)` and on `<`, in links and in images. Each example gives clues to its cause, and examples that
// share a clue are one class. It needs no codec, so the examples of several shards can be joined too.
#pragma once

#include <span>

#include "results/shrink/specimen.hpp"
#include "results/triage/evidence.hpp"

namespace markproof {

// Sets of indexes. `triggers` has each example's trigger.
std::vector<std::vector<std::size_t>> kin_among(std::span<const Example> examples,
                                                std::span<const shrink::Specimen> triggers);

}  // namespace markproof
