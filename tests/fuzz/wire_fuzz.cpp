// Any frames at all, through the decoder and into the real logic of both ends.
#include <cstdlib>

#include "support/toy_run.hpp"
#include "worker/membership.hpp"

// The input is frames, each after two bytes that give its length.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  const testing::ToyWorkload workload(1000, {3});
  const auto selection = coordinator::Selection::whole(workload.size());
  testing::MemoryLedger ledger;
  double now = 0;
  coordinator::Coordinator logic(testing::toy_assignment(workload, selection), {}, ledger, now);
  worker::Membership membership(1, {}, now);

  for (std::string_view rest(reinterpret_cast<const char*>(data), size); rest.size() > 2; now += 7) {
    const std::string_view frame = rest.substr(2, std::uint8_t(rest[0]) | std::uint8_t(rest[1]) << 8);
    rest.remove_prefix(2 + frame.size());
    const auto message = wire::decode(frame);
    if (!message) continue;
    if (!wire::decode(wire::encode(*message))) std::abort();
    membership.receive(*message, now);
    logic.receive(*message, now);
    logic.tick(now);
    for (const wire::Message& answer : logic.take_outbox().messages) {
      if (!wire::decode(wire::encode(answer))) std::abort();
    }
    if (ledger.totals.done.size() > 0 && std::prev(ledger.totals.done.ranges().end())->second > 1000) std::abort();
  }
  return 0;
}
