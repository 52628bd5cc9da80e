// The coordinator's logic, its helpers and its messages, with no process or socket.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "simulation.hpp"
#include "support/toy_run.hpp"

namespace markproof::testing {
namespace {

using coordinator::Coordinator;
using coordinator::RangeSet;
using coordinator::Selection;
using ::testing::HasSubstr;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

TEST(Simulation, EverySeedGivesTheUndisturbedResult) {
  const std::uint64_t first = setting("MARKPROOF_FIRST_SEED", 1);
  const std::uint64_t count = setting("MARKPROOF_SEEDS", 300);
  Tally happened;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const Simulated run = simulate(seed);
    EXPECT_EQ(run.failure, "") << "replay it with: ./dev test-faults seed " << seed;
    add_to(happened, run.happened);
  }
  for (const char* name : {"dropped", "doubled", "delayed", "deaths", "pauses", "departures", "restarts", "stalls",
                           "partial", "shards_done", "shards_lost", "shards_reissued", "shards_discarded"}) {
    fmt::print("{}: {}\n", name, happened[name]);
    EXPECT_TRUE(count < 100 || happened[name] > 0) << "no seed had any of " << name;
  }
}

TEST(Simulation, ASeedReplays) {
  EXPECT_EQ(simulate(42).happened, simulate(42).happened);
  EXPECT_NE(simulate(42).happened, simulate(43).happened);
}

class Logic : public ::testing::Test {
 protected:
  // The answer to a message.
  wire::Message say(std::uint64_t worker, wire::Body body, std::uint64_t run = 7) {
    logic.receive({std::move(body), run, worker, sequences[worker]}, now);
    return answer_to(worker);
  }
  wire::Message answer_to(std::uint64_t worker) {
    coordinator::Outbox outbox = logic.take_outbox();
    notes.insert(notes.end(), outbox.notes.begin(), outbox.notes.end());
    for (const wire::Message& message : outbox.messages) last[message.worker] = message;
    return last[worker];
  }
  wire::Message ask(std::uint64_t worker, const std::optional<wire::Work>& work = std::nullopt) {
    ++sequences[worker];
    return say(worker, wire::Request{work ? std::make_shared<wire::Work>(*work) : nullptr});
  }
  wire::Work whole(const wire::Message& message, double per_second) {
    const auto& lease = std::get<wire::Lease>(message.body);
    wire::Work work = workload.work_on(lease, lease.positions.size());
    work.seconds = lease.positions.size() / per_second;
    return work;
  }
  static Range leased(const wire::Message& message) { return std::get<wire::Lease>(message.body).positions; }

  ToyWorkload workload{100000, {}};
  Selection selection = Selection::whole(100000);
  MemoryLedger ledger;
  double now = 0;
  Coordinator logic{toy_assignment(workload, selection), {}, ledger, now};
  std::map<std::uint64_t, std::uint64_t> sequences;
  std::map<std::uint64_t, wire::Message> last;
  std::vector<std::string> notes;
};

TEST_F(Logic, SizesShardsByEachWorkersSpeed) {
  wire::Message fast = ask(1);
  wire::Message slow = ask(2);
  for (int round = 0; round < 5; ++round) {
    fast = ask(1, whole(fast, 1000));
    slow = ask(2, whole(slow, 20));
  }
  EXPECT_NEAR(leased(fast).size(), 1000, 1);
  EXPECT_NEAR(leased(slow).size(), 20, 1);
}

TEST_F(Logic, HeartbeatsKeepALeaseAndSilenceLosesIt) {
  const Range held = leased(ask(1));
  for (; now < 100; now += 10) {
    EXPECT_TRUE(say(1, wire::Heartbeat{}).as<wire::Wait>());
    logic.tick(now);
  }
  logic.tick(now += 31);
  EXPECT_EQ(leased(ask(2)), held);
  EXPECT_TRUE(say(1, wire::Heartbeat{}).as<wire::Cancel>());
  EXPECT_TRUE(ledger.findings.empty());
}

TEST_F(Logic, CopiesAStragglerWhenNothingElseIsLeft) {
  const Range held = leased(ask(1));
  wire::Message other = ask(2);
  while (other.as<wire::Lease>() != nullptr) other = ask(2, whole(other, 1e6));
  logic.tick(now += 5);
  other = answer_to(2);
  EXPECT_EQ(leased(other), held);
  EXPECT_TRUE(ask(2, whole(other, 1)).as<wire::Over>());
  EXPECT_TRUE(last[1].as<wire::Over>());
  EXPECT_EQ(ledger.totals.tally["cases"], 100000);
}

TEST_F(Logic, NamesACaseThatTakesEveryWorkerDownAndMakesNoFindingOfIt) {
  wire::Message message = ask(1);
  for (std::uint64_t worker = 1; !logic.ending();) {
    if (leased(message).begin <= 500 && leased(message).end > 500) {
      logic.lose(worker++, now);
      if (!logic.ending()) message = ask(worker);
    } else {
      message = ask(worker, whole(message, 1000));
    }
  }
  EXPECT_THAT(logic.ending()->error().message, HasSubstr("lost on the case case 500."));
  EXPECT_EQ(std::ranges::count(ledger.findings, 500, &Finding::index), 0);
}

TEST_F(Logic, TurnsAwayAnotherBuildOrProtocolAndSaysWhy) {
  EXPECT_THAT(std::get<wire::Refusal>(say(1, wire::Hello{"w", "other"}).body).reason,
              HasSubstr("codec build is other"));
  logic.receive({.body = wire::Hello{"w", "build"}, .worker = 2, .protocol = 99}, now);
  EXPECT_THAT(std::get<wire::Refusal>(answer_to(2).body).reason, HasSubstr("protocol 99"));
  EXPECT_THAT(notes, ::testing::ElementsAre(HasSubstr("codec build"), HasSubstr("protocol")));
}

TEST_F(Logic, TakesNoResultOfAnotherRunOrOutsideItsRange) {
  wire::Work work = whole(ask(1), 1);
  ++sequences[1];
  EXPECT_TRUE(say(1, wire::Request{std::make_shared<wire::Work>(work)}, 8).as<wire::Rejoin>());
  work.result.findings.push_back({.index = 9, .rule = "a"});
  ask(1, work);
  ask(1, wire::Work{.positions = {99999, 100001}});
  EXPECT_EQ(ledger.totals.done.size(), 0);
  EXPECT_EQ(ledger.totals.events["bad_frames"], 2);
}

TEST_F(Logic, SaysThatItHasNoWorkersAndThenGivesUp) {
  logic.tick(now = 10);
  answer_to(0);
  EXPECT_THAT(notes, ::testing::ElementsAre(HasSubstr("no workers")));
  EXPECT_FALSE(logic.ending());
  logic.tick(now = 601);
  EXPECT_THAT(logic.ending()->error().message, HasSubstr("no workers for 600 s"));
}

TEST(RangeSets, AgreeWithABitmap) {
  std::mt19937 random(1);
  RangeSet set;
  std::vector<bool> bits(500);
  for (int round = 0; round < 3000; ++round) {
    const std::uint64_t begin = random() % 490;
    const Range range{begin, begin + 1 + random() % 10};
    const auto first = std::find(bits.begin() + range.begin, bits.begin() + range.end, false);
    const Range gap(first - bits.begin(), std::find(first, bits.begin() + range.end, true) - bits.begin());
    ASSERT_EQ(set.first_gap(range), gap);
    set.add(gap);
    std::fill(bits.begin() + gap.begin, bits.begin() + gap.end, true);
  }
  EXPECT_EQ(set.size(), std::ranges::count(bits, true));
  EXPECT_LE(set.ranges().size(), 2);
}

TEST(Selections, ShardsPartitionEverySection) {
  const std::vector<Range> sections = {{0, 1}, {1, 2}, {2, 1000}, {1000, 1000}, {1000, 1003}, {1003, 90000}};
  for (const std::uint64_t count : {1, 2, 7, 100}) {
    RangeSet all;
    for (std::uint64_t number = 1; number <= count; ++number) {
      const Selection shard = Selection::shard(sections, number, count);
      EXPECT_NEAR(shard.size(), 90000.0 / count, 9000.0 / count);
      EXPECT_EQ(shard.sections(sections).back().end, shard.size());
      for (const Range range : shard.indexes({0, shard.size()})) {
        ASSERT_FALSE(all.overlaps(range));
        all.add(range);
      }
    }
    EXPECT_TRUE(all.covers({0, 90000}));
  }
}

TEST(Selections, PutTheRestAfterTheFailures) {
  Selection order;
  order.append({3, 4});
  order.append({7, 9});
  order.append_the_rest(10);
  EXPECT_EQ(order.indexes({0, 10}), (std::vector<Range>{{3, 4}, {7, 9}, {0, 3}, {4, 7}, {9, 10}}));
  EXPECT_EQ(order.indexes({2, 4}), (std::vector<Range>{{8, 9}, {0, 1}}));
}

TEST(Messages, SurviveAnyAddressAndRefuseDamage) {
  const Finding finding{5, "rule", "\"a\"", std::string("a\0b", 3), "signature", "detail"};
  const wire::Work work{{1, 9}, {{{"cases", 8}}, {finding}}, 0.5, 0.25, wire::Step{2, 3}, {4, {{6, {1, 2}}}}};
  const std::string frame = wire::encode({wire::Request{std::make_shared<wire::Work>(work)}, 1, 2, 3});
  for (std::size_t offset = 0; offset < 8; ++offset) {
    const std::string shifted = std::string(offset, ' ') + frame;
    const auto message = wire::decode(std::string_view(shifted).substr(offset));
    ASSERT_TRUE(message);
    EXPECT_EQ(message->as<wire::Request>()->work->result.findings, work.result.findings);
    EXPECT_EQ(wire::encode(*message), frame);
  }
  for (std::size_t size = 0; size + 8 < frame.size(); ++size) EXPECT_FALSE(wire::decode(frame.substr(0, size))) << size;
  EXPECT_FALSE(wire::decode(wire::encode({wire::Lease{.positions = {9, 1}}})));
}

}  // namespace
}  // namespace markproof::testing
