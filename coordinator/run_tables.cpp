#include "coordinator/run_tables.hpp"

namespace markproof::coordinator::tables {

namespace {

constexpr const char* kSchema = R"(
  CREATE TABLE run (id INTEGER, fingerprint TEXT, codec_build TEXT, space_size INTEGER, scope TEXT, started_at INTEGER);
  CREATE TABLE job (encoded TEXT, directory TEXT);
  CREATE TABLE arguments (word TEXT);
  CREATE TABLE rules (name TEXT, ran INTEGER, why_not TEXT);
  CREATE TABLE selection (first_index INTEGER, end_index INTEGER);
  CREATE TABLE done (first_position INTEGER, end_position INTEGER);
  CREATE TABLE tally (name TEXT, count INTEGER);
  CREATE TABLE events (name TEXT, count INTEGER);
  CREATE TABLE signatures (rule TEXT, signature TEXT, count INTEGER);
  CREATE TABLE effort (cpu_seconds REAL, wall_seconds REAL, ended_at INTEGER, resumed_cases INTEGER);
  CREATE TABLE steps (position INTEGER, message BLOB);
  CREATE TABLE evidence (json TEXT);
  CREATE TABLE coverage (reached BLOB);
  CREATE TABLE findings (case_index INTEGER, rule TEXT, identity TEXT, source TEXT, signature TEXT, detail TEXT,
                         fault INTEGER, PRIMARY KEY (case_index, rule)) WITHOUT ROWID;
)";

// Version 1 has no `fault` column; its signatures end in the word for each Fault::Type.
constexpr const char* kFaultOfVersion1 =
    "CASE WHEN signature LIKE '% refused' THEN 0 WHEN signature LIKE '% threw' THEN 1 "
    "WHEN signature LIKE '% crashed' THEN 2 WHEN signature LIKE '% timed out' THEN 3 END";

bool is_version_1(const sql::Database& db) { return db.number("PRAGMA user_version") == 1; }

bool has_table(const sql::Database& db, std::string_view name) {
  return db.number(fmt::format("SELECT count(*) FROM sqlite_schema WHERE name = '{}'", name)) > 0;
}

// Empties a table, and gives the statement that adds a row to it.
sql::Statement refill(const sql::Database& db, std::string_view table, std::string_view slots) {
  db.execute(fmt::format("DELETE FROM {}", table));
  return db.prepare(fmt::format("INSERT INTO {} VALUES ({})", table, slots));
}

void for_each_row(const sql::Database& db, std::string_view table, const auto& visit) {
  sql::Statement row = db.prepare(fmt::format("SELECT * FROM {} ORDER BY rowid", table));
  while (row.next()) visit(row);
}

void write_tally(const sql::Database& db, std::string_view table, const Tally& tally) {
  sql::Statement insert = refill(db, table, "?, ?");
  for (const auto& [name, count] : tally) insert.run(name, count);
}

Tally read_tally(const sql::Database& db, std::string_view table) {
  Tally tally;
  for_each_row(db, table, [&](const sql::Statement& row) { tally.emplace(row.text(0), row.number(1)); });
  return tally;
}

}  // namespace

sql::Statement select_findings(const sql::Database& db) {
  return db.prepare(
      fmt::format("SELECT case_index, rule, identity, source, signature, detail, {} FROM findings ORDER BY 1, 2",
                  is_version_1(db) ? kFaultOfVersion1 : "fault"));
}

void upgrade(const sql::Database& db) {
  db.execute("CREATE TABLE IF NOT EXISTS evidence (json TEXT); CREATE TABLE IF NOT EXISTS coverage (reached BLOB)");
  if (!is_version_1(db)) return;
  db.execute(
      fmt::format("ALTER TABLE findings ADD fault INTEGER; UPDATE findings SET fault = {}; PRAGMA user_version = {}",
                  kFaultOfVersion1, kVersion));
}

void create(const sql::Database& db, const RunHeader& header) {
  db.execute(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", kApplicationId, kVersion, kSchema));
  refill(db, "run", "?, ?, ?, ?, ?, ?")
      .run(header.id, header.fingerprint, header.codec_build, header.space_size, header.scope,
           static_cast<std::uint64_t>(header.started_at));
  sql::Statement rule = refill(db, "rules", "?, ?, ?");
  for (const std::string& name : header.rules.run) rule.run(name, std::uint64_t{1}, "");
  for (const auto& [name, reason] : header.rules.not_run) rule.run(name, std::uint64_t{0}, reason);
  sql::Statement selected = refill(db, "selection", "?, ?");
  header.selection.for_each({0, header.selection.size()}, [&](Range range) { selected.run(range.begin, range.end); });
}

void write_invocation(const sql::Database& db, std::string_view job, const RunHeader& header) {
  refill(db, "job", "?, ?").run(job, header.directory);
  sql::Statement argument = refill(db, "arguments", "?");
  for (const std::string& word : header.arguments) argument.run(word);
}

void write_totals(const sql::Database& db, const Totals& totals, std::uint64_t resumed_cases) {
  sql::Statement done = refill(db, "done", "?, ?");
  for (const auto& [begin, end] : totals.done.ranges()) done.run(begin, end);
  write_tally(db, "tally", totals.tally);
  write_tally(db, "events", totals.events);
  sql::Statement signature = refill(db, "signatures", "?, ?, ?");
  for (const auto& [key, count] : totals.findings) signature.run(key.first, key.second, count);
  if (!totals.reached.empty()) refill(db, "coverage", "CAST(? AS BLOB)").run(totals.reached.encode());
  refill(db, "effort", "?, ?, ?, ?").run(totals.cpu_seconds, totals.wall_seconds, totals.ended_at, resumed_cases);
}

bool has_evidence(const sql::Database& db) {
  return has_table(db, "evidence") && db.number("SELECT count(*) FROM evidence") > 0;
}

std::set<std::string> failing_files(const sql::Database& db) {
  std::set<std::string> names;
  for (sql::Statement row = db.prepare("SELECT identity FROM findings WHERE source = ''"); row.next();)
    names.emplace(row.text(0));
  return names;
}

RunHeader read_header(const sql::Database& db) {
  RunHeader header;
  for_each_row(db, "run", [&](const sql::Statement& row) {
    header.id = row.number(0);
    header.fingerprint = row.text(1);
    header.codec_build = row.text(2);
    header.space_size = row.number(3);
    header.scope = row.text(4);
    header.started_at = static_cast<std::int64_t>(row.number(5));
  });
  for_each_row(db, "job", [&](const sql::Statement& row) {
    header.job = row.text(0);
    header.directory = row.text(1);
  });
  for_each_row(db, "arguments", [&](const sql::Statement& row) { header.arguments.emplace_back(row.text(0)); });
  for_each_row(db, "rules", [&](const sql::Statement& row) {
    if (row.number(1) != 0) {
      header.rules.run.emplace_back(row.text(0));
    } else {
      header.rules.not_run.emplace(row.text(0), row.text(2));
    }
  });
  for_each_row(db, "selection",
               [&](const sql::Statement& row) { header.selection.append({row.number(0), row.number(1)}); });
  return header;
}

Result<Totals> read_totals(const sql::Database& db, std::uint64_t positions) {
  Totals totals{.tally = read_tally(db, "tally"), .events = read_tally(db, "events")};
  bool sound = true;
  for_each_row(db, "done", [&](const sql::Statement& row) {
    const Range range{row.number(0), row.number(1)};
    sound = sound && range.begin < range.end && range.end <= positions && !totals.done.overlaps(range);
    if (sound) totals.done.add(range);
  });
  if (!sound) return fail("its ranges overlap or lie outside the run");
  for_each_row(db, "signatures", [&](const sql::Statement& row) {
    totals.findings[{std::string(row.text(0)), std::string(row.text(1))}] = row.number(2);
  });
  for_each_row(db, "effort", [&](const sql::Statement& row) {
    totals.cpu_seconds = row.real(0);
    totals.wall_seconds = row.real(1);
    totals.ended_at = row.number(2);
  });
  if (!has_table(db, "coverage")) return totals;
  for_each_row(db, "coverage",
               [&](const sql::Statement& row) { totals.reached = CodeSet::decode(row.text(0)).value_or(CodeSet()); });
  return totals;
}

}  // namespace markproof::coordinator::tables
