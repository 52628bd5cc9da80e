#include "results/baseline/baseline.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "results/run/json_line.hpp"

namespace markproof {

namespace {

// A value of the file, with the path to it. Reading it as what it is not throws an error that names that path.
struct Field {
  const nlohmann::json& value;
  std::string path;

  Field operator[](const std::string& key) const {
    if (!value.contains(key)) require(false, "an object with the key " + json_quote(key));
    return {value[key], fmt::format("{}.{}", path, key)};
  }

  // JSON Schema counts 1.0 as a whole number, and some programs write it so.
  [[nodiscard]] std::uint64_t count() const {
    const double number = value.is_number() ? value.get<double>() : -1;
    require(number >= 0 && number < 0x1p64 && number == std::floor(number), "a whole number");
    return value.get<std::uint64_t>();
  }

  [[nodiscard]] std::string text() const {
    require(value.is_string(), "a string");
    return value;
  }

  void for_each_item(const auto& visit) const {
    require(value.is_array(), "an array");
    for (std::size_t at = 0; at < value.size(); ++at) visit(Field{value[at], fmt::format("{}[{}]", path, at)});
  }

  void for_each_member(const auto& visit) const {
    require(value.is_object(), "an object");
    for (const auto& member : value.items()) visit(member.key(), (*this)[member.key()]);
  }

  void require(bool holds, std::string_view what) const {
    if (!holds) throw std::invalid_argument(fmt::format("{} must be {}", path, what));
  }
};

Pins read_pins(const Field& stored) {
  Pins pins{.cases = stored["cases"].count(), .refused = stored["refused"].count()};
  stored["rules"].for_each_item([&](const Field& rule) { pins.rules.insert(rule.text()); });
  stored["bound"].for_each_member(
      [&](const std::string& name, const Field& bound) { pins.bound[name] = bound.count(); });
  if (stored.value.contains("settings")) {
    stored["settings"].for_each_member(
        [&](const std::string& name, const Field& value) { pins.settings[name] = value.text(); });
  }
  return pins;
}

}  // namespace

std::vector<std::string> describe_moves(const Pins& from, const Pins& to) {
  std::vector<std::string> moves;
  const auto compare = [&](std::string_view name, std::uint64_t before, std::uint64_t after) {
    if (before != after) moves.push_back(fmt::format("{} {} -> {}", name, before, after));
  };
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> bounds;
  for (const auto& [name, value] : from.bound) bounds[name].first = value;
  for (const auto& [name, value] : to.bound) bounds[name].second = value;
  for (const auto& [name, values] : bounds) compare(name, values.first, values.second);
  for (const std::string& rule : from.rules) {
    if (!to.rules.contains(rule)) moves.push_back(rule + " no longer runs");
  }
  for (const std::string& rule : to.rules) {
    if (!from.rules.contains(rule) && !from.are_of_first_release()) moves.push_back(rule + " now runs");
  }
  for (const auto& [name, value] : from.settings) {
    const auto now = to.settings.find(name);
    if (now == to.settings.end() || now->second != value) {
      moves.push_back(fmt::format("{} {} -> {}", name, value, now == to.settings.end() ? "none" : now->second));
    }
  }
  compare("cases", from.cases, to.cases);
  compare("refused", from.refused, to.refused);
  return moves;
}

bool lists_identity(const BaselineEntries& entries, const std::string& identity) {
  const auto first = entries.lower_bound({identity, ""});
  return first != entries.end() && first->first.identity == identity;
}

bool Baseline::lists(const std::string& rule, const std::string& identity) const {
  const auto listed = findings.find(rule);
  return listed != findings.end() && lists_identity(listed->second, identity);
}

Result<Baseline> parse_baseline(std::string_view text) try {
  const auto json = nlohmann::json::parse(text);
  const Field root{json, "$"};
  if (const auto version = root["version"].count(); version != kBaselineVersion) {
    return fail("it is a baseline of version {}, and this markproof reads version {}", version, kBaselineVersion);
  }
  const auto signatures = root["signature_version"].count();
  if (signatures > kSignatureVersion) {
    return fail("its signatures are of version {}, and this markproof's of version {}", signatures, kSignatureVersion);
  }
  Baseline baseline{root["job"].text(), static_cast<int>(signatures), read_pins(root["pins"])};
  root["repins"].for_each_item([&](const Field& stored) {
    auto& repin = baseline.repins.emplace_back(stored["reason"].text());
    stored["moves"].for_each_item([&](const Field& move) { repin.moves.push_back(move.text()); });
  });
  if (json.contains("accepted")) {
    root["accepted"].for_each_item([&](const Field& stored) {
      baseline.accepted.push_back({stored["reason"].text(), stored["added"].count(), stored["removed"].count()});
    });
  }
  root["findings"].for_each_member([&](const std::string& rule, const Field& listed) {
    BaselineEntries& entries = baseline.findings[rule];
    listed.for_each_item([&](const Field& entry) {
      entries.emplace_hint(entries.end(), BaselineEntry{entry["identity"].text(), entry["signature"].text()},
                           entry.value.contains("loss") ? entry["loss"].count() : 0);
    });
  });
  return baseline;
} catch (const std::exception& error) {
  // The library's messages start with a code in brackets.
  const std::string_view message = error.what();
  return fail("it is not a baseline: {}", message.starts_with('[') ? message.substr(message.find("] ") + 2) : message);
}

std::string format_baseline(const Baseline& baseline) {
  const Pins& pins = baseline.pins;
  OrderedJson json{
      {"version", kBaselineVersion}, {"signature_version", baseline.signature_version}, {"job", baseline.job}};
  json["pins"] = {{"bound", pins.bound},
                  {"rules", pins.rules},
                  {"cases", pins.cases},
                  {"refused", pins.refused},
                  {"settings", pins.settings}};
  json["repins"] = OrderedJson::array();
  for (const auto& [reason, moves] : baseline.repins) json["repins"].push_back({{"reason", reason}, {"moves", moves}});
  for (const auto& [reason, added, removed] : baseline.accepted) {
    json["accepted"].push_back({{"reason", reason}, {"added", added}, {"removed", removed}});
  }
  OrderedJson& rules = json["findings"] = OrderedJson::object();
  for (const auto& [rule, entries] : baseline.findings) {
    OrderedJson& listed = rules[rule] = OrderedJson::array();
    for (const auto& [entry, loss] : entries) {
      listed.push_back({{"identity", entry.identity}, {"signature", entry.signature}});
      if (loss > 0) listed.back()["loss"] = loss;
    }
  }
  return json_lines(json, 3);
}

}  // namespace markproof
