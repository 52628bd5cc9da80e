#include "results/triage/harm.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "jobs/reference/change.hpp"

namespace markproof {

namespace {

bool has_any_of(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(words, [&](std::string_view word) { return lower.contains(word); });
}

// What matters of a document in a model that markproof does not know. Codecs agree on little but `type`.
class Gist {
 public:
  explicit Gist(const nlohmann::json& document) { add(document); }

  std::string text;                    // all strings but types, without whitespace
  std::vector<std::string> structure;  // each node that shows something, and each setting, with its place in `text`
  std::set<std::string> types;         // of those nodes, other than paragraphs

 private:
  void add(const nlohmann::json& value) {
    if (value.is_string())
      std::ranges::remove_copy_if(value.get_ref<const std::string&>(), std::back_inserter(text), is_space);
    if (value.is_object()) return add_node(value);
    if (!value.is_array()) return;
    for (const nlohmann::json& item : value) add(item);
  }

  void add_node(const nlohmann::json& node) {
    const std::size_t start = text.size();
    const std::size_t inner = structure.size();
    std::string type;
    std::vector<std::string> settings;
    for (const auto& [key, value] : node.items()) {
      if ((key == "type" || key == "t") && value.is_string()) {
        type = value;
      } else if (key == "marks" && value.is_array()) {
        for (const nlohmann::json& mark : value) add_mark(mark);
      } else if (has_any_of(key, {"spread", "tight", "loose"})) {
        continue;
      } else if (value.is_boolean() || value.is_number()) {
        settings.push_back(key + '=' + value.dump());
      } else {
        add(value);
      }
    }
    const bool shows = text.size() > start || structure.size() > inner || type.empty() ||
                       (has_any_of(type, {"break", "rule", "image"}) && !has_any_of(type, {"soft"}));
    if (!shows) return;
    std::ranges::move(settings, std::back_inserter(structure));
    if (type.empty() || type == "text") return;
    structure.push_back(fmt::format("{} {} {}", type, start, text.size()));
    if (!has_any_of(type, {"para"})) types.insert(type);
  }

  void add_mark(const nlohmann::json& mark) {
    structure.push_back(fmt::format("{} {}", mark.dump(), text.size()));
    types.insert(mark.dump());
  }
};

Harm harm_between(const Gist& before, const Gist& after) {
  const bool only_lost = before.types != after.types && std::ranges::includes(before.types, after.types);
  if (before.text != after.text || only_lost) return Harm::Content;
  return before.structure == after.structure ? Harm::Whitespace : Harm::Structure;
}

}  // namespace

std::string_view name_of(Harm harm) {
  constexpr std::array<std::string_view, 4> kNames{"crash", "content", "structure", "whitespace"};
  return kNames[static_cast<std::size_t>(harm)];
}

std::optional<std::string> html_in(std::string_view side) {
  if (!side.starts_with('"')) return std::nullopt;
  const auto value = nlohmann::json::parse(side, nullptr, false);
  const std::string text = value.is_string() ? value : "?";
  return trim(text).empty() || trim(text).starts_with('<') ? std::optional(text) : std::nullopt;
}

Harm harm_done(const Explanation& failure) {
  if (failure.finding.fault) return Harm::Crash;
  if (failure.harm != Harm::Structure) return failure.harm;
  if (const auto before = html_in(failure.expected), after = html_in(failure.actual); before && after) {
    const auto was = reference::view_of_html(*before);
    const auto is = reference::view_of_html(*after);
    if (!was || !is) return failure.harm;
    const Harm harm = reference::harm_of(*was, *is).value_or(Harm::Whitespace);
    const bool of_empty_blocks = text_of(*was).empty() && text_of(*is).empty() && !before->contains("<hr");
    return harm == Harm::Structure && of_empty_blocks ? Harm::Whitespace : harm;
  }
  const auto before = nlohmann::json::parse(failure.expected, nullptr, false);
  const auto after = nlohmann::json::parse(failure.actual, nullptr, false);
  return before.is_discarded() || after.is_discarded() ? failure.harm : harm_between(Gist(before), Gist(after));
}

std::uint64_t bytes_that_differ(const Explanation& failure) {
  std::unordered_map<std::string_view, std::int64_t> surplus;
  for (const auto& [side, sign] : {std::pair<std::string_view, int>{failure.expected, 1}, {failure.actual, -1}}) {
    for (std::size_t at = 0, end = 0; at < side.size(); at = end) {
      for (end = at + 1; end < side.size() && is_alnum(side[at]) && is_alnum(side[end]);) ++end;
      surplus[side.substr(at, end - at)] += sign;
    }
  }
  std::uint64_t bytes = 0;
  for (const auto& [word, count] : surplus) bytes += word.size() * static_cast<std::uint64_t>(std::abs(count));
  return bytes;
}

}  // namespace markproof
