#include "results/triage/placement.hpp"

#include <algorithm>
#include <list>
#include <set>

namespace markproof {

namespace {

using shrink::Specimen;
using shrink::Trait;

constexpr std::size_t kShrunkAtOnce = 48;
constexpr std::size_t kTriedAtOnce = 3;  // reductions of one source, of which only the first that fails is used
constexpr std::size_t kConfirmedAtOnce = 1024;

// A fault that changes only whitespace is often in most cases, and must not take the place of a worse one.
bool is_mild(Harm harm) { return harm == Harm::Whitespace; }

// The trait whose absence says most. A space or a line end is often only there to hold others apart.
std::optional<Trait> most_telling(const shrink::Traits& traits) {
  const auto rank = [](const auto& entry) {
    const Trait& trait = entry.first;
    const bool is_blank = trait.slot == shrink::Slot::Text && (trait.name == " " || trait.name == "\n");
    return std::tuple(trait.type != Trait::Type::Sibling, trait.type > Trait::Type::Tag, !is_blank, trait.type,
                      trait.slot, trait.kind);
  };
  return traits.empty() ? std::nullopt : std::optional(std::ranges::max_element(traits, {}, rank)->first);
}

// A suspect that has no cause yet.
struct OpenCase {
  std::size_t suspect;
  Specimen specimen;  // what is left of it
  std::vector<Symptom> symptoms;
  std::optional<std::size_t> guess;  // the trigger to take out next
  bool shrank_to_guess = false;
  std::set<std::size_t> ruled_out;
  bool closed = false;
};

// One source on its way to an example.
class Descent {
 public:
  Descent(OpenCase& open, const Family& family) : open_(open), family_(family), reductions_(open.specimen) {}

  // Goes as far as what the lab knows allows, and then adds the experiments that it needs. True when it has ended.
  bool advance(const Lab& lab, std::vector<Experiment>& wanted) {
    const Observation* own = lab.known(family_, at().kind, at().source);
    if (own == nullptr) wanted.push_back({&family_, at().kind, at().source});
    if (own == nullptr || !own->fails()) return own != nullptr;
    harm_ = own->harm;
    std::vector<Specimen> untried;
    for (std::size_t next = 0; untried.size() < kTriedAtOnce;) {
      std::optional<Specimen> step = next < tried_.size() ? std::move(tried_[next++]) : reductions_.next();
      if (!step) break;
      const Observation* seen = lab.known(family_, step->kind, step->source);
      if (seen == nullptr) {
        untried.push_back(*std::move(step));
      } else if (seen->fails() && (!is_mild(seen->harm) || is_mild(*harm_))) {
        reductions_ = shrink::Reductions(*std::move(step));
        tried_.clear();
        return advance(lab, wanted);
      }
    }
    tried_ = std::move(untried);
    for (const Specimen& step : tried_) wanted.push_back({&family_, step.kind, step.source});
    return tried_.empty();
  }

  [[nodiscard]] OpenCase& open() const { return open_; }
  [[nodiscard]] const Specimen& at() const { return reductions_.from(); }
  // Nothing if the source did not fail again.
  [[nodiscard]] std::optional<Harm> harm() const { return harm_; }

 private:
  OpenCase& open_;
  const Family& family_;
  shrink::Reductions reductions_;
  std::vector<Specimen> tried_;
  std::optional<Harm> harm_;
};

class Placement {
 public:
  Placement(std::span<Suspect> suspects, Lab& lab) : suspects_(suspects), lab_(lab) {
    for (const Suspect& one : suspects) open_.push_back({open_.size(), {one.kind, one.source}, one.symptoms});
  }

  // New faults come first, so that a short budget leaves findings unplaced rather than faults unseen.
  Result<std::vector<Trigger>> run() {
    while (!open_.empty() && !lab_.exhausted()) {
      const std::vector<OpenCase*> unexplained = choose_to_shrink();
      TRY(unexplained.empty() ? confirm_guesses() : shrink_all(unexplained));
      open_.remove_if([](const OpenCase& open) { return open.closed; });
    }
    for (OpenCase& open : open_) {
      if (open.shrank_to_guess) close(open, open.guess);
    }
    return std::move(triggers_);
  }

 private:
  // What else is known of a trigger.
  struct Lore {
    bool in_spelling = false;  // the same document passes when it is spelled plainly
    bool mild = false;
    std::set<Trait> met;  // of a mild one: the traits of findings that were seen to be no worse
  };

  [[nodiscard]] const Family& family_of(const OpenCase& open) const { return *suspects_[open.suspect].family; }

  void add_cause(const OpenCase& open, std::size_t trigger) {
    std::vector<std::size_t>& causes = suspects_[open.suspect].causes;
    if (std::ranges::count(causes, trigger) == 0) causes.push_back(trigger);
  }

  void close(OpenCase& open, std::optional<std::size_t> cause) {
    if (cause) add_cause(open, *cause);
    open.closed = true;
  }

  // The trigger that the case holds and that has shown most of its symptoms; among those, the largest.
  [[nodiscard]] std::optional<std::size_t> best_guess(const OpenCase& open) const {
    std::map<std::size_t, std::size_t> shared_symptoms;
    for (const Symptom symptom : open.symptoms) {
      const auto shown = shown_by_.find(symptom);
      if (shown == shown_by_.end()) continue;
      for (const std::size_t trigger : shown->second) {
        const Specimen& example = triggers_[trigger].specimen;
        if (lore_[trigger].in_spelling && (example.marks & ~open.specimen.marks).any()) continue;
        if (holds_all(open.specimen.traits, example.traits) && !open.ruled_out.contains(trigger))
          ++shared_symptoms[trigger];
      }
    }
    if (shared_symptoms.empty()) return std::nullopt;
    return std::ranges::max_element(
               shared_symptoms, {},
               [&](const auto& one) { return std::pair(one.second, triggers_[one.first].specimen.traits.size()); })
        ->first;
  }

  // The smallest cases that no trigger may explain, but not those that another of them may come to explain.
  std::vector<OpenCase*> choose_to_shrink() {
    std::vector<OpenCase*> chosen;
    for (OpenCase& open : open_) {
      if (chosen.size() == kShrunkAtOnce) break;
      if (!open.guess) open.guess = best_guess(open);
      const auto may_explain = [&](const OpenCase* other) {
        return other->symptoms.front() == open.symptoms.front() &&
               holds_all(open.specimen.traits, other->specimen.traits);
      };
      if (!open.guess && std::ranges::none_of(chosen, may_explain)) chosen.push_back(&open);
    }
    return chosen;
  }

  Result<> shrink_all(std::span<OpenCase* const> cases) {
    std::list<Descent> descents;
    for (OpenCase* open : cases) descents.emplace_back(*open, family_of(*open));
    for (bool last = false; !descents.empty() && !last;) {
      last = lab_.exhausted();
      std::vector<Experiment> wanted;
      descents.remove_if([&](Descent& descent) { return descent.advance(lab_, wanted) && (arrive(descent), true); });
      TRY(lab_.run(wanted));
    }
    // What the budget cut short is no true trigger, but it is better than no example of its family at all.
    for (const Descent& descent : descents) {
      const auto same_family = [&](const Trigger& one) { return *one.family == family_of(descent.open()); };
      if (descent.at().source != descent.open().specimen.source && std::ranges::none_of(triggers_, same_family))
        arrive(descent);
    }
    return {};
  }

  void arrive(const Descent& descent) {
    OpenCase& open = descent.open();
    if (!descent.harm()) return close(open, std::nullopt);
    const Specimen& example = descent.at();
    const Family& family = family_of(open);
    const auto [entry, is_new] = by_source_.try_emplace({family, example.kind, example.source}, triggers_.size());
    const std::size_t trigger = entry->second;
    if (is_new) {
      const auto plain = example.kind == CaseKind::Document ? std::nullopt : respelled(example);
      const Observation* seen = plain ? lab_.known(family, plain->kind, plain->source) : nullptr;
      triggers_.push_back({&family, example, open.suspect});
      lore_.push_back({seen != nullptr && seen->passes, is_mild(*descent.harm())});
    }
    for (const Symptom symptom : lab_.known(family, example.kind, example.source)->symptoms)
      shown_by_[symptom].insert(trigger);
    for (const Symptom symptom : open.symptoms) shown_by_[symptom].insert(trigger);
    for (const auto& [trait, count] : open.specimen.traits) lore_[trigger].met.insert(trait);
    // Every trigger keeps a finding. A file is searched for further faults.
    if (suspects_[open.suspect].is_file) add_cause(open, trigger);
    if (open.ruled_out.contains(trigger) || (is_new && !suspects_[open.suspect].is_file)) return close(open, trigger);
    open.guess = trigger;
    open.shrank_to_guess = true;
  }

  [[nodiscard]] std::optional<Specimen> without_trigger(const OpenCase& open) const {
    if (lore_[*open.guess].in_spelling) return respelled(open.specimen);
    const auto trait = most_telling(triggers_[*open.guess].specimen.traits);
    // Where plain text fails, only no text is without the trigger.
    if (!trait)
      return open.specimen.kind == CaseKind::Document ? std::nullopt : std::optional(Specimen(open.specimen.kind, ""));
    return without(open.specimen, *trait);
  }

  // Whether the case may hide a worse fault behind a mild one, in a trait that has not been seen beside that.
  [[nodiscard]] bool needs_a_look(const OpenCase& open) const {
    const Lore& lore = lore_[*open.guess];
    return lore.mild &&
           std::ranges::any_of(open.specimen.traits, [&](const auto& one) { return !lore.met.contains(one.first); });
  }

  Result<> confirm_guesses() {
    std::vector<std::pair<OpenCase*, std::optional<Specimen>>> trials;
    std::vector<Experiment> wanted;
    for (OpenCase& open : open_) {
      if (trials.size() == kConfirmedAtOnce) break;
      if (!open.shrank_to_guess) open.guess = best_guess(open);
      const auto& rest = trials.emplace_back(&open, without_trigger(open)).second;
      if (rest && lab_.outcome(family_of(open), rest->kind, rest->source) == nullptr)
        wanted.push_back({&family_of(open), rest->kind, rest->source});
      if (needs_a_look(open)) wanted.push_back({&family_of(open), open.specimen.kind, open.specimen.source});
    }
    TRY(lab_.run(wanted));
    for (auto& [open, rest] : trials) judge_guess(*open, std::move(rest));
    return {};
  }

  void judge_guess(OpenCase& open, std::optional<Specimen> rest) {
    const std::size_t trigger = *open.guess;
    const Observation* seen = rest ? lab_.outcome(family_of(open), rest->kind, rest->source) : nullptr;
    if (rest && seen == nullptr) return;
    bool explained = (seen != nullptr && seen->passes) || open.specimen.source == triggers_[trigger].specimen.source;
    if (explained && needs_a_look(open)) {
      const Observation* own = lab_.known(family_of(open), open.specimen.kind, open.specimen.source);
      if (own == nullptr) return;
      explained = is_mild(own->harm);
      for (const auto& [trait, count] : explained ? open.specimen.traits : shrink::Traits())
        lore_[trigger].met.insert(trait);
    }
    if (explained) return close(open, trigger);
    if (seen != nullptr && seen->fails() && !rest->source.empty()) {
      open.specimen = *std::move(rest);
      open.symptoms = seen->symptoms;
    } else if (open.shrank_to_guess) {
      return close(open, trigger);
    }
    open.ruled_out.insert(trigger);
    open.guess.reset();
    open.shrank_to_guess = false;
  }

  std::span<Suspect> suspects_;
  Lab& lab_;
  std::list<OpenCase> open_;
  std::vector<Trigger> triggers_;
  std::vector<Lore> lore_;  // for each trigger
  std::map<std::tuple<Family, CaseKind, std::string>, std::size_t> by_source_;
  std::map<Symptom, std::set<std::size_t>> shown_by_;
};

}  // namespace

Result<std::vector<Trigger>> place(std::span<Suspect> suspects, Lab& lab) { return Placement(suspects, lab).run(); }

}  // namespace markproof
