// Comparing the JSON documents of any codec, whatever their shape.
#pragma once

#include <string>
#include <string_view>

#include "jobs/job.hpp"

namespace markproof {

struct Difference {
  std::string path;       // of the first value that differs: `children[0].text`
  std::string key;        // the last key in that path
  std::string expected;   // that value, shortened
  std::string actual;     // likewise
  std::string signature;  // the kind of difference, with no position and no text of the source
};

bool equal_as_declared(std::string_view expected, std::string_view actual, const Equality& equality);

// The first difference that the declared equality leaves.
Difference find_difference(std::string_view expected, std::string_view actual, const Equality& equality);

// Whether `part` is a subsequence of `whole`.
bool survives_in(std::string_view part, std::string_view whole);

// The start of a text, as a JSON string.
std::string excerpt(std::string_view text);

// Whether a node type is a plain name, and so fit for signatures and counts.
bool is_type_name(std::string_view name);

}  // namespace markproof
