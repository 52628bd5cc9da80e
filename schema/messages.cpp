#include "schema/messages.hpp"

#include <messages_generated.h>
#include <sodium.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace markproof::wire {

namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

// The verifier reads the root offset and the file identifier before it looks at the size.
constexpr std::size_t kShortestFrame = 16;

// A frame that the verifier passes and whose values make no sense.
struct Malformed {};

void require(bool condition) {
  if (!condition) throw Malformed{};
}

auto pack(Builder& out, const Tally::value_type& count) {
  return fb::CreateCount(out, out.CreateString(count.first), count.second);
}
auto pack(Builder& out, const Finding& it) {
  return fb::CreateFinding(
      out, it.index, out.CreateString(it.rule), out.CreateString(it.identity), out.CreateString(it.source),
      out.CreateString(it.signature), out.CreateString(it.detail),
      it.fault ? flatbuffers::Optional<std::uint8_t>(std::to_underlying(*it.fault)) : flatbuffers::nullopt);
}
auto pack(Builder& out, const Discovery& it) { return fb::CreateDiscovery(out, it.index, out.CreateString(it.bytes)); }
auto pack(Builder& out, const Checkpoint& it) { return fb::CreateCheckpoint(out, it.state, out.CreateVector(it.cuts)); }
auto pack(Builder& out, const Stretch& it) { return fb::CreateStretch(out, pack(out, it.from), it.until); }
auto pack(Builder& out, const ChunkedFinding& it) {
  return fb::CreateChunkedFinding(out, pack(out, it.finding), out.CreateVector(it.cuts));
}

auto pack_all(Builder& out, const auto& items) {
  std::vector<decltype(pack(out, *items.begin()))> packed;
  packed.reserve(items.size());
  for (const auto& item : items) packed.push_back(pack(out, item));
  return out.CreateVector(packed);
}

auto pack(Builder& out, const Exploration& it) {
  const fb::Range prefixes(it.prefixes.begin, it.prefixes.end);
  return fb::CreateExploration(out, it.index, &prefixes, pack_all(out, it.states));
}
auto pack(Builder& out, const Explored& it) {
  return fb::CreateExplored(out, it.prefixes, pack_all(out, it.reached), pack_all(out, it.findings),
                            pack_all(out, it.tally), out.CreateVectorOfStrings(it.hidden));
}
fb::Step pack(std::optional<Step> step) { return step ? fb::Step(step->wave, step->number) : fb::Step(); }

Offset<fb::Errand> pack(Builder& out, const std::optional<Errand>& it) {
  return it ? fb::CreateErrand(out, it->number, it->bytes ? out.CreateString(*it->bytes) : 0) : 0;
}

auto pack(Builder& out, const Work& it) {
  const fb::Range positions(it.positions.begin, it.positions.end);
  const fb::Step step = pack(it.step);
  return fb::CreateWork(out, &positions, pack_all(out, it.result.tally), pack_all(out, it.result.findings), it.seconds,
                        it.cpu_seconds, it.step ? &step : nullptr, it.step ? pack(out, it.explored) : 0,
                        it.reached.empty() ? 0 : out.CreateString(it.reached.encode()), pack(out, it.errand),
                        it.result.discoveries.empty() ? 0 : pack_all(out, it.result.discoveries));
}

auto pack(Builder& out, const Hello& it) {
  std::vector<std::uint8_t> calls;
  for (const CallInfo& about : kCalls) {
    if (it.capabilities.has(about.call)) calls.push_back(std::to_underlying(about.call));
  }
  return fb::CreateHello(out, out.CreateString(it.name), out.CreateString(it.codec_build), out.CreateVector(calls),
                         it.capabilities.takes_bytes, it.capabilities.takes_halves, it.capabilities.external);
}
auto pack(Builder& out, const Refusal& it) { return fb::CreateRefusal(out, out.CreateString(it.reason)); }
auto pack(Builder& out, const Welcome& it) {
  return fb::CreateWelcome(out, out.CreateString(*it.job), out.CreateString(it.fingerprint), it.heartbeat_seconds);
}
auto pack(Builder& out, const Request& it) { return fb::CreateRequest(out, it.work ? pack(out, *it.work) : 0); }
auto pack(Builder& out, const Lease& it) {
  const fb::Range positions(it.positions.begin, it.positions.end);
  std::vector<fb::Range> indexes;
  indexes.reserve(it.indexes.size());
  for (const Range range : it.indexes) indexes.emplace_back(range.begin, range.end);
  const fb::Step step = pack(it.step);
  return fb::CreateLease(out, &positions, out.CreateVectorOfStructs(indexes), it.seconds, it.step ? &step : nullptr,
                         it.step ? pack(out, it.task) : 0, pack(out, it.errand),
                         it.sheet.empty() ? 0 : out.CreateString(it.sheet));
}
auto pack(Builder& out, const Heartbeat& /*it*/) { return fb::CreateHeartbeat(out); }
auto pack(Builder& out, const Wait& /*it*/) { return fb::CreateWait(out); }
auto pack(Builder& out, const Cancel& /*it*/) { return fb::CreateCancel(out); }
auto pack(Builder& out, const Rejoin& /*it*/) { return fb::CreateRejoin(out); }
auto pack(Builder& out, const Over& it) { return fb::CreateOver(out, out.CreateString(it.error)); }
auto pack(Builder& out, const Goodbye& it) {
  return fb::CreateGoodbye(out, out.CreateString(it.error), it.fatal, it.too_faulty);
}

template <typename Table>
std::pair<fb::Body, Offset<void>> tagged(Offset<Table> table) {
  return {fb::Body{fb::BodyTraits<Table>::enum_value}, table.Union()};
}

double duration(double seconds) {
  require(std::isfinite(seconds) && seconds >= 0);
  return seconds;
}

// Turns a verified frame into values.
class Unpacker {
 public:
  explicit Unpacker(std::size_t frame_size) : budget_(frame_size) {}

  Body body(const fb::Envelope& it) {
    switch (it.body_type()) {
      case fb::Body::Hello: return unpack(it.body_as_Hello());
      case fb::Body::Refusal: return Refusal{unpack(it.body_as_Refusal()->reason())};
      case fb::Body::Welcome: return unpack(it.body_as_Welcome());
      case fb::Body::Request: return Request{unpack(it.body_as_Request()->work())};
      case fb::Body::Lease: return unpack(it.body_as_Lease());
      case fb::Body::Heartbeat: return Heartbeat{};
      case fb::Body::Wait: return Wait{};
      case fb::Body::Cancel: return Cancel{};
      case fb::Body::Rejoin: return Rejoin{};
      case fb::Body::Over: return Over{unpack(it.body_as_Over()->error())};
      case fb::Body::Goodbye: return unpack(it.body_as_Goodbye());
      default: throw Malformed{};
    }
  }

 private:
  // Tables may share one string or list, so a small frame could otherwise unpack to any size.
  void spend(std::size_t bytes) {
    require(bytes <= budget_);
    budget_ -= bytes;
  }

  template <typename All, typename T>
  All unpack_all(const flatbuffers::Vector<T>* packed) {
    All all;
    for (const auto* item : *packed) all.insert(all.end(), unpack(item));
    return all;
  }

  std::string unpack(const flatbuffers::String* text) {
    spend(text->size());
    return text->str();
  }
  Cuts unpack(const flatbuffers::Vector<std::uint32_t>* cuts) {
    spend(cuts->size() * sizeof(std::uint32_t));
    return {cuts->begin(), cuts->end()};
  }
  static Range unpack(const fb::Range* range) {
    // The verifier holds a vector only to the alignment of its length.
    require(reinterpret_cast<std::uintptr_t>(range) % alignof(fb::Range) == 0);
    require(range->begin() <= range->end());
    return {range->begin(), range->end()};
  }
  Tally::value_type unpack(const fb::Count* it) { return {unpack(it->name()), it->value()}; }
  Finding unpack(const fb::Finding* it) {
    std::optional<Fault::Type> fault;
    if (it->fault()) fault = static_cast<Fault::Type>(*it->fault());
    require(!fault || *fault <= Fault::Type::TimedOut);
    return {it->index(),
            unpack(it->rule()),
            unpack(it->identity()),
            unpack(it->source()),
            unpack(it->signature()),
            unpack(it->detail()),
            fault};
  }
  Discovery unpack(const fb::Discovery* it) { return {it->index(), unpack(it->bytes())}; }
  Checkpoint unpack(const fb::Checkpoint* it) {
    require(it->cuts()->size() > 0);
    return {it->state(), unpack(it->cuts())};
  }
  Stretch unpack(const fb::Stretch* it) { return {unpack(it->from()), it->until()}; }
  ChunkedFinding unpack(const fb::ChunkedFinding* it) { return {unpack(it->finding()), unpack(it->cuts())}; }
  Explored unpack(const fb::Explored* it) {
    return {it->prefixes(), unpack_all<std::vector<Checkpoint>>(it->reached()),
            unpack_all<std::vector<ChunkedFinding>>(it->findings()),
            it->hidden() != nullptr ? unpack_all<std::vector<std::string>>(it->hidden()) : std::vector<std::string>(),
            unpack_all<Tally>(it->tally())};
  }

  Goodbye unpack(const fb::Goodbye* it) { return {unpack(it->error()), it->fatal(), it->too_faulty()}; }
  std::optional<Errand> unpack(const fb::Errand* it) {
    if (it == nullptr) return std::nullopt;
    return Errand{it->number(), it->bytes() != nullptr ? std::optional(unpack(it->bytes())) : std::nullopt};
  }

  std::shared_ptr<Work> unpack(const fb::Work* it) {
    if (it == nullptr) return nullptr;
    Work work{.positions = unpack(it->positions()),
              .result = {unpack_all<Tally>(it->tally()), unpack_all<std::vector<Finding>>(it->findings())},
              .seconds = duration(it->seconds()),
              .cpu_seconds = duration(it->cpu_seconds()),
              .errand = unpack(it->errand())};
    if (it->discoveries() != nullptr) work.result.discoveries = unpack_all<std::vector<Discovery>>(it->discoveries());
    if (it->reached() != nullptr) {
      auto reached = CodeSet::decode(unpack(it->reached()));
      require(reached.has_value());
      work.reached = *std::move(reached);
    }
    if (const fb::Step* step = it->step()) {
      require(it->explored() != nullptr);
      work.step = Step{step->wave(), step->number()};
      work.explored = unpack(it->explored());
    }
    return std::make_shared<Work>(std::move(work));
  }

  Hello unpack(const fb::Hello* it) {
    Capabilities can{.takes_bytes = it->takes_bytes(), .takes_halves = it->takes_halves(), .external = it->external()};
    for (const std::uint8_t call : *it->calls()) {
      if (call < kCalls.size()) can.calls.add(kCalls[call].call);
    }
    return {unpack(it->name()), unpack(it->codec_build()), can};
  }

  Welcome unpack(const fb::Welcome* it) {
    return {std::make_shared<std::string>(unpack(it->job())), unpack(it->fingerprint()),
            duration(it->heartbeat_seconds())};
  }

  Lease unpack(const fb::Lease* it) {
    Lease lease{unpack(it->positions()), unpack_all<std::vector<Range>>(it->indexes()), duration(it->seconds())};
    if (const fb::Step* step = it->step()) {
      const fb::Exploration* task = it->task();
      require(task != nullptr && lease.positions.size() == 1 && lease.indexes.size() == 1);
      lease.step = Step{step->wave(), step->number()};
      lease.task = {task->index(), unpack(task->prefixes()), unpack_all<std::vector<Stretch>>(task->states())};
    }
    if (it->sheet() != nullptr) lease.sheet = unpack(it->sheet());
    lease.errand = unpack(it->errand());
    require(!lease.errand || lease.errand->bytes);
    return lease;
  }

  std::size_t budget_;
};

}  // namespace

std::string encode(const Message& message) {
  Builder out;
  const auto [type, body] = std::visit([&](const auto& it) { return tagged(pack(out, it)); }, message.body);
  fb::FinishEnvelopeBuffer(
      out, fb::CreateEnvelope(out, message.protocol, message.run, message.worker, message.sequence, type, body));
  return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
}

std::optional<Message> decode(std::string_view frame) try {
  require(frame.size() >= kShortestFrame && frame.size() <= kMaxCoordinatorFrame);
  // ZeroMQ hands out frames at odd addresses, which the verifier does not notice.
  std::vector<std::uint64_t> aligned((frame.size() + 7) / 8);
  std::memcpy(aligned.data(), frame.data(), frame.size());
  constexpr int kMaxDepth = 8;
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(aligned.data()), frame.size(), kMaxDepth,
                                 frame.size());
  require(fb::VerifyEnvelopeBuffer(verifier));
  const fb::Envelope& it = *fb::GetEnvelope(aligned.data());
  return Message{Unpacker(frame.size()).body(it), it.run(), it.worker(), it.sequence(), it.protocol()};
} catch (const Malformed&) {
  return std::nullopt;
}

std::uint64_t random_id() {
  std::uint64_t id = 0;
  while (id == 0) randombytes_buf(&id, sizeof id);
  return id;
}

}  // namespace markproof::wire
