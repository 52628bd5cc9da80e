#include "results/report/changes.hpp"

#include <algorithm>

#include "base/clipped.hpp"
#include "base/wording.hpp"
#include "results/triage/classes.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

constexpr std::size_t kShownOfEachChange = 20;

// A finding as 24 bytes, so that ten million fit in memory.
struct Mark {
  std::uint64_t identity = 0;
  std::uint32_t rule = 0;
  std::uint32_t signature = 0;
  std::uint32_t class_index = 0;
  auto operator<=>(const Mark&) const = default;
};

Mark mark_of(const Finding& finding, std::size_t class_index = 0) {
  const auto brief = [](std::string_view text) { return static_cast<std::uint32_t>(hash_text(text)); };
  return {hash_text(finding.identity), brief(finding.rule), brief(finding.signature),
          static_cast<std::uint32_t>(class_index)};
}

// One of the two runs.
struct Side {
  explicit Side(const ExaminedRun& examined) : run(*examined.run), classes(*examined.evidence) {}

  Result<> read() {
    TRY(run.for_each_finding([&](const Finding& finding) -> Result<> {
      for (const std::size_t index : classes.of(finding)) marks.push_back(mark_of(finding, index));
      return {};
    }));
    std::ranges::sort(marks);
    sizes.resize(classes.all().size());
    for (const Mark& mark : marks) ++sizes[mark.class_index];
    return {};
  }

  [[nodiscard]] std::span<const Mark> of_case(const Mark& mark) const {
    const auto found = std::ranges::equal_range(marks, mark.identity, {}, &Mark::identity);
    return {found.begin(), found.end()};
  }
  [[nodiscard]] bool has_rule(const Mark& mark) const {
    return std::ranges::count(of_case(mark), mark.rule, &Mark::rule) > 0;
  }
  [[nodiscard]] bool has_same(const Mark& mark) const {
    return std::ranges::any_of(
        of_case(mark), [&](const Mark& one) { return one.rule == mark.rule && one.signature == mark.signature; });
  }
  // A finding of the mark's case under a rule that it does not fail on the other side.
  [[nodiscard]] const Mark* under_another_rule(const Mark& mark, const Side& other) const {
    const std::span<const Mark> own = of_case(mark);
    const auto found = std::ranges::find_if(own, [&](const Mark& one) { return !other.has_rule(one); });
    return found == own.end() ? nullptr : &*found;
  }

  const FinishedRun& run;
  Classes classes;
  std::vector<Mark> marks;
  std::vector<std::uint64_t> sizes;  // of the classes
};

// What became of the findings of one class.
struct Fates {
  std::uint64_t same = 0;
  std::uint64_t refused = 0;
  std::map<std::size_t, std::uint64_t> moved;  // by their class in the later run
};

class Comparison {
 public:
  Comparison(const ExaminedRun& before, const ExaminedRun& after) : before_(before), after_(after) {
    for (const std::string& identity : after.evidence->refused) refused_.insert(hash_text(identity));
    const auto refusals = [](const ExaminedRun& one) { return count_in(one.run->facts().tally, "refused"); };
    more_refusals_ = refusals(after) > refusals(before) + refused_.size();
  }

  Result<> read() {
    TRY(before_.read());
    TRY(after_.read());
    std::map<std::string, std::size_t> earlier;
    for (std::size_t at = 0; at < before_.sizes.size(); ++at) {
      for (std::string& id : before_.classes.all()[at].ids()) earlier.emplace(std::move(id), at);
    }
    ancestors_.resize(after_.sizes.size());
    for (std::size_t at = 0; at < ancestors_.size(); ++at) {
      for (const std::string& id : after_.classes.all()[at].ids()) {
        if (const auto same = earlier.find(id); same != earlier.end()) ancestors_[at].insert(same->second);
      }
    }
    return {};
  }

  Result<> visit_findings(const std::function<void(Change, const Finding&)>& visit) const {
    TRY(after_.run.for_each_finding([&](const Finding& finding) -> Result<> {
      const Mark mark = mark_of(finding);
      const bool failed_before = before_.has_rule(mark) || before_.under_another_rule(mark, after_) != nullptr;
      if (!before_.has_same(mark)) visit(failed_before ? Change::Changed : Change::New, finding);
      return {};
    }));
    return before_.run.for_each_finding([&](const Finding& finding) -> Result<> {
      const Mark mark = mark_of(finding);
      if (after_.has_rule(mark) || after_.under_another_rule(mark, before_) != nullptr) return {};
      visit(refused_.contains(mark.identity) ? Change::Changed : Change::Fixed, finding);
      return {};
    });
  }

  std::vector<ClassChange> classes() {
    std::vector<Fates> fates(before_.sizes.size());
    for (const Mark& mark : before_.marks) follow(mark, fates[mark.class_index]);
    std::vector<ClassChange> changes;
    for (std::size_t at = 0; at < fates.size(); ++at) {
      if (before_.sizes[at] > 0) changes.push_back(change_of(at, fates[at]));
    }
    for (std::size_t at = 0; at < ancestors_.size(); ++at) {
      const FindingClass& about = after_.classes.all()[at];
      if (after_.sizes[at] == 0 || !ancestors_[at].empty() || heirs_.contains(at)) continue;
      changes.push_back({Change::New, about.harm(), about.name, 0, after_.sizes[at]});
    }
    std::ranges::stable_sort(changes, {}, [](const ClassChange& one) {
      return std::tuple(one.change, one.harm, UINT64_MAX - one.before - one.after);
    });
    return changes;
  }

 private:
  // A case with two faults goes on failing when one is fixed. It then counts for the class of the other.
  [[nodiscard]] bool is_of_another_class(const Mark& now, const Mark& earlier) const {
    const std::set<std::size_t>& ancestors = ancestors_[now.class_index];
    const bool placed =
        after_.classes.all()[now.class_index].placed && before_.classes.all()[earlier.class_index].placed;
    return placed && !ancestors.empty() && !ancestors.contains(earlier.class_index);
  }

  void follow(const Mark& mark, Fates& fates) {
    if (!after_.has_rule(mark)) {
      if (const Mark* now = after_.under_another_rule(mark, before_)) ++fates.moved[now->class_index];
      fates.refused += refused_.contains(mark.identity) ? 1 : 0;
      return;
    }
    for (const Mark& now : after_.of_case(mark)) {
      if (now.rule != mark.rule || is_of_another_class(now, mark)) continue;
      const bool in_its_class = ancestors_[now.class_index].contains(mark.class_index);
      if (now.signature == mark.signature) heirs_.insert(now.class_index);
      ++(now.signature == mark.signature ? fates.same : fates.moved[now.class_index]);
      if (in_its_class) return;
    }
  }

  ClassChange change_of(std::size_t index, const Fates& fates) {
    const FindingClass& about = before_.classes.all()[index];
    ClassChange change{fates.same > 0 ? Change::Remains : Change::Fixed, about.harm(), about.name, before_.sizes[index],
                       fates.same};
    for (const auto& [later, count] : fates.moved) heirs_.insert(later);
    if (!fates.moved.empty()) {
      const auto [later, count] =
          *std::ranges::max_element(fates.moved, {}, [](const auto& one) { return one.second; });
      const FindingClass& became = after_.classes.all()[later];
      change.now = fmt::format("{} now {}: {}", with_commas(count), name_of(became.harm()), became.name);
    } else if (fates.refused > 0) {
      change.now = fmt::format("{} now refused", with_commas(fates.refused));
    } else if (more_refusals_ && fates.same == 0) {
      change.now = "gone, but perhaps only refused; `markproof rerun` tells";
    }
    if (!change.now.empty()) change.change = Change::Changed;
    return change;
  }

  Side before_;
  Side after_;
  std::set<std::uint64_t> refused_;
  bool more_refusals_ = false;  // than are named
  std::vector<std::set<std::size_t>>
      ancestors_;                // for each later class, the earlier ones that share an example with it
  std::set<std::size_t> heirs_;  // the later classes that hold earlier findings
};

}  // namespace

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 4> kNames{"new", "changed", "fixed", "remaining"};
  return kNames[static_cast<std::size_t>(change)];
}

Result<std::vector<ClassChange>> compare_runs(const ExaminedRun& before, const ExaminedRun& after,
                                              const std::function<void(Change, const Finding&)>& visit) {
  Comparison comparison(before, after);
  TRY(comparison.read());
  if (visit) TRY(comparison.visit_findings(visit));
  return comparison.classes();
}

Tally count_changes(std::span<const ClassChange> changes) {
  Tally counts;
  for (const Change change : {Change::New, Change::Changed, Change::Fixed, Change::Remains}) {
    counts.emplace(name_of(change), std::ranges::count(changes, change, &ClassChange::change));
  }
  return counts;
}

std::string changes_text(std::span<const ClassChange> changes) {
  if (changes.empty()) return "";
  std::string text;
  std::map<Change, std::size_t> shown;
  for (const ClassChange& one : changes) {
    if (one.change == Change::Remains || ++shown[one.change] > kShownOfEachChange) continue;
    const std::string line =
        fmt::format("{:<8}{}: {} ({}{}{})", name_of(one.change), name_of(one.harm), one.name,
                    counted(std::max(one.before, one.after), "finding"), one.now.empty() ? "" : "; ", one.now);
    text += replace_all(spelled_out(line), "\n", "\\n") + '\n';
  }
  const Tally counts = count_changes(changes);
  return text + fmt::format("Classes: {} fixed, {} changed, {} new, {} remaining.\n", counts.at("fixed"),
                            counts.at("changed"), counts.at("new"), counts.at("remaining"));
}

}  // namespace markproof
