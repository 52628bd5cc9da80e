// The tables of a grammar: least costs, counts by cost, and first bytes.
#include <algorithm>
#include <bitset>

#include "jobs/space/count.hpp"
#include "jobs/space/grammar.hpp"

namespace markproof {

class GrammarCounter {
 public:
  explicit GrammarCounter(Grammar& grammar) : grammar_(grammar), rules_(grammar.rules_) {}

  Result<> run(std::uint32_t most_cost) {
    TRY(find_least_costs());
    for (std::uint32_t cost = 0; cost <= most_cost; ++cost) {
      counting_.assign(rules_.size(), false);
      for (std::size_t id = 0; id < rules_.size(); ++id) TRY(count_rule(id, cost));
      store_fills(cost);
    }
    index_first_bytes();
    return {};
  }

 private:
  using Form = Grammar::Form;
  static constexpr std::uint32_t kEndless = 1 << 20;
  static constexpr std::size_t kNoByte = 256;
  using Firsts = std::bitset<kNoByte + 1>;  // the bytes that a text may start with, and whether it may be empty

  Result<> find_least_costs() {
    for (Grammar::Rule& rule : rules_) rule.least = kEndless;
    for (bool changed = true; std::exchange(changed, false);) {
      for (Grammar::Rule& rule : rules_) {
        for (Form& form : rule.forms) {
          std::uint32_t holes = 0;
          for (auto hole = form.holes.rbegin(); hole != form.holes.rend(); ++hole) {
            hole->least_after = holes;
            holes = std::min(holes + rules_[hole->rule].least, kEndless);
          }
          form.least = form.cost + holes;
          changed = changed || form.least < rule.least;
          rule.least = std::min(rule.least, form.least);
        }
      }
    }
    const auto endless = std::ranges::find(rules_, kEndless, &Grammar::Rule::least);
    return endless == rules_.end() ? Result<>() : fail("the rule '{}' has no form that ends", endless->name);
  }

  // All lower costs are counted already. A free form may need another rule's count at this same cost.
  Result<> count_rule(std::size_t id, std::uint32_t cost) {
    Grammar::Rule& rule = rules_[id];
    if (rule.starts.size() > cost) return {};
    if (counting_[id]) return fail("the rule '{}' can repeat at no cost; give its forms a cost", rule.name);
    counting_[id] = true;
    std::vector<std::uint64_t> starts{0};
    for (const Form& form : rule.forms) {
      const std::uint64_t texts = cost < form.least ? 0 : TRY(count_fills(form, 0, cost - form.cost));
      starts.push_back(capped_sum(starts.back(), texts));
    }
    rule.starts.push_back(std::move(starts));
    return {};
  }

  Result<std::uint64_t> count_fills(const Form& form, std::size_t at, std::uint32_t cost) {
    if (at == form.holes.size() || cost < form.holes[at].fills.size()) return Grammar::fills(form, at, cost);
    const Grammar::Hole& hole = form.holes[at];
    std::uint64_t ways = 0;
    for (std::uint32_t own = rules_[hole.rule].least; own + hole.least_after <= cost; ++own) {
      TRY(count_rule(hole.rule, own));
      const std::uint64_t later = TRY(count_fills(form, at + 1, cost - own));
      ways = capped_sum(ways, capped_product(grammar_.count(hole.rule, own), later));
    }
    return ways;
  }

  void store_fills(std::uint32_t cost) {
    for (Grammar::Rule& rule : rules_) {
      for (Form& form : rule.forms) {
        for (std::size_t at = form.holes.size(); at-- > 0;)
          form.holes[at].fills.push_back(*count_fills(form, at, cost));
      }
    }
  }

  static Firsts firsts_of(const Form& form, const std::vector<Firsts>& by_rule) {
    Firsts firsts;
    if (!form.before.empty()) return firsts.set(static_cast<unsigned char>(form.before.front()));
    for (const Grammar::Hole& hole : form.holes) {
      (firsts |= by_rule[hole.rule]).reset(kNoByte);
      if (!by_rule[hole.rule][kNoByte]) return firsts;
      if (!hole.after.empty()) return firsts.set(static_cast<unsigned char>(hole.after.front()));
    }
    return firsts.set(kNoByte);
  }

  void index_first_bytes() {
    std::vector<Firsts> by_rule(rules_.size());
    for (std::vector<Firsts> before; std::exchange(before, by_rule) != by_rule;) {
      for (std::size_t id = 0; id < rules_.size(); ++id) {
        for (const Form& form : rules_[id].forms) by_rule[id] |= firsts_of(form, by_rule);
      }
    }
    for (Grammar::Rule& rule : rules_) {
      for (std::uint32_t at = 0; at < rule.forms.size(); ++at) {
        const Form& form = rule.forms[at];
        const Firsts firsts = firsts_of(form, by_rule);
        Grammar::Candidate candidate{byte_mask(form.before), form.least, at};
        for (const Grammar::Hole& hole : form.holes) candidate.literals |= byte_mask(hole.after);
        for (std::size_t byte = 0; byte <= kNoByte; ++byte) {
          if (firsts[byte] || firsts[kNoByte]) rule.by_first_byte[byte].push_back(candidate);
        }
      }
      for (auto& candidates : rule.by_first_byte) std::ranges::sort(candidates, {}, &Grammar::Candidate::least);
    }
  }

  const Grammar& grammar_;
  std::vector<Grammar::Rule>& rules_;
  std::vector<bool> counting_;
};

Result<> count_texts(Grammar& grammar, std::uint32_t most_cost) { return GrammarCounter(grammar).run(most_cost); }

}  // namespace markproof
