#include "cli/run.hpp"

#include <cmath>
#include <cstdio>
#include <ctime>

#include "base/text.hpp"
#include "coordinator/serve.hpp"
#include "jobs/parts/job_workload.hpp"
#include "worker/crew.hpp"

namespace markproof::cli {

namespace fs = std::filesystem;
using coordinator::Listener;
using coordinator::RunStore;

namespace {

Result<worker::Crew::News> look_in_on(worker::Crew& crew) {
  if (StopSignals::received()) return fail("stopped by a signal");
  return crew.look_in();
}

// Which codec the run is of. A local worker has opened it anyway, and an external codec takes long to start.
Result<wire::Hello> learn_codec(const Job& job, const RunOptions& options, Listener& listener, worker::Crew& crew,
                                std::vector<wire::Message>& arrived) {
  if (options.jobs == 0) {
    const OpenedCodec opened = TRY(options.open(job.codec));
    return wire::Hello{.codec_build = opened.build, .capabilities = opened.codec->capabilities()};
  }
  for (std::optional<wire::Hello> found;;) {
    for (wire::Message& message : listener.receive(0.02).messages) {
      if (message.as<wire::Hello>() == nullptr) continue;
      if (crew.has(message.worker)) found = *message.as<wire::Hello>();
      arrived.push_back(std::move(message));
    }
    if (found) return *found;
    TRY(look_in_on(crew));
  }
}

coordinator::RunHeader make_header(const Job& job, const Workload& workload, const wire::Hello& codec,
                                   const RunOptions& options) {
  std::error_code ignored;
  return {.id = wire::random_id(),
          .job = encode_job(job),
          .fingerprint = workload.fingerprint(),
          .codec_build = codec.codec_build,
          .rules = workload.rules(codec.capabilities),
          .space_size = workload.size(),
          .selection = options.selection.value_or(coordinator::Selection::whole(workload.size())),
          .scope = options.scope,
          .arguments = options.arguments,
          .directory = fs::current_path(ignored).string(),
          .started_at = std::time(nullptr)};
}

Result<coordinator::Served> coordinate(const Job& job, const Workload& workload, RunStore& store,
                                       const RunOptions& options, double started) {
  const StopSignals signals;
  Listener listener = TRY(options.bind ? Listener::bind(*options.bind, options.keys) : Listener::bind_private());
  worker::Crew crew({listener.local_endpoint(), options.keys, job.codec, INFINITY, options.open});
  TRY(crew.hire(options.jobs));

  coordinator::ServeOptions serving{.timing = options.timing,
                                    .job_name = job.name,
                                    .quiet = options.quiet,
                                    .started = started,
                                    .linger_seconds = options.linger_seconds,
                                    .status = options.status,
                                    .before_dismissal = options.before_dismissal};
  if (job.search && job.search->cases == 0 && job.search->sheets.empty())
    serving.enough_seconds = 60 * job.search->minutes;
  serving.look_around = [&]() -> Result<std::vector<std::uint64_t>> { return TRY(look_in_on(crew)).lost; };
  const wire::Hello codec = TRY(learn_codec(job, options, listener, crew, serving.early));
  TRY(store.begin(make_header(job, workload, codec, options)));
  if (job.codec.coverage && store.totals.done.size() > 0 && store.totals.reached.empty()) {
    return fail("--resume: the run began without --coverage, so what its cases reached is not known");
  }
  if (const std::uint64_t done = store.totals.done.size(); done > 0) {
    fmt::print(stderr, "markproof: reusing {} the run in {}, which is of the same job and codec build\n",
               done == store.header().selection.size() ? "all of" : "what is done of",
               printable(options.out.value_or("")));
  }
  if (options.bind) std::fprintf(stderr, "markproof: workers can join at %s\n", listener.endpoint().c_str());
  const coordinator::Assignment assignment{.run = store.header().id,
                                           .codec_build = store.header().codec_build,
                                           .job = std::make_shared<std::string>(encode_job(for_workers(job))),
                                           .workload = &workload,
                                           .selection = &store.header().selection,
                                           .keeps_workers = options.before_dismissal != nullptr};
  return coordinator::serve(assignment, listener, store, serving);
}

// A relative path of a stored job starts where that run started, unless the files have moved since.
void rebase(std::string& path, const fs::path& started_in) {
  std::error_code error;
  if (path.empty() || fs::equivalent(started_in, ".", error)) return;
  if (fs::is_directory((started_in / path).parent_path(), error)) path = (started_in / path).string();
}

}  // namespace

Result<Run> run_job(const Job& job, const RunOptions& options) {
  const double started = monotonic_seconds();
  if (options.resume && !options.out) return fail("--resume needs --out, the folder of the run to resume");
  if (options.resume && !job.codec.has_build()) {
    return fail(
        "--resume: markproof cannot tell whether a command's codec has changed; name its build with --codec-id");
  }
  // A file size limit is then a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const auto workload = TRY(make_workload(job));
  auto store = TRY(RunStore::claim(options.out, options.resume));
  coordinator::Served served = TRY(coordinate(job, *workload, *store, options, started));
  if (served.rules_failed && store->totals.done.size() == 0) {
    // There is nothing to resume, and the mended codec should not be refused for this run's sake.
    TRY(store->discard());
    return std::unexpected(served.ending.error());
  }
  if (!served.ending && !served.rules_failed && options.out) {
    served.ending = fail("{}; the same command with --resume goes on from what {} holds", served.ending.error().message,
                         *options.out);
  }
  return Run{std::move(store), std::move(served.ending), std::move(served.section_seconds)};
}

Result<StoredRun> open_run(const std::string& folder) {
  auto store = TRY(RunStore::open(folder));
  auto job = decode_job(store->header().job);
  if (!job) return fail("{}: {}", folder, job.error().message);
  if (fs::path(job->codec.name).has_extension()) rebase(job->codec.name, store->header().directory);
  rebase(job->baseline, store->header().directory);
  store->use_job(encode_job(*job));
  return StoredRun{std::move(store), *std::move(job)};
}

}  // namespace markproof::cli
