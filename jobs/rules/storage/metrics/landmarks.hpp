// The nodes of a page as the metrics know them again in another: by what they are and hold, or where they are.
#pragma once

#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "jobs/rules/storage/page/elements.hpp"

namespace markproof::storage {

struct Landmark {
  std::uint64_t type = 0;
  std::uint64_t content = 0;  // of its type and its text, whitespace aside
  std::uint64_t place = 0;    // of its path from the root
  bool is_block = false;
  const XmlNode* element = nullptr;
};

// Every element, children first. Text among blocks counts as a paragraph whether or not it has <p> tags, and the one
// empty paragraph of a cell as none: Markdown cannot tell these apart, and Confluence shows them alike.
std::vector<Landmark> landmarks_of(const XmlNode& root);

inline std::uint64_t mix(std::uint64_t seed, std::uint64_t part) {
  return hash_text({reinterpret_cast<const char*>(&part), sizeof part}, seed);
}

}  // namespace markproof::storage
