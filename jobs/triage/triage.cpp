#include "jobs/triage/triage.hpp"

#include <algorithm>

#include "codec/support/clipped.hpp"
#include "codec/support/text.hpp"
#include "jobs/triage/explainer.hpp"
#include "jobs/triage/shrink.hpp"

namespace markproof {

namespace {

constexpr std::size_t kMaxGroups = 2000;
constexpr std::size_t kMaxSamples = 200'000;
constexpr std::size_t kMaxCoresPerGroup = 100;
constexpr std::size_t kNameExampleBytes = 60;
constexpr std::string_view kOtherSignatures = "other failures";

bool is_document(const Case& subject) { return subject.part == "document"; }

// Asks whether a variant of `example` still fails, and moves the example there if so.
ShrinkOracle oracle_for(Example& example, Explainer& explainer, bool same_signature) {
  const auto fails = [&example, &explainer, same_signature](const std::string& candidate) {
    const Finding& failure = example.explanation.finding;
    Case variant{example.subject.part, example.subject.identity, candidate};
    auto found = explainer.explain(variant, failure.rule);
    if (!found || (same_signature && found->finding.signature != failure.signature)) return false;
    example.subject = std::move(variant);
    example.explanation = *std::move(found);
    return true;
  };
  return {fails, [&explainer] { return explainer.exhausted(); }};
}

void shrink_example(Example& example, Explainer& explainer, bool same_signature) {
  const ShrinkOracle oracle = oracle_for(example, explainer, same_signature);
  if (is_document(example.subject)) {
    shrink_document(std::string(example.subject.source), oracle);
  } else {
    shrink_text(example.subject.source, oracle);
  }
}

// A signature alone is both too coarse, as one symptom has many causes, and too fine, as one cause shows differently in
// each container. So a class is named by the root of its examples: what is left when shrinking goes on under any
// signature.
std::string class_name(const Example& core, Explainer& explainer) {
  Example root = core;
  if (is_document(root.subject)) {
    return fmt::format("{}, as in document {:08x}", core.explanation.finding.signature,
                       hash_text(root.subject.source) >> 32);
  }
  shrink_example(root, explainer, false);
  plain_text(root.subject.source, oracle_for(root, explainer, true));
  const Finding& named = root.explanation.finding;
  return fmt::format("{}, from {}", named.signature, json_quote(clipped(root.subject.source, kNameExampleBytes)));
}

}  // namespace

Triage::Key Triage::key_of(const Finding& finding) const {
  Key key{finding.rule, finding.signature};
  if (groups_.size() >= kMaxGroups && !groups_.contains(key)) key.second = kOtherSignatures;
  return key;
}

void Triage::sample(const Finding& finding) {
  Group& group = groups_[key_of(finding)];
  const Sample sample{finding.source.size(), finding.index};
  if (group.samples.empty() || sample < *group.samples.begin()) group.smallest = finding;
  if (group.samples.size() == samples_per_group_) {
    if (*group.samples.rbegin() < sample) return;
    group.samples.erase(std::prev(group.samples.end()));
    --sample_count_;
  }
  group.samples.insert(sample);
  if (++sample_count_ <= kMaxSamples) return;
  samples_per_group_ /= 2;
  for (auto& [key, each] : groups_) {
    for (; each.samples.size() > samples_per_group_; --sample_count_) each.samples.erase(std::prev(each.samples.end()));
  }
}

std::size_t Triage::add_example(const std::string& rule, const std::string& name, Example example) {
  const auto [entry, added] = class_by_name_.try_emplace({rule, name}, classes_.size());
  if (added) classes_.push_back({rule, name});
  std::vector<Example>& examples = classes_[entry->second].examples;
  const auto size = [](const Example& one) { return one.subject.source.size(); };
  const auto same = [&](const Example& one) { return one.subject.source == example.subject.source; };
  if (std::ranges::none_of(examples, same)) {
    const auto place = std::ranges::upper_bound(examples, size(example), {}, size);
    examples.insert(place, std::move(example));
  }
  return entry->second;
}

void Triage::shrink_sample(Group& group, std::uint64_t index, Case subject, Explainer& explainer) {
  const Finding& like = group.smallest;
  auto explanation = explainer.explain(subject, like.rule);
  if (!explanation || explanation->finding.signature != like.signature) return;
  Example example{.explanation = *std::move(explanation), .found_in = subject.identity};
  example.subject = std::move(subject);
  shrink_example(example, explainer, true);
  const std::string name = class_name(example, explainer);
  // What the budget cut short would be a class of its own, and not a true one.
  if (explainer.exhausted() && group.rest) return;
  Core core{example.subject.source, add_example(like.rule, name, example)};
  group.class_by_index[index] = core.class_index;
  if (!group.rest) group.rest = core.class_index;
  if (group.cores.size() < kMaxCoresPerGroup) group.cores.push_back(std::move(core));
}

void Triage::shrink_samples(Workload& workload, Explainer& explainer) {
  // Each group's smallest finding goes first, so that a short budget still gives every signature an example.
  std::vector<std::tuple<bool, Sample, Group*>> queue;
  for (auto& [key, group] : groups_) {
    if (key.second == kOtherSignatures || is_timeout(key.first, key.second)) continue;
    for (const Sample& sample : group.samples) queue.emplace_back(sample != *group.samples.begin(), sample, &group);
  }
  std::ranges::stable_sort(queue, {}, [](const auto& item) { return std::pair(std::get<0>(item), std::get<1>(item)); });
  for (const auto& [later, sample, group] : queue) {
    if (explainer.exhausted()) {
      notes_.emplace_back("Shrinking ran out of steps, so some classes are coarse; --shrink-steps=N gives it more.");
      return;
    }
    auto subject = workload.case_at(sample.index).value_or(std::nullopt);
    if (!subject || group->cores.size() == kMaxCoresPerGroup) continue;
    // A file holds nearly anything as a subsequence, so each is shrunk for itself.
    const bool is_file = group->smallest.source.empty();
    const auto held = [&](const Core& core) { return is_subsequence(core.source, subject->source); };
    if (is_file || std::ranges::none_of(group->cores, held)) {
      shrink_sample(*group, sample.index, *std::move(subject), explainer);
    }
  }
}

void Triage::group(Workload& workload, const CodecSpec& codec, const std::string& codec_build, std::uint64_t steps) {
  if (steps > 0 && !groups_.empty()) {
    Explainer explainer(workload, codec, steps);
    if (const auto started = explainer.start(); !started) {
      notes_.push_back("Findings are grouped by signature alone, and not shrunk: " + started.error().message);
    } else {
      if (explainer.codec_build() != codec_build) {
        notes_.emplace_back("Examples were shrunk with another build of the codec than the one that the run checked.");
      }
      parse_slice_ = explainer.has_parse_slice();
      shrink_samples(workload, explainer);
    }
  }
  for (auto& [key, group] : groups_) {
    if (group.rest) continue;
    const Finding& smallest = group.smallest;
    const auto subject = workload.case_at(smallest.index).value_or(std::nullopt);
    const Case unshrunk{subject ? subject->part : "", smallest.identity, smallest.source};
    group.rest = add_example(key.first, key.second, {unshrunk, {.finding = smallest}, smallest.identity});
  }
}

std::size_t Triage::class_of(const Finding& finding) const {
  const Group& group = groups_.at(key_of(finding));
  if (const auto own = group.class_by_index.find(finding.index); own != group.class_by_index.end()) return own->second;
  for (const Core& core : group.cores) {
    if (is_subsequence(core.source, finding.source)) return core.class_index;
  }
  return *group.rest;
}

}  // namespace markproof
