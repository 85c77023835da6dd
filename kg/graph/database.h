// SQLite's connections, statements and transactions as C++ objects. For kg/'s source files only.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "playprobe/runtime/error.h"

namespace playprobe {

struct Blob {
  std::string bytes;
};

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  std::int64_t number(int column) const { return sqlite3_column_int64(statement_, column); }
  std::string text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
  }

 private:
  sqlite3_stmt* statement_;
};

class Database {
 public:
  explicit Database(std::filesystem::path file) : file_(std::move(file)) {
    constexpr int kWaitMilliseconds = 120'000;
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(file_.c_str(), &opened);
    connection_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, kWaitMilliseconds);
  }

  void script(const char* sql) {
    check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
  }

  // `sql` must be a literal: it is prepared once, and known again by its address.
  void each(const char* sql, auto visit, const auto&... values) {
    auto& prepared = statements_[sql];
    if (!prepared) {
      sqlite3_stmt* made = nullptr;
      check(sqlite3_prepare_v2(connection_.get(), sql, -1, &made, nullptr));
      prepared.reset(made);
    }
    const std::unique_ptr<sqlite3_stmt, Calling<sqlite3_reset>> running(prepared.get());
    [[maybe_unused]] int place = 0;
    (check(bind(running.get(), ++place, values)), ...);
    while (check(sqlite3_step(running.get())) == SQLITE_ROW) visit(Row(running.get()));
  }
  // The first column of the last row, if there is one.
  std::optional<std::int64_t> run(const char* sql, const auto&... values) {
    std::optional<std::int64_t> result;
    each(
        sql, [&](const Row& row) { result = row.number(0); }, values...);
    return result;
  }

  void transaction(auto work, bool writes = true) {
    script(writes ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
      work();
      script("COMMIT");
    } catch (...) {
      sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
  }

  Error damaged(const std::string& how) const {
    return Error{file_.string() + " is not a whole knowledge graph (" + how +
                 "). Move it away, and the next run learns a new one"};
  }

 private:
  template <auto Function>
  struct Calling {
    void operator()(auto* handle) const { Function(handle); }
  };

  int check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    const std::string cause = sqlite3_errmsg(connection_.get());
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) throw damaged(cause);
    throw Error("cannot use the knowledge graph " + file_.string() + ": " + cause +
                ". Check the folder's permissions and free space, or give another --state");
  }

  static int bind(sqlite3_stmt* statement, int place, std::int64_t number) {
    return sqlite3_bind_int64(statement, place, number);
  }
  static int bind(sqlite3_stmt* statement, int place, const std::string& text) {
    return sqlite3_bind_text64(statement, place, text.data(), text.size(), nullptr, SQLITE_UTF8);
  }
  static int bind(sqlite3_stmt* statement, int place, const std::optional<std::string>& text) {
    return text ? bind(statement, place, *text) : sqlite3_bind_null(statement, place);
  }
  static int bind(sqlite3_stmt* statement, int place, const Blob& blob) {
    return sqlite3_bind_blob64(statement, place, blob.bytes.data(), blob.bytes.size(), nullptr);
  }

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Calling<sqlite3_close_v2>> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Calling<sqlite3_finalize>>> statements_;
};

}  // namespace playprobe
