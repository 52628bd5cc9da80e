#include "jobs/baseline/baseline.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "codec/support/text.hpp"

namespace markproof {

namespace {

std::uint64_t count_at(const nlohmann::json& object, const std::string& key) {
  if (!object.at(key).is_number_unsigned()) throw std::invalid_argument(json_quote(key) + " must be a whole number");
  return object.at(key).get<std::uint64_t>();
}

Pins read_pins(const nlohmann::json& json) {
  Pins pins{.rules = json.at("rules"), .cases = count_at(json, "cases"), .refused = count_at(json, "refused")};
  for (const auto& bound : json.at("bound").items()) pins.bound[bound.key()] = count_at(json["bound"], bound.key());
  return pins;
}

// Brackets around lines, or `[]` around none.
std::string block(std::string_view brackets, const std::vector<std::string>& lines, std::string_view indent) {
  if (lines.empty()) return std::string(brackets);
  return fmt::format("{0}\n{1}  {2}\n{1}{3}", brackets[0], indent, fmt::join(lines, fmt::format(",\n{}  ", indent)),
                     brackets[1]);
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
    if (!from.rules.contains(rule)) moves.push_back(rule + " now runs");
  }
  compare("cases", from.cases, to.cases);
  compare("refused", from.refused, to.refused);
  return moves;
}

bool lists_identity(const BaselineEntries& entries, const std::string& identity) {
  const auto first = entries.lower_bound({identity, ""});
  return first != entries.end() && first->identity == identity;
}

Result<Baseline> parse_baseline(std::string_view text) try {
  const auto json = nlohmann::json::parse(text);
  if (const auto version = count_at(json, "version"); version != kBaselineVersion) {
    return fail("it is a baseline of version {}, and this markproof reads version {}", version, kBaselineVersion);
  }
  const auto signatures = count_at(json, "signature_version");
  if (signatures > kSignatureVersion) {
    return fail("its signatures are of version {}, and this markproof's of version {}", signatures, kSignatureVersion);
  }
  Baseline baseline{json.at("job"), static_cast<int>(signatures), read_pins(json.at("pins"))};
  for (const auto& repin : json.at("repins")) baseline.repins.push_back({repin.at("reason"), repin.at("moves")});
  for (const auto& [rule, listed] : json.at("findings").get_ref<const nlohmann::json::object_t&>()) {
    BaselineEntries& entries = baseline.findings[rule];
    for (const auto& entry : listed) entries.insert(entries.end(), {entry.at("identity"), entry.at("signature")});
  }
  return baseline;
} catch (const std::exception& error) {
  // The library's messages start with a code in brackets.
  const std::string_view message = error.what();
  return fail("it is not a baseline: {}", message.starts_with('[') ? message.substr(message.find("] ") + 2) : message);
}

std::string format_baseline(const Baseline& baseline) {
  const Pins& pins = baseline.pins;
  const std::vector pin_lines{"\"bound\": " + nlohmann::json(pins.bound).dump(),
                              "\"rules\": " + nlohmann::json(pins.rules).dump(),
                              fmt::format("\"cases\": {}", pins.cases), fmt::format("\"refused\": {}", pins.refused)};
  std::vector<std::string> repins;
  repins.reserve(baseline.repins.size());
  for (const auto& [reason, moves] : baseline.repins) {
    repins.push_back(fmt::format(R"({{"reason": {}, "moves": {}}})", json_quote(reason), nlohmann::json(moves).dump()));
  }
  std::vector<std::string> rules;
  for (const auto& [rule, entries] : baseline.findings) {
    std::vector<std::string> lines;
    for (const auto& [identity, signature] : entries) {
      lines.push_back(
          fmt::format(R"({{"identity": {}, "signature": {}}})", json_quote(identity), json_quote(signature)));
    }
    rules.push_back(json_quote(rule) + ": " + block("[]", lines, "    "));
  }
  const std::vector fields{fmt::format("\"version\": {}", kBaselineVersion),
                           fmt::format("\"signature_version\": {}", baseline.signature_version),
                           "\"job\": " + json_quote(baseline.job),
                           "\"pins\": " + block("{}", pin_lines, "  "),
                           "\"repins\": " + block("[]", repins, "  "),
                           "\"findings\": " + block("{}", rules, "  ")};
  return block("{}", fields, "") + '\n';
}

}  // namespace markproof
