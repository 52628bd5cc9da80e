// Shows another process which call a codec is in, so that a crash or a hang can be laid at that call's door.
#pragma once

#include <atomic>
#include <limits>
#include <map>

#include "base/platform/limits.hpp"
#include "codec/codec.hpp"
#include "codec/external/mishaps.hpp"

namespace markproof::worker {

// Lives in memory that both processes share.
struct CallMarker {
  enum class Memory : std::uint8_t {
    Enough,
    Lacking,      // an allocation failed
    PassedLimit,  // and that within the limit of one isolated call, so the codec is to blame
  };
  std::atomic<std::uint64_t> call = 0;  // the number of the call in progress, from 1; 0 between calls
  Memory memory = Memory::Enough;
  bool call_is_limited = false;
  Mishaps mishaps;  // the worker sets the handling before each piece, and reads the rest after it
};

// How to run a case that is under suspicion: one input a call, and without the calls that are known to be deadly.
struct Isolation {
  std::map<std::uint64_t, Fault> faults;  // by call number: the call is not made, and has this outcome
  bool rest_fail = false;                 // every call after the last of those fails as it did
  std::uint64_t memory_mib = 0;           // what each call may take, or 0 if the codec is in another process
};

class WatchedCodec final : public Codec {
 public:
  WatchedCodec(Codec& inner, CallMarker& marker, std::optional<Isolation> isolation)
      : inner_(inner), marker_(marker), isolation_(std::move(isolation)) {}

  [[nodiscard]] Capabilities capabilities() const override { return inner_.capabilities(); }
  Coverage* coverage() override { return inner_.coverage(); }
  Batch<DocumentPtr> read(Call what, std::span<const std::string_view> in) override {
    return watch(&Codec::read, in, what);
  }
  Batch<std::string> write(Call what, std::span<const DocumentPtr> in) override {
    return watch(&Codec::write, in, what);
  }
  Batch<std::string> transform(Call what, std::span<const std::string_view> in) override {
    return watch(&Codec::transform, in, what);
  }
  Batch<std::string> push(Call what, std::span<const StorageRequest> in) override {
    return watch(&Codec::push, in, what);
  }
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> in) override { return watch(&Codec::parse_slice, in); }
  Batch<Replay> replay(std::span<const ReplayRequest> in) override { return watch(&Codec::replay, in); }
  Batch<DocumentPtr> reparse(std::span<const ReparseRequest> in) override { return watch(&Codec::reparse, in); }
  Batch<DocumentPtr> from_document(std::span<const Node> in) override { return watch(&Codec::from_document, in); }

 private:
  // `what` is the Call, for the methods that take one.
  template <typename Out, typename... Parameters, typename In>
  Batch<Out> watch(Batch<Out> (Codec::*method)(Parameters...), std::span<const In> inputs, auto... what) {
    const auto call = [&](std::span<const In> some) -> Batch<Out> {
      if (const Fault* fault = known_fault(++calls_)) return std::vector<Outcome<Out>>{std::unexpected(*fault)};
      const bool limited = isolation_ && isolation_->memory_mib > 0;
      if (limited) marker_.call_is_limited = limit_memory_growth(isolation_->memory_mib);
      marker_.call.store(calls_, std::memory_order_relaxed);
      Batch<Out> outcomes = (inner_.*method)(what..., some);
      marker_.call.store(0, std::memory_order_relaxed);
      if (limited) lift_memory_limit();
      return outcomes;
    };
    if (!isolation_) return call(inputs);
    std::vector<Outcome<Out>> outcomes;
    for (const In& input : inputs) outcomes.push_back(std::move(TRY(call(std::span(&input, 1))).at(0)));
    return outcomes;
  }

  [[nodiscard]] const Fault* known_fault(std::uint64_t number) const {
    if (!isolation_ || isolation_->faults.empty()) return nullptr;
    const auto& faults = isolation_->faults;
    const auto found = faults.find(isolation_->rest_fail ? std::min(number, faults.rbegin()->first) : number);
    return found == faults.end() ? nullptr : &found->second;
  }

  Codec& inner_;
  CallMarker& marker_;
  std::optional<Isolation> isolation_;
  std::uint64_t calls_ = 0;
};

}  // namespace markproof::worker
