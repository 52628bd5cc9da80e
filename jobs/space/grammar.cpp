// Reading a grammar, and writing the text that a number stands for.
#include "jobs/space/grammar.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"

namespace markproof {

namespace {

constexpr std::uint64_t kMaxFormCost = 64;

std::size_t name_length(std::string_view text) {
  if (text.empty() || !is_alpha(text.front())) return 0;
  return std::ranges::find_if_not(text, [](char c) { return is_alnum(c) || c == '-' || c == '_'; }) - text.begin();
}

// `{name}`, `{name+}` or `{name*}`, each with an optional `|indent` before the closing brace.
struct HoleSpelling {
  std::string_view name;
  char repeat = 0;
  std::string_view indent;
  std::size_t length = 0;
};

// Any other brace is text.
std::optional<HoleSpelling> hole_at(std::string_view text) {
  const std::size_t close = text.find('}');
  if (!text.starts_with('{') || close == std::string_view::npos) return std::nullopt;
  std::string_view inside = text.substr(1, close - 1);
  HoleSpelling hole{.name = inside.substr(0, name_length(inside)), .length = close + 1};
  inside.remove_prefix(hole.name.size());
  if (inside.starts_with('+') || inside.starts_with('*')) {
    hole.repeat = inside.front();
    inside.remove_prefix(1);
  }
  if (hole.name.empty() || !(inside.empty() || inside.starts_with('|'))) return std::nullopt;
  hole.indent = inside.substr(inside.empty() ? 0 : 1);
  return hole;
}

}  // namespace

class GrammarReader {
 public:
  Result<Grammar> read(std::span<const Settings> files) && {
    std::vector<Settings> tables;
    for (const Settings& file : files) tables.push_back(TRY(file.table("rules")));
    for (const Settings& table : tables) {
      for (const std::string& name : table.keys()) {
        if (name.empty() || name_length(name) != name.size()) {
          return table.error(name, "a rule's name is a letter, then letters, digits, - and _");
        }
        declare(name);
      }
    }
    for (const Settings& table : tables) {
      for (const std::string& name : table.keys()) {
        for (const Settings& group : TRY(table.tables(name))) TRY(read_group(declare(name), group));
      }
    }
    return std::move(grammar_);
  }

 private:
  std::size_t declare(const std::string& name) {
    const auto [entry, added] = grammar_.ids_.try_emplace(name, grammar_.rules_.size());
    if (added) grammar_.rules_.push_back({.name = name});
    return entry->second;
  }

  Result<> read_group(std::size_t id, const Settings& group) {
    TRY(group.allow_only({"cost", "forms", "name", "feature", "needs"}));
    Dialect features;
    if (group.has("feature")) {
      const auto feature = feature_named(TRY(group.text("feature")));
      if (!feature) return group.error("feature", feature.error().message);
      features.set(*feature, true);
    }
    const auto cost = static_cast<std::uint32_t>(TRY(group.count("cost", 0, 0, kMaxFormCost)));
    for (const std::string& spelling : TRY(group.texts("forms"))) {
      auto form = read_form(spelling, cost);
      if (!form) return group.error("forms", fmt::format("in {}: {}", json_quote(spelling), form.error().message));
      form->name = TRY(group.text("name", spelling));
      form->features = features;
      form->needs = TRY(group.text("needs"));
      grammar_.rules_[id].forms.push_back(*std::move(form));
    }
    return {};
  }

  Result<Grammar::Form> read_form(std::string_view text, std::uint32_t cost) {
    Grammar::Form form{.spelling = std::string(text), .cost = cost};
    while (!text.empty()) {
      const auto hole = hole_at(text);
      if (!hole) {
        (form.holes.empty() ? form.before : form.holes.back().after) += text.front();

        text.remove_prefix(1);
        continue;
      }
      const std::size_t* named = grammar_.find(hole->name);
      if (named == nullptr) return fail("there is no rule '{}'", hole->name);
      if (hole->indent.contains('\n')) return fail("an indent cannot hold a newline");
      form.holes.push_back({hole->repeat != 0 ? repeated(*named, hole->repeat) : *named, std::string(hole->indent)});
      text.remove_prefix(hole->length);
    }
    return form;
  }

  // `x*` is nothing or `x` then `x*`; `x+` is only the second.
  std::size_t repeated(std::size_t item, char repeat) {
    const std::string name = grammar_.rules_[item].name + repeat;
    if (const std::size_t* known = grammar_.find(name)) return *known;
    const std::size_t id = declare(name);
    const std::size_t rest = repeated(item, '*');
    if (repeat == '*') grammar_.rules_[id].forms.emplace_back();
    grammar_.rules_[id].forms.push_back({.holes = {{item}, {rest}}});
    return id;
  }

  Grammar grammar_;
};

Result<Grammar> Grammar::read(std::span<const Settings> files, std::uint32_t most_cost) {
  Grammar grammar = TRY(GrammarReader().read(files));
  if (const auto counted = count_texts(grammar, most_cost); !counted) {
    return files.back().error("rules", counted.error().message);
  }
  return grammar;
}

const std::size_t* Grammar::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? nullptr : &found->second;
}

void Grammar::append(std::size_t id, Derivation which, std::string& out, std::vector<const Form*>* used) const {
  const std::vector<std::uint64_t>& starts = rules_[id].starts[which.cost];
  const auto start = std::ranges::upper_bound(starts, which.number) - 1;
  const Form& form = rules_[id].forms[start - starts.begin()];
  if (used != nullptr) used->push_back(&form);
  out += form.before;
  Derivation rest{which.cost - form.cost, which.number - *start};
  for (std::size_t at = 0; at < form.holes.size(); ++at) {
    const Hole& hole = form.holes[at];
    std::uint32_t cost = rules_[hole.rule].least;
    std::uint64_t later = 0;
    for (;; ++cost) {
      later = fills(form, at + 1, rest.cost - cost);
      const std::uint64_t at_this_cost = count(hole.rule, cost) * later;
      if (rest.number < at_this_cost) break;
      rest.number -= at_this_cost;
    }
    std::size_t line = out.size();
    append(hole.rule, {cost, rest.number / later}, out, used);
    while (!hole.indent.empty() && (line = out.find('\n', line)) != std::string::npos) out.insert(++line, hole.indent);
    out += hole.after;
    rest = {rest.cost - cost, rest.number % later};
  }
}

}  // namespace markproof
