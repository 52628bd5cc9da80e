// A run store whose lock has outlived its holder.
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "base/platform/child.hpp"
#include "coordinator/run_store.hpp"

namespace markproof::coordinator {
namespace {

TEST(StoreLock, ASilentHolderLosesTheStoreAndCanWriteNoMore) {
  const std::filesystem::path folder = fmt::format("{}/lock-{}", testing::TempDir(), getpid());
  const RunHeader header{.id = 7, .space_size = 10, .selection = Selection::whole(10)};
  const auto holder = Child::start(Child::Group::Parents, [&](int socket) {
    auto store = RunStore::claim(folder, false).value();
    const bool stored = store->begin(header) && store->record({0, 4}, {{{"cases", 4}}}) && store->commit();
    write_frame(socket, stored ? "stored" : "failed");
    read_frame(socket);
    Result<> late = store->record({4, 9}, {{{"cases", 5}}});
    if (late) late = store->commit();
    store.reset();
    write_frame(socket, late ? "written" : late.error().message);
    return 0;
  });
  ASSERT_EQ(read_frame(holder->socket()), "stored");
  EXPECT_THAT(RunStore::claim(folder, true).error().message, testing::HasSubstr("in use"));

  holder->signal(SIGSTOP);
  while (!holder->paused()) usleep(1000);
  auto store = RunStore::claim(folder, true, 0.1).value();
  ASSERT_TRUE(store->begin(header));
  EXPECT_EQ(store->facts().resumed_cases, 4);

  holder->signal(SIGCONT);
  write_frame(holder->socket(), "go on");
  EXPECT_THAT(read_frame(holder->socket()).value_or(""), testing::HasSubstr("taken over"));
  ASSERT_TRUE(store->record({4, 10}, {{{"cases", 6}}}) && store->commit());
  store.reset();
  EXPECT_EQ(count_in(RunStore::open(folder).value()->facts().tally, "cases"), 10);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace markproof::coordinator
