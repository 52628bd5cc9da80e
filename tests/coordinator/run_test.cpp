// Real worker processes with planted codecs, and the run store.
#include "cli/run.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/files.hpp"
#include "jobs/parts/job_file.hpp"
#include "jobs/parts/job_workload.hpp"
#include "support/toy_run.hpp"

namespace markproof::testing {
namespace {

namespace fs = std::filesystem;
using coordinator::RunStore;
using ::testing::HasSubstr;

class InFolder : public ::testing::Test {
 protected:
  InFolder() { fs::create_directories(folder); }
  ~InFolder() override { fs::remove_all(folder); }
  fs::path folder = fs::temp_directory_path() / fmt::format("markproof-test-{}", wire::random_id());
};

std::vector<Finding> findings_of(const FinishedRun& run) {
  std::vector<Finding> all;
  EXPECT_TRUE(run.for_each_finding([&](const Finding& finding) -> Result<> {
    all.push_back(finding);
    return {};
  }));
  return all;
}

// The built-in codec, with something that happens before each strict parse.
class Booby final : public Codec {
 public:
  Booby(std::unique_ptr<Codec> inner, std::function<void(std::string_view)> trap)
      : inner_(std::move(inner)), trap_(std::move(trap)) {}
  [[nodiscard]] Capabilities capabilities() const override { return {.calls = {Call::Parse, Call::Serialize}}; }
  Batch<DocumentPtr> read(Call /*call*/, std::span<const std::string_view> sources) override {
    for (const std::string_view source : sources) trap_(source);
    return inner_->read(Call::Parse, sources);
  }
  Batch<std::string> write(Call /*call*/, std::span<const DocumentPtr> documents) override {
    return inner_->write(Call::Serialize, documents);
  }

 private:
  std::unique_ptr<Codec> inner_;
  std::function<void(std::string_view)> trap_;
};

cli::Run run_trapped(const std::function<void(std::string_view)>& trap, std::size_t jobs = 2, double deadline = 10) {
  Job job = load_job("gate", {.inline_tokens = 1, .half = "round-trip"}).value();
  job.codec.deadline_seconds = deadline;
  job.codec.memory_mib = 256;
  const auto open = [&](const CodecSpec& spec) -> Result<OpenedCodec> {
    return OpenedCodec{std::make_unique<Booby>(TRY(open_codec(spec)).codec, trap), "planted"};
  };
  return cli::run_job(job, {.jobs = jobs, .quiet = true, .open = open}).value();
}

TEST(Narrowing, ACrashInTheWorkerIsAFindingOfExactlyItsCase) {
  const cli::Run clean = run_trapped([](std::string_view) {});
  const auto trap = [](std::string_view source) {
    if (source == "# a\r\n\r\n> a") std::raise(SIGSEGV);
    if (source == "> a\r\n\r\n# a") _exit(3);
  };
  const cli::Run run = run_trapped(trap);
  ASSERT_TRUE(run.ending) << run.ending.error().message;
  EXPECT_TRUE(run.store->facts().complete);
  EXPECT_EQ(run.store->facts().tally.at("cases"), clean.store->facts().tally.at("cases"));
  const std::vector<Finding> findings = findings_of(*run.store);
  ASSERT_EQ(findings.size(), 2);
  for (const Finding& finding : findings) {
    EXPECT_EQ(finding.rule, "markdown-throws");
    EXPECT_THAT(finding.source, ::testing::AnyOf("# a\n\n> a", "> a\n\n# a"));
    EXPECT_THAT(finding.detail, HasSubstr(finding.source[0] == '#' ? "SIGSEGV" : "status 3"));
  }
  EXPECT_EQ(findings_of(*run_trapped(trap, 1).store), findings);
}

TEST(Narrowing, SoIsARunawayAllocation) {
  const auto trap = [](std::string_view source) {
    for (std::vector<std::unique_ptr<char[]>> hoard; source == "# a\r\n\r\n> a";) hoard.emplace_back(new char[1 << 24]);
  };
  const std::vector<Finding> findings = findings_of(*run_trapped(trap).store);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].source, "# a\n\n> a");
}

TEST(Narrowing, SoIsAHang) {
  const auto trap = [](std::string_view source) {
    while (source == "# a\r\n\r\n> a") pause();
  };
  const std::vector<Finding> findings = findings_of(*run_trapped(trap, 2, 0.5).store);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].source, "# a\n\n> a");
  EXPECT_THAT(findings[0].signature, HasSubstr("timed out"));
}

TEST(Errands, GoToTheRunsWorkersBeforeTheyAreDismissed) {
  const Job job = load_job("gate", {.inline_tokens = 1}).value();
  const auto workload = make_workload(job).value();
  const std::string expected = answer_request("nonsense", *workload, *open_codec({})->codec);
  int rounds = 0;
  const auto ask_often = [&](RunStore& store, Helpers& helpers) -> Result<> {
    EXPECT_TRUE(store.facts().complete);
    for (; rounds < 20; ++rounds) {
      EXPECT_EQ(TRY(helpers.ask(std::vector<std::string>(rounds, "nonsense"))),
                std::vector<std::optional<std::string>>(rounds, expected));
    }
    return {};
  };
  EXPECT_TRUE(cli::run_job(job, {.jobs = 2, .quiet = true, .before_dismissal = ask_often})->ending);
  EXPECT_EQ(rounds, 20);
}

using Losses = InFolder;

TEST_F(Losses, AreNoFindingsUnlessTheyRepeatAloneInAFreshProcess) {
  // Each mishap happens once: whoever makes its folder first has it.
  const cli::Run run = run_trapped([&](std::string_view source) {
    if (source == "# a\r\n\r\n> a" && fs::create_directory(folder / "crash")) std::raise(SIGKILL);
    if (source == "> a\r\n\r\n# a" && fs::create_directory(folder / "pause")) std::raise(SIGSTOP);
    if (source == "> a\r\n\r\n> a" && fs::create_directory(folder / "worker")) kill(getppid(), SIGKILL);
  });
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
  EXPECT_TRUE(run.store->facts().complete);
  EXPECT_THAT(findings_of(*run.store), ::testing::IsEmpty());
}

// A streaming codec that is right, except that a stream cut at exactly 1,200 and then 2,900 shows the wrong thing at
// 4,700. What it remembers of the cuts is in its state key, as the contract asks.
class ThreeChunkFault final : public Codec {
 public:
  static constexpr std::array<std::size_t, 3> kCuts = {1200, 2900, 4700};

  [[nodiscard]] Capabilities capabilities() const override { return {.calls = {Call::ParseSlice}}; }
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> requests) override {
    std::vector<Outcome<Snapshot>> all;
    for (const SliceRequest& request : requests) {
      const std::string before = request.previous != nullptr ? request.previous->state_key : "fresh";
      const std::size_t size = request.source.size();
      const bool first = size == kCuts[0] && (before == "fresh" || before == "first");
      const bool second = size == kCuts[1] && (before == "first" || before == "second");
      const bool wrong = size == kCuts[2] && before == "second";
      const std::size_t paragraph = request.source.rfind("\n\n");
      all.emplace_back(Snapshot{.document = std::make_shared<Length>(size + (wrong ? 1 : 0)),
                                .segment_ends = paragraph == std::string_view::npos
                                                    ? std::vector<std::int64_t>()
                                                    : std::vector<std::int64_t>(1, paragraph),
                                .state_key = first    ? "first"
                                             : second ? "second"
                                                      : "",
                                .checkpoint = std::make_shared<int>()});
    }
    return all;
  }

 private:
  struct Length final : CodecDocument {
    explicit Length(std::size_t bytes) : value(bytes) {}
    [[nodiscard]] bool equals(const CodecDocument& other) const override {
      return value == static_cast<const Length&>(other).value;
    }
    [[nodiscard]] std::string json() const override { return fmt::format(R"({{"length":{}}})", value); }
    std::size_t value;
  };
};

using LongDocuments = InFolder;

TEST_F(LongDocuments, AFaultThatNeedsThreeParticularChunksIsFoundByTwoWorkers) {
  std::string text;
  while (text.size() < 5120) text += fmt::format("Paragraph {} {}.\n\n", text.size(), std::string(180, 'a'));
  ASSERT_TRUE(write_file(folder / "long.md", text));
  const auto run = [&](bool all_chunkings) {
    const Job job = load_job("gate", {.files = {folder / "long.md"}, .all_chunkings = all_chunkings}).value();
    const auto open = [](const CodecSpec&) { return OpenedCodec{std::make_unique<ThreeChunkFault>(), "planted"}; };
    return cli::run_job(job, {.jobs = 2, .quiet = true, .open = open}).value();
  };
  EXPECT_THAT(findings_of(*run(false).store), ::testing::IsEmpty());

  const cli::Run all = run(true);
  ASSERT_TRUE(all.ending) << all.ending.error().message;
  const std::vector<Finding> findings = findings_of(*all.store);
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0].rule, "markdown-stream");
  EXPECT_THAT(findings[0].detail, HasSubstr("chunked at 1200,2900,4700"));
  EXPECT_GE(all.store->totals.events.at("workers_joined"), 2);
  EXPECT_GT(all.store->totals.events.at("shards_done"), 80);
  EXPECT_GT(all.store->facts().tally.at("states_merged"), 0);
}

class Store : public InFolder {
 protected:
  Result<std::unique_ptr<RunStore>> begin(bool resume, const coordinator::RunHeader& as) {
    auto store = TRY(RunStore::claim(folder, resume));
    TRY(store->begin(as));
    return store;
  }
  void store_half() {
    const auto store = begin(false, header).value();
    ASSERT_TRUE(store->record({0, 500}, workload.result_of({0, 500})));
    ASSERT_TRUE(store->keep_step({.positions = {700, 701}, .step = wire::Step{}}));
    ASSERT_TRUE(store->commit());
    ASSERT_TRUE(store->record({500, 600}, workload.result_of({500, 600})));
  }

  ToyWorkload workload{1000, {}};
  coordinator::RunHeader header{.id = 7,
                                .fingerprint = "f",
                                .codec_build = "b",
                                .space_size = 1000,
                                .selection = coordinator::Selection::whole(1000)};
};

TEST_F(Store, ResumesFromExactlyItsLastCommit) {
  store_half();
  EXPECT_FALSE(RunStore::open(folder).value()->facts().complete);
  header.id = 8;
  const auto store = begin(true, header).value();
  EXPECT_EQ(store->header().id, 7);
  EXPECT_EQ(store->facts().resumed_cases, 500);
  EXPECT_EQ(findings_of(*store), workload.result_of({0, 500}).findings);
  int steps = 0;
  EXPECT_TRUE(store->for_each_step([&](const wire::Work& work) -> Result<> {
    steps += work.positions.begin == 700 ? 1 : 100;
    return {};
  }));
  EXPECT_EQ(steps, 1);
  ASSERT_TRUE(store->record({500, 1000}, workload.result_of({500, 1000})));
  ASSERT_TRUE(store->commit());
  EXPECT_TRUE(store->facts().complete);
}

TEST_F(Store, RefusesToLoseOrMixRuns) {
  store_half();
  EXPECT_THAT(begin(false, header).error().message, HasSubstr("unfinished run"));
  auto other = header;
  other.fingerprint = "g";
  EXPECT_THAT(begin(true, other).error().message, HasSubstr("another job"));
  other = header;
  other.codec_build = "c";
  EXPECT_THAT(begin(true, other).error().message, HasSubstr("codec build"));
  other = header;
  other.scope = "--shard";
  EXPECT_THAT(begin(true, other).error().message, HasSubstr("other cases"));
  const auto first = begin(true, header).value();
  EXPECT_THAT(begin(true, header).error().message, HasSubstr("in use"));
}

TEST_F(Store, ClaimsNothingAfterAFailedWrite) {
  const auto store = begin(false, header).value();
  ASSERT_TRUE(store->record({0, 1}, workload.result_of({0, 1})));
  EXPECT_FALSE(store->record({1, 2}, workload.result_of({0, 1})));
  EXPECT_FALSE(store->commit());
}

}  // namespace
}  // namespace markproof::testing
