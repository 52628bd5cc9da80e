// The spaces of a grammar: every text of a start rule up to a total cost, the cheapest first.
#include <algorithm>

#include "jobs/space/count.hpp"
#include "jobs/space/grammar.hpp"
#include "jobs/space/space.hpp"

namespace markproof {

namespace {

// Literals are a byte or two long, for which a call to memcmp is most of the cost.
bool opens_with(std::string_view text, std::string_view literal) {
  return std::ranges::mismatch(literal, text).in1 == literal.end();
}

// Reads a text back in every way that costs no more than a budget, to learn whether an earlier index spells it. The
// budget ends each wrong reading within a few steps, so no table is needed.
class Speller {
 public:
  explicit Speller(const Grammar& grammar) : grammar_(grammar) {}

  bool spells_before(std::size_t rule, std::string_view text, Derivation which) {
    absent_ = ~byte_mask(text);
    matches_.clear();
    match_rule(rule, text, which.cost, true);
    return std::ranges::any_of(matches_, [&](const Match& match) { return match.which < which; });
  }

 private:
  // A reading of the start of some text.
  struct Match {
    std::size_t left = 0;  // the bytes after it
    Derivation which;
  };

  // Each of these pushes its readings on `matches_`. With `whole`, only those that leave nothing.
  void match_rule(std::size_t id, std::string_view text, std::uint32_t budget, bool whole) {
    const Grammar::Rule& rule = grammar_.rule(id);
    const std::size_t first_byte = text.empty() ? 256 : static_cast<unsigned char>(text.front());
    for (const auto& [literals, least, at] : rule.by_first_byte[first_byte]) {
      if (least > budget) break;
      const Grammar::Form& form = rule.forms[at];
      if ((literals & absent_) != 0 || !opens_with(text, form.before)) continue;
      if (form.holes.empty()) {
        const std::size_t left = text.size() - form.before.size();
        if (!whole || left == 0) matches_.push_back({left, {form.cost, rule.starts[form.cost][at]}});
        continue;
      }
      if (whole && !text.ends_with(form.holes.back().after)) continue;
      const std::size_t first = matches_.size();
      match_holes(form, 0, text.substr(form.before.size()), budget - form.cost, whole);
      for (Match& match : std::span(matches_).subspan(first)) {
        match.which.cost += form.cost;
        match.which.number += rule.starts[match.which.cost][at];
      }
    }
  }

  void match_holes(const Grammar::Form& form, std::size_t at, std::string_view text, std::uint32_t budget, bool whole) {
    const Grammar::Hole& hole = form.holes[at];
    if (budget < hole.least_after + grammar_.rule(hole.rule).least) return;
    if (at + 1 == form.holes.size()) return match_last_hole(hole, text, budget, whole);
    const std::size_t first = matches_.size();
    match_hole(hole, text, budget - hole.least_after, false);
    const std::size_t joined = matches_.size();
    for (std::size_t n = first; n < joined; ++n) {
      const Match head = matches_[n];
      const std::string_view rest = text.substr(text.size() - head.left);
      if (!opens_with(rest, hole.after)) continue;
      const std::size_t tails = matches_.size();
      match_holes(form, at + 1, rest.substr(hole.after.size()), budget - head.which.cost, whole);
      for (Match& tail : std::span(matches_).subspan(tails)) tail.which = join(form, at, head.which, tail.which);
    }
    matches_.erase(matches_.begin() + first, matches_.begin() + joined);
  }

  void match_last_hole(const Grammar::Hole& hole, std::string_view text, std::uint32_t budget, bool whole) {
    if (hole.after.empty()) return match_hole(hole, text, budget, whole);
    // The hole ends no later than the last place where its closing literal stands.
    const std::size_t end = text.rfind(hole.after);
    if (end == std::string_view::npos || (whole && end + hole.after.size() < text.size())) return;
    const std::size_t first = matches_.size();
    match_hole(hole, text.substr(0, end), budget, whole);
    std::size_t kept = first;
    for (const Match& match : std::span(matches_).subspan(first)) {
      const std::string_view rest = text.substr(end - match.left);
      if (opens_with(rest, hole.after)) matches_[kept++] = {rest.size() - hole.after.size(), match.which};
    }
    matches_.resize(kept);
  }

  // An indented hole reads the lines that have its indent, with the indent taken off.
  void match_hole(const Grammar::Hole& hole, std::string_view text, std::uint32_t budget, bool whole) {
    if (hole.indent.empty() || !text.contains('\n')) return match_rule(hole.rule, text, budget, whole);
    std::string inner;
    std::size_t read = 0;
    while (read < text.size() && (text[read] != '\n' || text.substr(read + 1).starts_with(hole.indent))) {
      inner += text[read];
      read += text[read] == '\n' ? 1 + hole.indent.size() : 1;
    }
    if (whole && read < text.size()) return;
    const std::size_t first = matches_.size();
    match_rule(hole.rule, inner, budget, whole);
    for (Match& match : std::span(matches_).subspan(first)) {
      const auto lines_left = std::ranges::count(std::string_view(inner).substr(inner.size() - match.left), '\n');
      match.left += lines_left * hole.indent.size() + (text.size() - read);
    }
  }

  // The inverse of the step that Grammar::append takes at a hole.
  [[nodiscard]] Derivation join(const Grammar::Form& form, std::size_t at, Derivation head, Derivation tail) const {
    const std::size_t rule = form.holes[at].rule;
    Derivation both{head.cost + tail.cost, head.number * Grammar::fills(form, at + 1, tail.cost) + tail.number};
    for (std::uint32_t cost = grammar_.rule(rule).least; cost < head.cost; ++cost) {
      both.number += grammar_.count(rule, cost) * Grammar::fills(form, at + 1, both.cost - cost);
    }
    return both;
  }

  const Grammar& grammar_;
  std::uint64_t absent_ = 0;
  std::vector<Match> matches_;
};

bool is_only_holes(const Grammar::Form& form) {
  return form.before.empty() && std::ranges::all_of(form.holes, [](const auto& hole) { return hole.after.empty(); });
}

class GrammarSpace final : public Space {
 public:
  GrammarSpace(std::shared_ptr<const Grammar> grammar, std::size_t start, std::uint32_t most_cost, CaseKind kind)
      : grammar_(std::move(grammar)), start_(start), kind_(kind), speller_(*grammar_) {
    for (std::uint32_t cost = 0; cost <= most_cost; ++cost) {
      starts_.push_back(capped_sum(starts_.back(), grammar_->count(start, cost)));
    }
  }

  [[nodiscard]] CaseKind kind() const override { return kind_; }
  [[nodiscard]] std::uint64_t size() const override { return starts_.back(); }

  bool source_at(std::uint64_t index, std::string& source) const override {
    const Derivation which = derivation_at(index);
    source.clear();
    grammar_->append(start_, which, source);
    return !speller_.spells_before(start_, source, which);
  }

  // The form is the outermost one that has a cost and a hole; the tokens are the others that have a cost.
  void describe(std::uint64_t index, Case& subject) const override {
    std::string source;
    std::vector<const Grammar::Form*> used;
    grammar_->append(start_, derivation_at(index), source, &used);
    for (const Grammar::Form* form : used) {
      if (form->cost == 0 || is_only_holes(*form)) continue;
      (subject.form.empty() && !form->holes.empty() ? subject.form : subject.tokens.emplace_back()) = form->spelling;
    }
    if (subject.form.empty()) subject.form = "{}";
  }

 private:
  [[nodiscard]] Derivation derivation_at(std::uint64_t index) const {
    const auto start = std::ranges::upper_bound(starts_, index) - 1;
    return {static_cast<std::uint32_t>(start - starts_.begin()), index - *start};
  }

  std::shared_ptr<const Grammar> grammar_;
  std::size_t start_;
  CaseKind kind_;
  std::vector<std::uint64_t> starts_{0};  // by cost: the first index
  mutable Speller speller_;               // it holds only scratch space
};

}  // namespace

// The rules named after a kind are the start rules.
Result<Spaces> make_grammar_spaces(std::span<const Settings> files, const Bound& bound) {
  if (files.empty()) return fail("the part has no space");
  for (const Settings& file : files) TRY(file.allow_only({"version", "rules"}));
  const auto grammar = std::make_shared<Grammar>(TRY(Grammar::read(files, bound.size)));
  Spaces spaces;
  for (const CaseKind kind : {CaseKind::RoundTrip, CaseKind::Stream, CaseKind::Document}) {
    if (const std::size_t* start = grammar->find(name_of(kind))) {
      spaces.push_back(std::make_unique<GrammarSpace>(grammar, *start, bound.size, kind));
    }
  }
  if (spaces.empty()) return files.back().error("rules", "the space needs a rule round-trip, stream or document");
  return spaces;
}

}  // namespace markproof
