// markdown-edit: after a character, token or line is deleted or inserted, `reparse` gives what a fresh parse gives.
#include <unordered_map>

#include "base/text.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/engine/discernment.hpp"
#include "jobs/rules/engine/trial.hpp"

namespace markproof {

extern const Rule kEdit;

namespace {

// A file has too many edits to try them all, each at the cost of a whole parse.
constexpr std::size_t kSpansOfALongFile = 32;
constexpr std::size_t kSourcesAtOnce = 64;

using ByteSpan = std::pair<std::size_t, std::size_t>;

// A token is a word, or a run of one other character.
bool continues_token(char before, char next) {
  const auto in_word = [](char c) { return is_alnum(c) || (c & 0x80) != 0; };
  return before == next || (in_word(before) && in_word(next));
}

// Each character, token and line of the text after `lead`, in order of place.
std::vector<ByteSpan> spans_of(std::string_view text, std::size_t lead) {
  std::vector<ByteSpan> spans;
  std::size_t character = lead;
  std::size_t token = lead;
  std::size_t line = lead;
  for (std::size_t at = lead + 1; at <= text.size(); ++at) {
    const bool is_end = at == text.size();
    if (is_end || !is_continuation(text[at])) spans.emplace_back(std::exchange(character, at), at);
    if (is_end || !continues_token(text[at - 1], text[at])) spans.emplace_back(std::exchange(token, at), at);
    if (is_end || text[at - 1] == '\n') spans.emplace_back(std::exchange(line, at), at);
  }
  std::ranges::sort(spans);
  spans.erase(std::ranges::unique(spans).begin(), spans.end());
  return spans;
}

std::vector<ByteSpan> spans_to_try(Trial& trial, std::string_view text, std::size_t lead) {
  std::vector<ByteSpan> all = spans_of(text, lead);
  const StreamSettings& settings = trial.judge.job().stream;
  if (trial.kind != CaseKind::File || settings.all_chunkings || text.size() <= settings.all_chunkings_bytes ||
      all.size() <= kSpansOfALongFile) {
    return all;
  }
  trial.judge.count("edits_sampled");
  std::vector<ByteSpan> some;
  some.reserve(kSpansOfALongFile);
  for (std::size_t n = 0; n < kSpansOfALongFile; ++n)
    some.push_back(all[(2 * n + 1) * all.size() / (2 * kSpansOfALongFile)]);
  return some;
}

// Requests to the codec, and which of their results must be equal.
class EditBatch {
 public:
  explicit EditBatch(Trial& trial) : trial_(trial) {}

  // Takes the span out of the text, puts it into the text that lacks it, and does one after the other.
  void add(std::size_t at, const std::string& text, std::size_t lead, ByteSpan span) {
    const auto [from, to] = span;
    const std::size_t whole = fresh(text);
    const std::size_t shorter = fresh(text.substr(0, from) + text.substr(to));
    const std::string_view part = requests_[whole].source.substr(from, to - from);
    const TextEdit deletion{from, to, ""};
    const TextEdit insertion{from, from, part};
    const auto compare = [&](std::string_view verb, std::size_t before, std::size_t after,
                             std::vector<TextEdit> edits) {
      comparisons_.push_back({at, before, after, requests_.size(), verb, part, from - lead});
      requests_.push_back({requests_[before].source, std::move(edits)});
    };
    compare("deleting", whole, shorter, {deletion});
    compare("inserting", shorter, whole, {insertion});
    if (part.size() > 1) compare("deleting and putting back", whole, whole, {deletion, insertion});
  }

  Result<> run() {
    const auto documents = TRY(trial_.judge.reparse(requests_));
    trial_.judge.count("edits_tried", comparisons_.size());
    for (const Comparison& one : comparisons_) TRY(compare(one, documents));
    requests_.clear();
    comparisons_.clear();
    fresh_.clear();
    return {};
  }

 private:
  struct Comparison {
    std::size_t at;      // of the case, in the trial
    std::size_t before;  // these three are numbers of requests
    std::size_t after;
    std::size_t edited;
    std::string_view verb;
    std::string_view part;
    std::size_t place;
  };

  // The number of the request that parses the text fresh.
  std::size_t fresh(const std::string& text) {
    const auto [entry, is_new] = fresh_.try_emplace(text, requests_.size());
    if (is_new) requests_.push_back({entry->first});
    return entry->second;
  }

  Result<> compare(const Comparison& one, const std::vector<Outcome<DocumentPtr>>& documents) {
    const auto context = [&] { return fmt::format("after {} {} at byte {}", one.verb, excerpt(one.part), one.place); };
    for (const std::size_t number : {one.before, one.after}) {
      if (documents[number]) continue;
      const Fault& fault = documents[number].error();
      if (!is_refusal(fault))
        trial_.report(one.at, faulted(kEdit, "a fresh reparse", fault, "given " + excerpt(requests_[number].source)));
      return {};
    }
    const CodecDocument& expected = **documents[one.after];
    const Outcome<DocumentPtr>& edited = documents[one.edited];
    CaseResult& result = trial_.results[one.at];
    if (!edited) trial_.report(one.at, faulted(kEdit, "reparse", edited.error(), context()));
    if (!edited || result.has(kEdit) || trial_.judge.agree(kEdit, expected, **edited, result)) return {};
    Failure failure = trial_.judge.mismatch(kEdit, context(), expected, **edited);
    if (trial_.judge.is_first_with_signature(failure)) {
      const auto again = TRY(trial_.judge.reparse({&requests_[one.after], 1})).front();
      if (again) TRY(trial_.judge.require_stable(requests_[one.after].source, expected, **again));
    }
    trial_.report(one.at, std::move(failure));
    return {};
  }

  Trial& trial_;
  std::unordered_map<std::string, std::size_t> fresh_;
  std::vector<ReparseRequest> requests_;
  std::vector<Comparison> comparisons_;
};

Batch<DocumentPtr> reparse_fresh(Judge& judge, std::span<const std::string_view> texts) {
  std::vector<ReparseRequest> requests;
  for (const std::string_view text : texts) requests.push_back({text});
  return judge.reparse(requests);
}

Result<> check_edits(Trial& trial) {
  const auto opened = TRY(reparse_fresh(trial.judge, trial.sources));
  if (std::ranges::any_of(opened, &Outcome<DocumentPtr>::has_value))
    TRY(require_discernment(trial.judge, "reparse", reparse_fresh));
  const std::string lead_in = trial.kind == CaseKind::Stream ? trial.judge.job().stream.lead_in : "";
  EditBatch batch(trial);
  for (std::size_t at = 0; at < trial.sources.size(); ++at) {
    if (!trial.admit(at, "reparse", opened[at])) continue;
    const std::string text = concat({lead_in, trial.sources[at]});
    for (const ByteSpan& span : spans_to_try(trial, text, lead_in.size())) {
      batch.add(at, text, lead_in.size(), span);
      if (trial.kind == CaseKind::File) TRY(batch.run());
    }
    if (at % kSourcesAtOnce == kSourcesAtOnce - 1) TRY(batch.run());
  }
  return batch.run();
}

}  // namespace

const Rule kEdit{
    .name = "markdown-edit",
    .cases = {CaseKind::Stream, CaseKind::File},
    .needs = {{Call::Reparse}},
    .check = check_edits,
};

}  // namespace markproof
