#include "results/triage/triage.hpp"

#include <algorithm>
#include <cctype>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "results/triage/explainer.hpp"
#include "results/triage/shrink.hpp"

namespace markproof {

namespace {

constexpr std::size_t kMaxGroups = 2000;
constexpr std::size_t kMaxSamples = 200'000;
constexpr std::size_t kMaxCoresPerGroup = 100;
constexpr std::size_t kNameExampleBytes = 60;
// In a shorter root a mark is the whole cause, not a detail of it.
constexpr std::size_t kSettingBytes = 4;
constexpr std::size_t kShortList = 20;
constexpr std::size_t kStragglerFindings = 5;
constexpr std::string_view kOtherSignatures = "other failures";

bool is_document(const Case& subject) { return subject.kind == CaseKind::Document; }

// Asks whether a variant of `example` still fails, and moves the example there if so.
ShrinkOracle oracle_for(Example& example, Explainer& explainer, bool same_signature) {
  const auto fails = [&example, &explainer, same_signature](const std::string& candidate) {
    const Finding& failure = example.explanation.finding;
    Case variant{example.subject.kind, example.subject.identity, candidate};
    auto found = explainer.explain(variant, failure.rule);
    if (!found || (same_signature && found->finding.signature != failure.signature)) return false;
    example.subject = std::move(variant);
    example.explanation = *std::move(found);
    return true;
  };
  return {fails, [&explainer] { return explainer.exhausted(); }};
}

void shrink_example(Example& example, Explainer& explainer) {
  const ShrinkOracle oracle = oracle_for(example, explainer, true);
  if (is_document(example.subject)) {
    shrink_document(std::string(example.subject.source), oracle);
  } else {
    shrink_text(example.subject.source, oracle);
  }
}

// Returns the source as it was, with kAnyByte for each punctuation mark that has turned out not to matter.
std::string make_plain(Example& example, Explainer& explainer) {
  std::string before = example.subject.source;
  if (is_document(example.subject)) return before;
  const std::string plain = plain_text(before, oracle_for(example, explainer, true));
  if (plain != before) shrink_example(example, explainer);
  for (std::size_t at = 0; plain.size() == before.size() && at < plain.size(); ++at) {
    if (plain[at] == 'a' && !is_alnum(before[at])) before[at] = kAnyByte;
  }
  return before;
}

// A signature alone is both too coarse, as one symptom has many causes, and too fine, as one cause shows differently in
// each container. So a class is named by the root of its examples: what is left of one when it is trimmed for as
// long as it fails the rule, in whatever way. That has to be fixed before the example can tell anything more.
Example root_of(Example example, Explainer& explainer) {
  if (is_document(example.subject)) return example;
  const std::string whole = example.subject.source;
  if (trim_text(whole, oracle_for(example, explainer, false)) != whole) {
    shrink_example(example, explainer);
    make_plain(example, explainer);
  }
  return example;
}

// The types and text of a document's nodes, which is shorter than its JSON.
std::string outline(const Node& node) {
  if (node.kind == Kind::Text) return json_quote(node.text);
  std::string inner = node.text.empty() ? "" : json_quote(node.text);
  for (const Node& child : node.children) inner += (inner.empty() ? "" : " ") + outline(child);
  return node.kind == Kind::Document ? inner : fmt::format("{}({})", info(node.kind).name, inner);
}

std::string class_name(const Example& root) {
  const auto document = is_document(root.subject) ? read_json(root.subject.source) : fail("not a document");
  return fmt::format("{}, from {}", root.explanation.finding.signature,
                     document ? clipped(outline(*document), 2 * kNameExampleBytes)
                              : json_quote(clipped(root.subject.source, kNameExampleBytes)));
}

// One symptom, in one setting, with another punctuation mark: as when a whole set of them is escaped wrongly.
bool differ_in_one_mark(std::string_view one, std::string_view other) {
  if (one.size() != other.size()) return false;
  const std::size_t at = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto is_mark = [](char c) { return std::ispunct(static_cast<unsigned char>(c)) != 0; };
  return at < one.size() && is_mark(one[at]) && is_mark(other[at]) && one.substr(at + 1) == other.substr(at + 1);
}

}  // namespace

Triage::Key Triage::key_of(const Finding& finding) const {
  Key key{finding.rule, finding.signature};
  if (groups_.size() >= kMaxGroups && !groups_.contains(key)) key.second = kOtherSignatures;
  return key;
}

const Triage::Core* Triage::core_held(const Group& group, std::string_view source) {
  const auto core =
      std::ranges::find_if(group.cores, [&](const Core& one) { return is_subsequence(one.source, source); });
  return core == group.cores.end() ? nullptr : &*core;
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

std::size_t Triage::class_named(const std::string& rule, const std::string& name, bool or_alike) {
  auto found = std::ranges::find_if(classes_, [&](const FindingClass& one) {
    return one.rule == rule && (one.name == name || (or_alike && differ_in_one_mark(one.name, name)));
  });
  if (found == classes_.end()) found = classes_.insert(found, {rule, name});
  return found - classes_.begin();
}

void Triage::add_example(std::size_t class_index, Example example) {
  std::vector<Example>& examples = classes_[class_index].examples;
  const auto size = [](const Example& one) { return one.subject.source.size(); };
  const auto same = [&](const Example& one) { return one.subject.source == example.subject.source; };
  if (std::ranges::none_of(examples, same)) {
    const auto place = std::ranges::upper_bound(examples, size(example), {}, size);
    examples.insert(place, std::move(example));
  }
}

void Triage::shrink_sample(Group& group, std::uint64_t index, Case subject, Explainer& explainer) {
  const Finding& like = group.smallest;
  auto explanation = explainer.explain(subject, like.rule);
  if (!explanation || explanation->finding.signature != like.signature) return;
  Example example{.explanation = *std::move(explanation), .found_in = subject.identity};
  example.subject = std::move(subject);
  shrink_example(example, explainer);
  Core core{make_plain(example, explainer)};
  Example root = root_of(example, explainer);
  // What the budget cut short would be a class of its own, and not a true one.
  if (explainer.exhausted() && group.rest) return;
  core.class_index = class_named(like.rule, class_name(root), root.subject.source.size() >= kSettingBytes);
  add_example(core.class_index, std::move(example));
  add_example(core.class_index, std::move(root));
  group.class_by_index[index] = core.class_index;
  ++classes_[core.class_index].sampled;
  if (!group.rest) group.rest = core.class_index;
  if (group.cores.size() < kMaxCoresPerGroup) group.cores.push_back(std::move(core));
}

void Triage::shrink_samples(Workload& workload, Explainer& explainer) {
  // Each group's smallest finding goes first, so that a short budget still gives every signature an example.
  std::vector<std::tuple<bool, Sample, Group*>> queue;
  for (auto& [key, group] : groups_) {
    if (key.second == kOtherSignatures || group.smallest.fault == Fault::Type::TimedOut) continue;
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
    if (const Core* core = is_file ? nullptr : core_held(*group, subject->source)) {
      ++classes_[core->class_index].sampled;
    } else {
      shrink_sample(*group, sample.index, *std::move(subject), explainer);
    }
  }
}

// A long list ends in classes of a few findings, mostly where two faults meet. Each becomes an example in the largest
// class with its symptom.
void Triage::fold_stragglers() {
  if (classes_.size() <= kShortList) return;
  const auto symptom = [&](std::size_t index) {
    return Key(classes_[index].rule, classes_[index].examples.front().explanation.finding.signature);
  };
  std::map<Key, std::size_t> largest;
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    std::size_t& best = largest.try_emplace(symptom(index), index).first->second;
    if (classes_[index].sampled > classes_[best].sampled) best = index;
  }
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    const std::size_t host = largest.at(symptom(index));
    if (host == index || classes_[index].sampled > kStragglerFindings) continue;
    classes_[index].folded_into = host;
    for (const Example& example : classes_[index].examples) add_example(host, example);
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
      capabilities_ = explainer.capabilities();
      shrink_samples(workload, explainer);
      fold_stragglers();
    }
  }
  for (auto& [key, group] : groups_) {
    if (group.rest) continue;
    const Finding& smallest = group.smallest;
    const auto subject = workload.case_at(smallest.index).value_or(std::nullopt);
    const Case unshrunk{subject ? subject->kind : CaseKind::RoundTrip, smallest.identity, smallest.source};
    group.rest = class_named(key.first, key.second, false);
    add_example(*group.rest, {unshrunk, {.finding = smallest}, smallest.identity});
  }
}

std::size_t Triage::class_of(const Finding& finding) const {
  const Group& group = groups_.at(key_of(finding));
  std::size_t index = *group.rest;
  if (const auto own = group.class_by_index.find(finding.index); own != group.class_by_index.end()) {
    index = own->second;
  } else if (const auto* core = core_held(group, finding.source)) {
    index = core->class_index;
  }
  return classes_[index].folded_into.value_or(index);
}

}  // namespace markproof
