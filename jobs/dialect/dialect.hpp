// A dialect: the syntax that a codec is held to, beyond the core of CommonMark. docs/jobs.md lists the features.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace markproof {

enum class Feature : std::uint8_t {
  Html,
  LoneCr,
  Tables,
  Tasks,
  Strikethrough,
  Autolinks,  // addresses without angle brackets
  Footnotes,
  Math,
  FrontMatter,
  Emoji,
  Directives,  // `:::name` containers
  Confluence,  // the built-in codec's macros and callouts
};

inline constexpr std::array<std::string_view, 12> kFeatureNames{
    "html",      "lone-cr", "tables",       "tasks", "strikethrough", "autolinks",
    "footnotes", "math",    "front-matter", "emoji", "directives",    "confluence"};
constexpr std::string_view name_of(Feature feature) { return kFeatureNames[static_cast<std::size_t>(feature)]; }
Result<Feature> feature_named(std::string_view name);

class Dialect {
 public:
  Dialect() = default;
  Dialect(std::initializer_list<Feature> features) {
    for (const Feature feature : features) set(feature, true);
  }
  static Dialect all();

  // Reads `commonmark`, `gfm` or `all`, then features to add, or with a leading `-` to leave out.
  static Result<Dialect> from_words(std::span<const std::string> words);
  // The fewest words that from_words reads as this dialect.
  [[nodiscard]] std::vector<std::string> words() const;
  // The names of the features that it has.
  [[nodiscard]] std::vector<std::string> names() const;

  [[nodiscard]] bool has(Feature feature) const { return features_[static_cast<std::size_t>(feature)]; }
  void set(Feature feature, bool on) { features_[static_cast<std::size_t>(feature)] = on; }
  [[nodiscard]] Dialect without(Dialect other) const;
  [[nodiscard]] bool covers(Dialect other) const { return other.without(*this).features_.none(); }
  bool operator==(const Dialect&) const = default;

 private:
  std::bitset<kFeatureNames.size()> features_;
};

}  // namespace markproof
