// The first line of an export says which page it came from, in a comment that renderers and formatters pass over:
//
//   <!-- markproof:1 from=MZHVRSGTPWKXJZLQ pushed=GKTXPPSHVJWRLXNG page=Runbooks/Failover -->
//
// A page is known by its fingerprint, a hash of what its Markdown shows. So ids that Confluence adds on saving, and
// comments and column widths that others add, do not make it another page; a push keeps those anyway.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

inline constexpr std::string_view kRecordStart = "<!-- markproof:";

struct Record {
  std::uint64_t from = 0;             // the last version of the page that the Markdown is known to contain
  std::vector<std::uint64_t> pushed;  // what pushes have since made of it; any of them may have been uploaded
  std::string page;                   // as in Site
  std::string title;

  [[nodiscard]] bool knows(std::uint64_t version) const;
  // Notes that a push has made `result` of `base`.
  void note_push(std::uint64_t base, std::uint64_t result);
};

std::uint64_t fingerprint_of(const Node& page);

// Without a line ending.
std::string write_record(const Record& record);

struct FoundRecord {
  Record record;
  std::string_view text;  // in the source
};
// Fails on one that is damaged or of a later version, and on a second one.
Result<std::optional<FoundRecord>> find_record(std::string_view markdown);

}  // namespace markproof::confluence
