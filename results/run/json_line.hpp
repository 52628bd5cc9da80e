// JSON as the outputs spell it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/text.hpp"

namespace markproof {

// Objects keep their members in the order in which they were added.
using OrderedJson = nlohmann::ordered_json;

// One line with no final newline, a space after each comma and colon, and no control character to upset a terminal.
inline std::string json_line(const OrderedJson& value) {
  const std::string lines = value.dump(0, ' ', false, OrderedJson::error_handler_t::replace);
  return printable(replace_all(replace_all(lines, ",\n", ", "), "\n", ""));
}

}  // namespace markproof
