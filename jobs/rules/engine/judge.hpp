// What every rule needs: calls to the codec, counted and remembered, and the comparison of their results.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "jobs/job.hpp"
#include "jobs/rules/engine/case_result.hpp"
#include "jobs/rules/engine/memo.hpp"
#include "jobs/rules/engine/shared_work.hpp"

namespace markproof {

class Judge {
 public:
  // Both must outlive it.
  Judge(const Job& job, Codec& codec);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }

  // `parse` and `write` remember an external codec's answers. A codec in this process answers faster than a memo would.
  Batch<DocumentPtr> parse(std::span<const std::string_view> sources);
  Batch<std::string> write(Call call, std::span<const DocumentPtr> documents);

  Batch<DocumentPtr> read(Call call, std::span<const std::string_view> texts);
  Batch<std::string> transform(Call call, std::span<const std::string_view> texts);
  Batch<std::string> push(Call call, std::span<const StorageRequest> requests);
  Batch<DocumentPtr> reparse(std::span<const ReparseRequest> requests);
  Batch<DocumentPtr> from_document(std::span<const Node> documents);
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> requests);
  Batch<Replay> replay(std::span<const ReplayRequest> requests);

  // Equality as the job declares it.
  [[nodiscard]] bool same(const CodecDocument& a, const CodecDocument& b) const;
  // The same, noting in the result when the declaration was needed.
  bool agree(const Rule& rule, const CodecDocument& a, const CodecDocument& b, CaseResult& result) const;
  // `context` opens the detail: the serialized text, or the chunking.
  [[nodiscard]] Failure mismatch(const Rule& rule, std::string_view context, const CodecDocument& expected,
                                 const CodecDocument& actual) const;

  // A codec whose documents differ between two parses would fail every rule. So the first failure with each signature
  // is confirmed: the caller parses its text again and hands both documents to `require_stable`.
  bool is_first_with_signature(const Failure& failure) { return signatures_.insert(failure.signature).second; }
  Result<> require_stable(std::string_view text, const CodecDocument& once, const CodecDocument& again) const;
  // Both steps, for a document that `parse` gave.
  Result<> confirm(const Failure& failure, std::string_view text, const CodecDocument& document);

  // Adds nothing for 0, so that a tally names only what happened.
  void count(std::string_view name, std::uint64_t amount = 1);
  Tally take_tally();

  SharedWork shared;  // what rules have learnt of this codec

 private:
  template <typename T, typename... Parameters, typename Input>
  Batch<T> ask(Batch<T> (Codec::*method)(Parameters...), std::span<const Input> inputs, auto... call);

  const Job& job_;
  Codec& codec_;
  Capabilities capabilities_;
  bool exact_;
  Memo<DocumentPtr> parsed_;
  std::map<Call, Memo<std::string>> written_;
  std::set<std::string> signatures_;
  Tally tally_;
};

inline bool is_refusal(const Fault& fault) { return fault.type == Fault::Type::Refused; }

// A call that gave no result, as a failure of `rule` if the codec refused and of `thrown` otherwise. `call`
// names it in the signature; `context`, if any, opens the detail.
Failure faulted(const Rule& rule, std::string_view call, const Fault& fault, std::string_view context = "",
                const Rule& thrown = kMarkdownThrows);

}  // namespace markproof
