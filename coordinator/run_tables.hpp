// How a run's header and totals lie in the tables of run.db. docs/cluster.md describes them for users.
#pragma once

#include "coordinator/run_store.hpp"
#include "coordinator/sqlite.hpp"

namespace markproof::coordinator::tables {

inline constexpr std::uint64_t kApplicationId = 0x4D4B5046;  // "MKPF"
inline constexpr std::uint64_t kVersion = 2;

// The findings of a store of any version, in order, with today's columns.
sql::Statement select_findings(const sql::Database& db);
// Brings a store of an earlier version up to date. Only a store that is written to needs it.
void upgrade(const sql::Database& db);

void create(const sql::Database& db, const RunHeader& header);
// The parts of the header that a resumed run may change.
void write_invocation(const sql::Database& db, std::string_view job, const RunHeader& header);
void write_totals(const sql::Database& db, const Totals& totals, std::uint64_t resumed_cases);

bool has_evidence(const sql::Database& db);
// The identities of the findings that have no source.
std::set<std::string> failing_files(const sql::Database& db);
RunHeader read_header(const sql::Database& db);
// Fails if the stored ranges overlap or go beyond the selection.
Result<Totals> read_totals(const sql::Database& db, std::uint64_t positions);

}  // namespace markproof::coordinator::tables
