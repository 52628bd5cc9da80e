#pragma once
#include <string_view>
#include <vector>
namespace markproof::corpus {
inline std::vector<std::string_view> switchable_gates() { return {}; }
}  // namespace markproof::corpus
