#include "worker/runner.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/platform/limits.hpp"
#include "jobs/job.hpp"
#include "jobs/parts/job_workload.hpp"
#include "results/triage/helpers.hpp"

namespace markproof::worker {

namespace {

constexpr double kTickSeconds = 0.05;
constexpr std::uint64_t kRulesBytesPerJobByte = 200;

void say(int socket, wire::Body body) { write_frame(socket, wire::encode({.body = std::move(body)})); }

std::optional<wire::Message> hear(int socket) {
  const auto frame = read_frame(socket);
  return frame ? wire::decode(*frame) : std::nullopt;
}

// The user's files may be left on disk, and then the job's own size says nothing of them.
std::uint64_t largest_file(const Job& job) {
  std::uint64_t largest = 0;
  for (const Part& part : job.parts) {
    for (const InputFile& file : part.files) largest = std::max(largest, file.bytes);
  }
  return largest;
}

Result<std::unique_ptr<Workload>> load_workload(const Job& job, const wire::Welcome& welcome) {
  auto workload = TRY(make_workload(job));
  if (workload->fingerprint() != welcome.fingerprint) {
    return fail("this markproof finds other cases or rules in the job than the coordinator does; use one version");
  }
  return workload;
}

Result<wire::Work> check_lease(Workload& workload, const wire::Lease& lease, Codec& codec) {
  wire::Work work{.step = lease.step};
  if (lease.errand) {
    work.errand = {lease.errand->number, answer_request(*lease.errand->bytes, workload, codec)};
    return work;
  }
  if (!lease.sheet.empty()) TRY(workload.use_sheet(lease.sheet));
  if (lease.step) {
    work.explored = TRY(workload.explore(lease.task, codec));
  }
  for (const Range range : lease.step ? std::vector<Range>() : lease.indexes) {
    if (range.end > workload.size()) return fail("the lease goes beyond the job's last case");
    append(work.result, TRY(workload.check(range, codec)));
  }
  if (codec.coverage() != nullptr) work.reached = TRY(codec.coverage()->total());
  return work;
}

// Ends the process at once, so that no handler can make a finding of markproof's own lack of memory.
void end_when_memory_lacks(CallMarker& marker) {
  static CallMarker* shown = nullptr;
  shown = &marker;
  std::set_new_handler([] {
    using enum CallMarker::Memory;
    shown->memory = shown->call != 0 && shown->call_is_limited ? PassedLimit : Lacking;
    _exit(1);
  });
}

// The runner's whole life. An Error is this machine's own trouble; one from the rules holds for every worker.
Result<> serve_worker(int socket, const CodecOpener& open, const CodecSpec& spec, CallMarker& marker,
                      const std::optional<Isolation>& isolation) {
  forbid_core_dumps();
  end_when_memory_lacks(marker);
  const OpenedCodec opened = TRY(open(spec));
  WatchedCodec codec(*opened.codec, marker, isolation);
  say(socket, wire::Hello{.codec_build = opened.build, .capabilities = codec.capabilities()});

  auto message = hear(socket);
  if (!message) return {};
  const auto& welcome = std::get<wire::Welcome>(message->body);
  const Job job = TRY(decode_job(*welcome.job));
  auto workload = TRY(load_workload(job, welcome));
  // This only catches a runaway, and leaves room for the rules' work on the job's files. Isolation tells whose it was.
  if (!codec.capabilities().external && !isolation) {
    limit_memory_growth(spec.memory_mib + (kRulesBytesPerJobByte * (welcome.job->size() + largest_file(job)) >> 20));
  }
  while ((message = hear(socket))) {
    if (opened.mishaps != nullptr) *opened.mishaps = marker.mishaps;
    auto result = check_lease(*workload, std::get<wire::Lease>(message->body), codec);
    if (opened.mishaps != nullptr) marker.mishaps = *opened.mishaps;
    if (result) {
      say(socket, wire::Request{std::make_shared<wire::Work>(*std::move(result))});
    } else {
      say(socket, wire::Goodbye{result.error().message, true});
    }
  }
  return {};
}

}  // namespace

void append(RangeResult& total, RangeResult part) {
  add_to(total.tally, part.tally);
  std::ranges::move(part.findings, std::back_inserter(total.findings));
  std::ranges::move(part.discoveries, std::back_inserter(total.discoveries));
}

Result<std::unique_ptr<Runner>> Runner::start(const CodecOpener& open, const CodecSpec& spec,
                                              const std::optional<Isolation>& isolation) {
  void* shared = mmap(nullptr, sizeof(CallMarker), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return fail("out of memory");
  const std::shared_ptr<CallMarker> marker(new (shared) CallMarker, [](CallMarker* it) { munmap(it, sizeof *it); });
  adopt_orphans();
  Child child = TRY(Child::start(Child::Group::Own, [&](int socket) {
    dup2(STDERR_FILENO, STDOUT_FILENO);  // standard output is the summary's
    const Result<> served = serve_worker(socket, open, spec, *marker, isolation);
    if (!served) say(socket, wire::Goodbye{served.error().message});
    return 0;
  }));
  return std::make_unique<Runner>(std::move(child), marker);
}

Runner::~Runner() {
  // An idle runner closes its codec in good order.
  child_.hang_up();
  if (alive_) child_.ends_within(0.5);
  child_.kill();
  reap_orphans();
}

void Runner::tell(wire::Body body) { say(child_.socket(), std::move(body)); }

Runner::Answer Runner::listen(double deadline, const KeepGoing& keep_going) {
  std::uint64_t call = 0;
  // Counted in ticks, not read off a clock, so that a suspended machine does not look like a hang.
  double in_call = 0;
  while (!child_.speaks_within(kTickSeconds)) {
    const std::uint64_t current = marker_->call;
    in_call = current != 0 && current == call ? in_call + kTickSeconds : 0;
    call = current;
    if (child_.paused()) return Death{Loss::Killed, "was paused", end().call};
    if (in_call > deadline) return Death{Loss::Late, "gave no answer within the deadline", end().call};
    if (!keep_going()) {
      end();
      return Abandoned{};
    }
  }
  if (auto message = hear(child_.socket())) return *std::move(message);
  return end();
}

Death Runner::end() {
  alive_ = false;
  const std::uint64_t call = marker_->call;
  const int status = child_.kill();
  if (marker_->memory == CallMarker::Memory::Enough) return {loss_of(status), describe_status(status), call};
  const bool its_own = marker_->memory == CallMarker::Memory::PassedLimit;
  return {its_own ? std::optional(Loss::OwnHand) : std::nullopt, "ran out of memory", call};
}

}  // namespace markproof::worker
