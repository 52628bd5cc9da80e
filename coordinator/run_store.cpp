#include "coordinator/run_store.hpp"

#include <utility>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "coordinator/run_store_lock.hpp"
#include "coordinator/run_tables.hpp"
#include "results/run/stored_job.hpp"

namespace markproof::coordinator {

namespace fs = std::filesystem;

namespace {

constexpr const char* kStoreFile = "run.db";
// Among the events.
constexpr const char* kSuperseded = "superseded";
constexpr const char* kSearchEnded = "search_ended";

// SQLite takes a name that starts with "file:" for a URI.
std::string file_in(const fs::path& folder) { return (fs::absolute(folder) / kStoreFile).string(); }

}  // namespace

struct RunStore::Connection {
  Connection(const std::string& path, int flags) : db(path, flags) {
    // Long enough for a killed coordinator's lock to go.
    db.execute("PRAGMA busy_timeout = 300; PRAGMA trusted_schema = OFF; PRAGMA cache_size = -16000");
  }

  sql::Database db;
  std::optional<sql::Statement> insert_finding;
  // After a failed write SQLite may have rolled back, and a commit would claim ranges whose findings are gone.
  std::optional<Error> broken;
};

RunStore::RunStore(std::optional<fs::path> folder, bool resume) : folder_(std::move(folder)), resume_(resume) {}

RunStore::~RunStore() {
  // Closing would delete the journal by its name, which is now that of the new holder's.
  if (heartbeat_.joinable() && connection_->db.has_moved()) std::ignore = connection_.release();
}

std::string RunStore::name() const { return folder_ ? (*folder_ / kStoreFile).string() : "the temporary run store"; }

Result<> RunStore::guarded(const char* verb, const std::function<Result<>()>& action) const try {
  if (connection_ && connection_->broken) return std::unexpected(*connection_->broken);
  return action();
} catch (const sql::Failure& failure) {
  in_use_ = failure.code == SQLITE_BUSY;
  const auto error = in_use_ ? fail("{} is in use: another coordinator or command has it open", name())
                             : fail("cannot {} {}: {}", verb, name(), failure.what());
  if (connection_) connection_->broken = error.error();
  return error;
}

Result<std::unique_ptr<RunStore>> RunStore::claim(const std::optional<fs::path>& folder, bool resume, double silence) {
  if (std::error_code error; folder && (fs::create_directories(*folder, error), error)) {
    return fail("cannot make the folder {}: {}", folder->string(), error.message());
  }
  std::unique_ptr<RunStore> store(new RunStore(folder, resume));
  TRY(resume && folder ? store->wait_for_lock(silence) : store->lock());
  if (folder) store->heartbeat_ = keep_touching(file_in(*folder));
  if (store->holds_run_ && !resume && !store->facts_.finished && !store->facts_.stopped_by_faults) {
    return fail("{} holds an unfinished run; add --resume to go on with it, or delete it to start again",
                store->name());
  }
  return store;
}

Result<> RunStore::lock() {
  connection_.reset();
  return guarded("open", [&]() -> Result<> {
    connection_ =
        std::make_unique<Connection>(folder_ ? file_in(*folder_) : "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    connection_->db.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    holds_run_ = TRY(load());
    return {};
  });
}

Result<> RunStore::wait_for_lock(double silence) {
  constexpr double kSecondsBeforeTelling = 2;
  Result<> locked = lock();
  if (locked || !in_use_) return locked;
  const double started = monotonic_seconds();
  const auto touched = last_touched(file_in(*folder_));
  for (bool told = false; monotonic_seconds() < started + silence;) {
    locked = lock();
    if (locked || !in_use_ || last_touched(file_in(*folder_)) != touched) return locked;
    if (monotonic_seconds() < started + kSecondsBeforeTelling || std::exchange(told, true)) continue;
    fmt::print(stderr, "markproof: {} is locked, but its holder is silent; waiting {} s before taking it over\n",
               printable(name()), silence);
  }
  TRY(replace_with_copies(file_in(*folder_)));
  return lock();
}

bool RunStore::supersede(const fs::path& folder) {
  if (std::error_code error; !fs::exists(folder / kStoreFile, error)) return true;
  RunStore store(folder, true);
  if (!store.lock()) return false;
  if (!store.facts_.finished || store.facts_.superseded) return true;
  return store
      .guarded("write",
               [&]() -> Result<> {
                 store.connection_->db.prepare("INSERT INTO events VALUES (?, 1)").run(kSuperseded);
                 store.connection_->db.execute("COMMIT");
                 return {};
               })
      .has_value();
}

Result<std::unique_ptr<RunStore>> RunStore::open(const fs::path& folder) {
  if (std::error_code error; !fs::is_regular_file(folder / kStoreFile, error)) {
    return fail("{} is not a run's folder: it has no {} (a run writes one where --out says)", folder.string(),
                kStoreFile);
  }
  std::unique_ptr<RunStore> store(new RunStore(folder, false));
  const Result<> opened = store->guarded("read", [&]() -> Result<> {
    // Writable if the file is, so that SQLite can undo the half-written commit of a killed coordinator.
    store->connection_ = std::make_unique<Connection>(file_in(folder), SQLITE_OPEN_READWRITE);
    store->connection_->db.execute("BEGIN");
    if (!TRY(store->load())) return fail("{} holds no run", store->name());
    return {};
  });
  TRY(opened);
  return store;
}

Result<bool> RunStore::load() {
  const sql::Database& db = connection_->db;
  if (db.number("SELECT count(*) FROM sqlite_schema") == 0) return false;
  if (db.number("PRAGMA application_id") != tables::kApplicationId) return fail("{} is not a run store", name());
  if (const std::uint64_t version = db.number("PRAGMA user_version"); version < 1 || version > tables::kVersion) {
    return fail("{} is a run store of version {}, and this markproof reads up to version {}", name(), version,
                tables::kVersion);
  }
  header_ = tables::read_header(db);
  auto stored = tables::read_totals(db, header_.selection.size());
  if (!stored) return fail("{} is damaged: {}", name(), stored.error().message);
  totals = *std::move(stored);
  facts_.job = header_.job;
  facts_.resumed_cases = db.number("SELECT resumed_cases FROM effort");
  has_evidence_ = tables::has_evidence(db);
  update_facts();
  return true;
}

Result<> RunStore::begin(RunHeader header) {
  return guarded("write", [&]() -> Result<> {
    const sql::Database& db = connection_->db;
    hide_commands(header.arguments);
    if (holds_run_ && resume_) {
      TRY(resume_as(std::move(header)));
      tables::upgrade(db);
      failing_files_ = tables::failing_files(db);
      for (const char* event : {kSuperseded, kSearchEnded, event::kStoppedByFaults}) totals.events.erase(event);
    } else {
      if (holds_run_) TRY(discard());
      header_ = std::move(header);
      tables::create(db, header_);
    }
    write_invocation(false);
    db.execute("DELETE FROM evidence");
    has_evidence_ = false;
    holds_run_ = true;
    facts_.job = header_.job;
    facts_.resumed_cases = count_in(totals.tally, "cases");
    connection_->insert_finding = db.prepare("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)");
    return {};
  });
}

void RunStore::write_invocation(bool ended) {
  const auto job = decode_job(header_.job);
  // A store need not be of a job, as in a test.
  const std::string stored = job ? encode_job(job_to_store(*job, ended ? &failing_files_ : nullptr)) : header_.job;
  for (const char* suffix : {"", "-journal"}) {
    std::error_code absent;
    if (job && folder_)
      fs::permissions(file_in(*folder_) + suffix, ~job->input_permissions() & fs::perms::all, fs::perm_options::remove,
                      absent);
  }
  tables::write_invocation(connection_->db, stored, header_);
}

Result<> RunStore::resume_as(RunHeader header) {
  if (header.fingerprint != header_.fingerprint) {
    return fail("cannot resume {}: it is a run of another job, space or bound", name());
  }
  if (header.codec_build != header_.codec_build) {
    return fail("cannot resume {}: it is a run of codec build {}, and this is {}", name(), header_.codec_build,
                header.codec_build);
  }
  // Two whole runs differ only in their order, and the stored one's stays.
  if (header.scope != header_.scope || (!header.scope.empty() && header.selection != header_.selection)) {
    return fail("cannot resume {}: it is a run of other cases (another --shard or rerun)", name());
  }
  header_.job = std::move(header.job);
  header_.arguments = std::move(header.arguments);
  header_.directory = std::move(header.directory);
  return {};
}

Result<> RunStore::discard() {
  return guarded("write", [&]() -> Result<> {
    connection_->insert_finding.reset();
    connection_->db.execute("ROLLBACK");
    connection_->db.reset();
    connection_->db.execute("BEGIN EXCLUSIVE");
    holds_run_ = false;
    totals = {};
    return {};
  });
}

Result<> RunStore::append(std::span<const Finding> findings) {
  return guarded("write", [&]() -> Result<> {
    for (const Finding& it : findings) {
      connection_->insert_finding->run(it.index, it.rule, it.identity, it.source, it.signature, it.detail, it.fault);
      if (it.source.empty()) failing_files_.insert(it.identity);
    }
    return {};
  });
}

Result<> RunStore::keep_step(const wire::Work& work) {
  return guarded("write", [&]() -> Result<> {
    const std::string message = wire::encode({wire::Request{std::make_shared<wire::Work>(work)}});
    connection_->db.prepare("INSERT INTO steps VALUES (?, CAST(? AS BLOB))").run(work.positions.begin, message);
    return {};
  });
}

Result<> RunStore::drop_steps(std::uint64_t position) {
  return guarded("write", [&]() -> Result<> {
    connection_->db.prepare("DELETE FROM steps WHERE position = ?").run(position);
    return {};
  });
}

Result<> RunStore::for_each_step(const std::function<Result<>(const wire::Work&)>& visit) const {
  return guarded("read", [&]() -> Result<> {
    for (sql::Statement row = connection_->db.prepare("SELECT message FROM steps ORDER BY rowid"); row.next();) {
      const auto message = wire::decode(row.text(0));
      const auto* request = message ? message->as<wire::Request>() : nullptr;
      if (request == nullptr || !request->work) return fail("{} is damaged: a step cannot be read", name());
      TRY(visit(*request->work));
    }
    return {};
  });
}

Result<> RunStore::commit() {
  return guarded("write", [&]() -> Result<> {
    if (heartbeat_.joinable() && connection_->db.has_moved())
      return fail("{} was deleted, or taken over by another coordinator", name());
    update_facts();
    if (facts_.finished || facts_.stopped_by_faults) write_invocation(true);
    tables::write_totals(connection_->db, totals, facts_.resumed_cases);
    connection_->db.execute("COMMIT; BEGIN EXCLUSIVE");
    return {};
  });
}

Result<> RunStore::end_search(std::string job) {
  use_job(std::move(job));
  if (!facts_.stopped_by_faults) totals.events[kSearchEnded] = 1;
  return commit();
}

Result<> RunStore::keep_evidence(const Evidence& evidence) {
  return guarded("write", [&]() -> Result<> {
    connection_->db.execute("DELETE FROM evidence");
    connection_->db.prepare("INSERT INTO evidence VALUES (?)").run(encode_evidence(evidence));
    connection_->db.execute("COMMIT; BEGIN EXCLUSIVE");
    has_evidence_ = true;
    return {};
  });
}

Result<std::optional<Evidence>> RunStore::evidence() const {
  std::optional<Evidence> kept;
  if (!has_evidence_) return kept;
  TRY(guarded("read", [&]() -> Result<> {
    sql::Statement row = connection_->db.prepare("SELECT json FROM evidence");
    auto decoded = decode_evidence(row.next() ? row.text(0) : "");
    if (!decoded) return fail("{} is damaged: {}", name(), decoded.error().message);
    kept = *std::move(decoded);
    return {};
  }));
  return kept;
}

void RunStore::update_facts() {
  facts_.fingerprint = header_.fingerprint;
  facts_.codec_build = header_.codec_build;
  facts_.rules = header_.rules;
  facts_.tally = totals.tally;
  facts_.selection = !header_.scope.empty();
  facts_.is_search = totals.events.contains(kSearchEnded);
  facts_.finished = facts_.is_search || totals.done.size() == header_.selection.size();
  facts_.complete = facts_.finished && !facts_.is_search && header_.selection.size() == header_.space_size;
  facts_.is_rerun = header_.scope == "rerun";
  facts_.stopped_by_faults = !facts_.finished && count_in(totals.events, event::kStoppedByFaults) > 0;
  facts_.superseded = count_in(totals.events, kSuperseded) > 0;
  facts_.started_at = header_.started_at;
  facts_.cpu_seconds = totals.cpu_seconds;
  facts_.wall_seconds = totals.wall_seconds;
}

void RunStore::use_job(std::string job) { facts_.job = header_.job = std::move(job); }

Result<> RunStore::for_each_finding(const std::function<Result<>(const Finding&)>& visit) const {
  return guarded("read", [&]() -> Result<> {
    sql::Statement row = tables::select_findings(connection_->db);
    Finding finding;
    std::uint64_t seen = 0;
    for (; row.next(); ++seen) {
      finding.index = row.number(0);
      finding.rule = row.text(1);
      finding.identity = row.text(2);
      finding.source = row.text(3);
      finding.signature = row.text(4);
      finding.detail = row.text(5);
      finding.fault = row.is_null(6) ? std::nullopt : std::optional(static_cast<Fault::Type>(row.number(6)));
      TRY(visit(finding));
    }
    if (seen == totals.finding_count()) return {};
    return fail("{} is damaged: it counts {} findings and holds {}", name(), totals.finding_count(), seen);
  });
}

}  // namespace markproof::coordinator
