#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/http_client.hpp"
#include "base/json.hpp"
#include "clickhouse/query.hpp"

namespace wadi::clickhouse {

/// On whose behalf a statement runs, which decides its limits. Only Setup works before the database exists.
enum class Role : std::uint8_t { Setup, Writer, Reader, User };
inline constexpr std::size_t role_count = 4;

/// One Native block for one partition, which ClickHouse stores as one part: whole or not at all.
struct Insert {
  std::string table;
  std::string column_names;
  std::string structure;
  std::vector<std::string_view> native;

  /// A query that gives 1 if this block is already stored. Empty where storing it twice does no harm.
  std::string stored_test;
  /// The same on every attempt at this block.
  std::string id;
  bool first_attempt = true;

  /// The table's own. On a cluster, each shard then stores its share as one part, and runs `stored_test` on its own
  /// rows.
  std::string shard_key;
  /// The shares, in place of `native`. Without them, each shard is sent all rows, and keeps those of its
  /// `row_condition`.
  std::vector<std::vector<std::string_view>> native_by_shard;
  std::string row_condition;
};

struct Cluster;

/// ClickHouse, embedded or remote. Safe to share between threads.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Runs one statement and returns its output in `format`.
  virtual std::string execute(Role role, const Query& query, std::string_view format) = 0;

  /// Returns once the block is on disk. After a failure the outcome is unknown: repeat it, and it is stored once.
  virtual void insert(const Insert& insert) = 0;

  /// Null unless this reaches a cluster.
  virtual const Cluster* cluster() = 0;

  /// Runs a statement that changes something. One that defines a table or deletes rows goes to each `Server` instead.
  void run(const Query& query, Role role = Role::Writer) { execute(role, query, "TSV"); }

  /// One object a row. Instants are ISO 8601 in UTC, and NaN is null.
  json::array rows(const Query& query, Role role = Role::Reader);

  /// The first column of a query that gives one row.
  std::int64_t number(const Query& query, Role role = Role::Reader);
};

/// ClickHouse ran, or tried to run, a statement and refused it.
class StatementError : public Error {
 public:
  explicit StatementError(std::string_view report);
};

struct Limits {
  Millis query_time = 30 * second_ms;
  std::int64_t query_memory = std::int64_t{1} << 30;
  /// A SELECT of the names of the databases that users' queries may read.
  std::string own_databases;
  bool spans_shards = false;
};

/// The ClickHouse settings that each role's statements run with, on either back end.
std::map<std::string, std::string> settings_for(Role role, const Limits& limits);

/// `database` is where unqualified names are looked up. Neither connects before its first statement.
std::unique_ptr<Engine> make_embedded_engine(const std::filesystem::path& directory, std::string database,
                                             const Limits& limits);
std::unique_ptr<Engine> make_http_engine(std::string_view url, const HttpClientOptions& options, std::string database,
                                         const Limits& limits);

}  // namespace wadi::clickhouse
