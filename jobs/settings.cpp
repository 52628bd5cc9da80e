#include "jobs/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <sstream>

#include "base/text.hpp"

namespace markproof {

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(text, ',')) words.emplace_back(word.begin(), word.end());
  return words;
}

std::string toml_of_lists(const std::map<std::string_view, std::vector<std::string>>& lists) {
  toml::table table;
  for (const auto& [key, texts] : lists) {
    toml::array list;
    list.insert(list.end(), texts.begin(), texts.end());
    table.insert(key, std::move(list));
  }
  std::ostringstream text;
  text << toml::toml_formatter(table, toml::format_flags::indent_array_elements);
  return text.str();
}

struct Settings::Table {
  std::string file;
  std::shared_ptr<const toml::table> values;  // it keeps the whole file's tree alive

  [[nodiscard]] Settings nested(const toml::table& inner) const {
    return Settings(std::make_shared<Table>(file, std::shared_ptr<const toml::table>(values, &inner)));
  }
};

Result<Settings> Settings::parse(std::string_view toml, const std::string& name) {
  try {
    return Settings(std::make_shared<Table>(name, std::make_shared<toml::table>(toml::parse(toml))));
  } catch (const toml::parse_error& error) {
    return fail("{}:{}: {}", name, error.source().begin.line, printable(error.description()));
  }
}

std::unexpected<Error> Settings::error(std::string_view key, std::string_view message) const {
  const toml::node* node = table_->values->get(key);
  const auto line = (node != nullptr ? node->source() : table_->values->source()).begin.line;
  return fail("{}:{}: {}", table_->file, std::max(line, 1U), printable(message));
}

Result<> Settings::require_version(int known) const {
  if (!has("version")) return error("version", fmt::format("the file must start with `version = {}`", known));
  const std::uint64_t version = TRY(count("version", 0, 1, INT32_MAX));
  if (std::cmp_less_equal(version, known)) return {};
  return error("version", fmt::format("version {} is newer than this markproof, which reads {}", version, known));
}

Result<> Settings::allow_only(std::span<const std::string_view> allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(allowed, key) > 0) continue;
    return error(key, fmt::format("unknown key '{}'; the keys here are {}", key, fmt::join(allowed, ", ")));
  }
  return {};
}

bool Settings::has(std::string_view key) const { return table_->values->contains(key); }

std::vector<std::string> Settings::keys() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : *table_->values) names.emplace_back(key.str());
  return names;
}

Result<std::string> Settings::text(std::string_view key, std::string_view fallback) const {
  if (!has(key)) return std::string(fallback);
  if (const auto* value = table_->values->get_as<std::string>(key)) return value->get();
  return error(key, fmt::format("{} must be a string", key));
}

Result<std::vector<std::string>> Settings::texts(std::string_view key) const {
  std::vector<std::string> values;
  if (!has(key)) return values;
  const toml::array* array = table_->values->get_as<toml::array>(key);
  if (array == nullptr || !(array->empty() || array->is_homogeneous(toml::node_type::string))) {
    return error(key, fmt::format("{} must be a list of strings", key));
  }
  for (const toml::node& item : *array) values.push_back(item.as_string()->get());
  return values;
}

Result<std::vector<std::string>> Settings::words(std::string_view key) const {
  const auto* one = table_->values->get_as<std::string>(key);
  return one != nullptr ? split_at_commas(one->get()) : texts(key);
}

Result<bool> Settings::flag(std::string_view key, bool fallback) const {
  if (!has(key)) return fallback;
  if (const auto* value = table_->values->get_as<bool>(key)) return value->get();
  return error(key, fmt::format("{} must be true or false", key));
}

Result<std::uint64_t> Settings::count(std::string_view key, std::uint64_t fallback, std::uint64_t least,
                                      std::uint64_t most) const {
  if (!has(key)) return fallback;
  const auto* value = table_->values->get_as<std::int64_t>(key);
  if (value == nullptr || std::cmp_less(value->get(), least) || std::cmp_greater(value->get(), most)) {
    return error(key, fmt::format("{} must be a whole number from {} to {}", key, least, most));
  }
  return value->get();
}

Result<double> Settings::positive_number(std::string_view key, double fallback) const {
  if (!has(key)) return fallback;
  const double value = table_->values->get(key)->value_or(0.0);
  if (value > 0 && std::isfinite(value)) return value;
  return error(key, fmt::format("{} must be a number above 0", key));
}

Result<Settings> Settings::table(std::string_view key) const {
  if (!has(key)) return parse("", table_->file);
  if (const toml::table* inner = table_->values->get_as<toml::table>(key)) return table_->nested(*inner);
  return error(key, fmt::format("{0} must be a table, [{0}]", key));
}

Result<std::vector<Settings>> Settings::tables(std::string_view key) const {
  std::vector<Settings> inner;
  if (!has(key)) return inner;
  const toml::node& node = *table_->values->get(key);
  if (node.is_table()) return std::vector{table_->nested(*node.as_table())};
  if (!node.is_array_of_tables()) return error(key, fmt::format("{0} must be tables, [[{0}]]", key));
  for (const toml::node& item : *node.as_array()) inner.push_back(table_->nested(*item.as_table()));
  return inner;
}

std::string Settings::toml() const {
  // A table that the file wrote between braces would be written so again, which is no TOML file.
  toml::table table = *table_->values;
  table.is_inline(false);
  std::ostringstream text;
  text << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings);
  return text.str();
}

}  // namespace markproof
