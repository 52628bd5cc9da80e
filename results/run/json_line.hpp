// JSON as the outputs spell it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/text.hpp"

namespace markproof {

// Objects keep their members in the order in which they were added.
using OrderedJson = nlohmann::ordered_json;

// One line with no final newline, a space after each comma and colon, and no control character to upset a terminal.
std::string json_line(const OrderedJson& value);

// A file's text: a line for each value down to `depth`, with all that is deeper on that value's line.
std::string json_lines(const OrderedJson& value, std::size_t depth);

}  // namespace markproof
