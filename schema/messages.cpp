#include "schema/messages.hpp"

#include <messages_generated.h>
#include <sodium.h>

#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>

namespace markproof::wire {

namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;
using Flags = std::array<std::uint8_t, sizeof(Capabilities)>;
static_assert(alignof(Capabilities) == 1, "Capabilities travels as a list of booleans");

// The verifier reads the root offset and the file identifier before it looks at the size.
constexpr std::size_t kShortestFrame = 16;

// A frame that the verifier passes and whose values make no sense.
struct Malformed {};

void require(bool condition) {
  if (!condition) throw Malformed{};
}

template <typename T>
auto pack_all(Builder& out, const T& items, auto pack_one) {
  std::vector<decltype(pack_one(*items.begin()))> packed;
  packed.reserve(items.size());
  for (const auto& item : items) packed.push_back(pack_one(item));
  return out.CreateVector(packed);
}

auto pack(Builder& out, const Tally& tally) {
  return pack_all(out, tally,
                  [&](const auto& count) { return fb::CreateCount(out, out.CreateString(count.first), count.second); });
}

auto pack(Builder& out, const std::vector<Finding>& findings) {
  return pack_all(out, findings, [&](const Finding& it) {
    return fb::CreateFinding(out, it.index, out.CreateString(it.rule), out.CreateString(it.identity),
                             out.CreateString(it.source), out.CreateString(it.signature), out.CreateString(it.detail));
  });
}

Offset<fb::Work> pack(Builder& out, const Work& work) {
  const fb::Range positions(work.positions.begin, work.positions.end);
  return fb::CreateWork(out, &positions, pack(out, work.result.tally), pack(out, work.result.findings), work.seconds,
                        work.cpu_seconds);
}

auto pack(Builder& out, const Hello& it) {
  const auto flags = std::bit_cast<Flags>(it.capabilities);
  return fb::CreateHello(out, out.CreateString(it.name), out.CreateString(it.codec_build),
                         out.CreateVector(flags.data(), flags.size()));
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
  return fb::CreateLease(out, &positions, out.CreateVectorOfStructs(indexes), it.seconds);
}
auto pack(Builder& out, const Heartbeat& /*it*/) { return fb::CreateHeartbeat(out); }
auto pack(Builder& out, const Wait& /*it*/) { return fb::CreateWait(out); }
auto pack(Builder& out, const Cancel& /*it*/) { return fb::CreateCancel(out); }
auto pack(Builder& out, const Rejoin& /*it*/) { return fb::CreateRejoin(out); }
auto pack(Builder& out, const Over& it) { return fb::CreateOver(out, out.CreateString(it.error)); }
auto pack(Builder& out, const Goodbye& it) { return fb::CreateGoodbye(out, out.CreateString(it.error), it.fatal); }

template <typename Table>
std::pair<fb::Body, Offset<void>> tagged(Offset<Table> table) {
  return {fb::Body{fb::BodyTraits<Table>::enum_value}, table.Union()};
}

double duration(double seconds) {
  require(std::isfinite(seconds) && seconds >= 0);
  return seconds;
}

Range unpack(const fb::Range& range) {
  require(range.begin() <= range.end());
  return {range.begin(), range.end()};
}

Tally unpack(const flatbuffers::Vector<Offset<fb::Count>>& counts) {
  Tally tally;
  for (const fb::Count* count : counts) tally[count->name()->str()] = count->value();
  return tally;
}

std::vector<Finding> unpack(const flatbuffers::Vector<Offset<fb::Finding>>& packed) {
  std::vector<Finding> findings;
  findings.reserve(packed.size());
  std::size_t bytes = 0;
  for (const fb::Finding* it : packed) {
    // Tables may share one string, so a small frame could otherwise unpack to any size.
    bytes += it->rule()->size() + it->identity()->size() + it->source()->size() + it->signature()->size() +
             it->detail()->size();
    require(bytes <= kMaxCoordinatorFrame);
    findings.push_back({it->index(), it->rule()->str(), it->identity()->str(), it->source()->str(),
                        it->signature()->str(), it->detail()->str()});
  }
  return findings;
}

Request unpack(const fb::Request& request) {
  const fb::Work* work = request.work();
  if (work == nullptr) return {};
  return {std::make_shared<Work>(Work{.positions = unpack(*work->positions()),
                                      .result = {unpack(*work->tally()), unpack(*work->findings())},
                                      .seconds = duration(work->seconds()),
                                      .cpu_seconds = duration(work->cpu_seconds())})};
}

Hello unpack(const fb::Hello& hello) {
  Flags flags{};
  const auto& sent = *hello.capabilities();
  for (std::uint32_t i = 0; i < sent.size() && i < flags.size(); ++i) flags[i] = sent[i] != 0 ? 1 : 0;
  return {hello.name()->str(), hello.codec_build()->str(), std::bit_cast<Capabilities>(flags)};
}

Welcome unpack(const fb::Welcome& welcome) {
  return {std::make_shared<std::string>(welcome.job()->str()), welcome.fingerprint()->str(),
          duration(welcome.heartbeat_seconds())};
}

Lease unpack(const fb::Lease& packed) {
  Lease lease{.positions = unpack(*packed.positions()), .seconds = duration(packed.seconds())};
  for (const fb::Range* range : *packed.indexes()) lease.indexes.push_back(unpack(*range));
  return lease;
}

Body unpack_body(const fb::Envelope& it) {
  switch (it.body_type()) {
    case fb::Body::Hello: return unpack(*it.body_as_Hello());
    case fb::Body::Refusal: return Refusal{it.body_as_Refusal()->reason()->str()};
    case fb::Body::Welcome: return unpack(*it.body_as_Welcome());
    case fb::Body::Request: return unpack(*it.body_as_Request());
    case fb::Body::Lease: return unpack(*it.body_as_Lease());
    case fb::Body::Heartbeat: return Heartbeat{};
    case fb::Body::Wait: return Wait{};
    case fb::Body::Cancel: return Cancel{};
    case fb::Body::Rejoin: return Rejoin{};
    case fb::Body::Over: return Over{it.body_as_Over()->error()->str()};
    case fb::Body::Goodbye: return Goodbye{it.body_as_Goodbye()->error()->str(), it.body_as_Goodbye()->fatal()};
    default: throw Malformed{};
  }
}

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
  return Message{unpack_body(it), it.run(), it.worker(), it.sequence(), it.protocol()};
} catch (const Malformed&) {
  return std::nullopt;
}

std::uint64_t random_id() {
  std::uint64_t id = 0;
  while (id == 0) randombytes_buf(&id, sizeof id);
  return id;
}

double monotonic_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace markproof::wire
