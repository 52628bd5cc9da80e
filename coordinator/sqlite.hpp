// The little of SQLite that the run store uses. Errors are thrown, and the store turns them into Results.
#pragma once

#include <sqlite3.h>

#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace markproof::coordinator::sql {

struct Failure : std::runtime_error {
  Failure(sqlite3* db, int result) : std::runtime_error(describe(db, result)), code(result & 0xFF) {}
  int code;

 private:
  static std::string describe(sqlite3* db, int result) {
    const int cause = (result & 0xFF) == SQLITE_IOERR || result == SQLITE_CANTOPEN ? sqlite3_system_errno(db) : 0;
    return sqlite3_errmsg(db) + (cause != 0 ? std::string(": ") + std::strerror(cause) : "");
  }
};

inline void check(sqlite3* db, int result) {
  if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE) throw Failure(db, result);
}

class Statement {
 public:
  Statement(sqlite3* db, const char* text) : db_(db) {
    sqlite3_stmt* prepared = nullptr;
    check(db, sqlite3_prepare_v2(db, text, -1, &prepared, nullptr));
    statement_.reset(prepared);
  }

  // Runs a statement that yields no rows.
  void run(const auto&... values) {
    int slot = 0;
    (check(db_, bind(++slot, values)), ...);
    next();
    sqlite3_reset(statement_.get());
  }

  bool next() {
    const int result = sqlite3_step(statement_.get());
    check(db_, result);
    return result == SQLITE_ROW;
  }

  [[nodiscard]] std::uint64_t number(int column) const { return sqlite3_column_int64(statement_.get(), column); }
  [[nodiscard]] bool is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }
  [[nodiscard]] double real(int column) const { return sqlite3_column_double(statement_.get(), column); }
  [[nodiscard]] std::string_view text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  int bind(int slot, std::uint64_t value) { return sqlite3_bind_int64(statement_.get(), slot, value); }
  template <typename T>
  int bind(int slot, const std::optional<T>& value) {
    return value ? bind(slot, static_cast<std::uint64_t>(*value)) : sqlite3_bind_null(statement_.get(), slot);
  }
  int bind(int slot, double value) { return sqlite3_bind_double(statement_.get(), slot, value); }
  int bind(int slot, std::string_view value) {
    return sqlite3_bind_text64(statement_.get(), slot, value.empty() ? "" : value.data(), value.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }

  sqlite3* db_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

class Database {
 public:
  // An empty path gives a private database that leaves no file behind.
  Database(const std::string& path, int flags) {
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(path.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    db_.reset(opened);
    check(opened, result);
  }

  void execute(const std::string& text) const {
    check(db_.get(), sqlite3_exec(db_.get(), text.c_str(), nullptr, nullptr, nullptr));
  }
  [[nodiscard]] Statement prepare(const std::string& text) const { return {db_.get(), text.c_str()}; }
  [[nodiscard]] std::uint64_t number(const std::string& query) const {
    Statement row = prepare(query);
    return row.next() ? row.number(0) : 0;
  }

  // Whether the file's name is gone, or is now another file's.
  [[nodiscard]] bool has_moved() const {
    int moved = 0;
    sqlite3_file_control(db_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
  }

  // Empties the file without letting go of it.
  void reset() const {
    sqlite3_db_config(db_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 1, nullptr);
    execute("VACUUM");
    sqlite3_db_config(db_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 0, nullptr);
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> db_{nullptr, sqlite3_close_v2};
};

}  // namespace markproof::coordinator::sql
