#include "jobs/dialect/dialect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"

namespace markproof {

namespace {

struct NamedDialect {
  std::string_view name;
  Dialect dialect;
};

std::array<NamedDialect, 3> named_dialects() {
  using enum Feature;
  return {{{"commonmark", {Html, LoneCr}},
           {"gfm", {Html, LoneCr, Tables, Tasks, Strikethrough, Autolinks, Footnotes}},
           {"all", Dialect::all()}}};
}

}  // namespace

Result<Feature> feature_named(std::string_view name) {
  const auto* found = std::ranges::find(kFeatureNames, name);
  if (found != kFeatureNames.end()) return static_cast<Feature>(found - kFeatureNames.begin());
  return fail("'{}' is no feature; they are {}", printable(name), fmt::join(kFeatureNames, ", "));
}

Dialect Dialect::all() {
  Dialect dialect;
  dialect.features_.set();
  return dialect;
}

Dialect Dialect::without(Dialect other) const {
  other.features_ = features_ & ~other.features_;
  return other;
}

Result<Dialect> Dialect::from_words(std::span<const std::string> words) {
  const auto named = named_dialects();
  const std::string first = words.empty() ? "" : ascii_lower(trim(words.front()));
  const auto* start = std::ranges::find(named, first, &NamedDialect::name);
  if (start == named.end()) return fail("a dialect starts with commonmark, gfm or all, not '{}'", printable(first));
  Dialect dialect = start->dialect;
  for (const std::string& word : words.subspan(1)) {
    std::string_view name = trim(word);
    const bool left_out = name.starts_with('-');
    if (left_out || name.starts_with('+')) name.remove_prefix(1);
    dialect.set(TRY(feature_named(ascii_lower(name))), !left_out);
  }
  return dialect;
}

std::vector<std::string> Dialect::words() const {
  std::vector<std::string> fewest;
  for (const auto& [name, start] : named_dialects()) {
    std::vector<std::string> spelled = without(start).names();
    spelled.emplace(spelled.begin(), name);
    for (const std::string& left_out : start.without(*this).names()) spelled.push_back("-" + left_out);
    if (fewest.empty() || spelled.size() < fewest.size()) fewest = std::move(spelled);
  }
  return fewest;
}

std::vector<std::string> Dialect::names() const {
  std::vector<std::string> had;
  for (std::size_t at = 0; at < features_.size(); ++at) {
    if (features_[at]) had.emplace_back(kFeatureNames[at]);
  }
  return had;
}

}  // namespace markproof
