// One table of a job or space file, read strictly. Every error names the file and the line.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace markproof {

std::vector<std::string> split_at_commas(std::string_view text);

// The lists as the keys of a table, without its header.
std::string toml_of_lists(const std::map<std::string_view, std::vector<std::string>>& lists);

class Settings {
 public:
  // `name` is what errors call the text.
  static Result<Settings> parse(std::string_view toml, const std::string& name);

  // Fails on a missing `version`, and on a newer one than `known`.
  Result<> require_version(int known) const;
  // Fails on any other key, so that a misspelt one is not passed over.
  Result<> allow_only(std::span<const std::string_view> keys) const;
  Result<> allow_only(std::initializer_list<std::string_view> keys) const { return allow_only(std::span(keys)); }

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  // Each gives the fallback, or nothing, if the key is absent, and fails if its value is of another type.
  Result<std::string> text(std::string_view key, std::string_view fallback = "") const;
  Result<std::vector<std::string>> texts(std::string_view key) const;
  // A list of strings, or one string in which commas part them.
  Result<std::vector<std::string>> words(std::string_view key) const;
  Result<bool> flag(std::string_view key, bool fallback) const;
  Result<std::uint64_t> count(std::string_view key, std::uint64_t fallback, std::uint64_t least,
                              std::uint64_t most) const;
  Result<double> positive_number(std::string_view key, double fallback) const;
  Result<Settings> table(std::string_view key) const;
  // `[[key]]` tables, or the one table `[key]`.
  Result<std::vector<Settings>> tables(std::string_view key) const;

  // An error at the key's line, or at the table's if it has no such key.
  [[nodiscard]] std::unexpected<Error> error(std::string_view key, std::string_view message) const;
  [[nodiscard]] std::string toml() const;

 private:
  struct Table;
  explicit Settings(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  std::shared_ptr<const Table> table_;
};

}  // namespace markproof
