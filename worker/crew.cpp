#include "worker/crew.hpp"

#include <poll.h>

#include <algorithm>

namespace markproof::worker {

namespace {

constexpr double kGraceSeconds = 2;

}  // namespace

Crew::~Crew() {
  for (const Member& member : members_) {
    member.process.signal(SIGTERM);
    member.process.signal(SIGCONT);
  }
  const double deadline = monotonic_seconds() + kGraceSeconds;
  for (const Member& member : members_) member.process.ends_within(deadline - monotonic_seconds());
}

Result<Crew::Member> Crew::start_member() const {
  const std::uint64_t id = wire::random_id();
  // A worker's last words are its error, or nothing if the run ended. One that was told to stop has none.
  Child process = TRY(Child::start(Child::Group::Parents, [&](int socket) {
    const StopSignals signals;
    const Result<> worked = work(options_, id);
    if (worked || !StopSignals::received()) write_frame(socket, worked ? "" : worked.error().message);
    return 0;
  }));
  return Member{id, std::move(process)};
}

Result<> Crew::hire(std::size_t count) {
  while (count-- > 0) members_.push_back(TRY(start_member()));
  return {};
}

Result<Crew::News> Crew::look_in() {
  News news;
  for (Member& member : members_) {
    if (!member.process.speaks_within(0)) continue;
    const auto last_words = read_frame(member.process.socket());
    if (last_words && !last_words->empty()) return fail("{}", *last_words);
    if (last_words) return News{.run_ended = true};
    news.lost.push_back(member.id);
    member = TRY(start_member());
  }
  return news;
}

bool Crew::has(std::uint64_t worker) const { return std::ranges::count(members_, worker, &Member::id) > 0; }

Result<> run_crew(const WorkerOptions& options, std::size_t count) {
  const StopSignals signals;
  Crew crew(options);
  TRY(crew.hire(count));
  while (!StopSignals::received()) {
    if (TRY(crew.look_in()).run_ended) return {};
    poll(nullptr, 0, 50);
  }
  return fail("stopped by a signal; the leases went back to the coordinator");
}

}  // namespace markproof::worker
