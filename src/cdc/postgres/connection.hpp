#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "cdc/connector/connector_file.hpp"

struct pg_conn;  // NOLINT(readability-identifier-naming): libpq's name

namespace wadi::cdc::postgres {

/// A place in PostgreSQL's log.
using Lsn = std::uint64_t;

Lsn parse_lsn(std::string_view text);
std::string format_lsn(Lsn lsn);

std::string quote_name(std::string_view name);
std::string quote_name(const TableName& table);
std::string quote_text(std::string_view text);

/// PostgreSQL refused a statement, and the connection is still there.
class Refusal : public Error {
 public:
  Refusal(std::string state, const std::string& message)
      : Error(Fault::Unavailable, message), state_(std::move(state)) {}

  /// The SQLSTATE.
  [[nodiscard]] const std::string& state() const { return state_; }

 private:
  std::string state_;
};

/// A connection to a connector's database, in which every value is printed the same way whatever the server's
/// settings are. Failures are Fault::Unavailable. A stop request ends whatever call is under way, as a failure.
class Connection {
 public:
  enum class Purpose : std::uint8_t { Queries, Replication };
  /// NULL reads as empty text.
  using Rows = std::vector<std::vector<std::string>>;

  Connection(const ConnectorFile& file, Purpose purpose, const std::stop_token& stop = {});

  Rows query(const std::string& sql);
  /// The first column of the first row; empty if there is none.
  std::string value(const std::string& sql);

  /// Runs a COPY TO STDOUT, and gives each row without its line end.
  void copy_out(const std::string& sql, const std::function<void(std::span<char> row)>& take);

  /// For a statement that streams both ways.
  void begin_stream(const std::string& sql);
  /// The next message if one has arrived. It lasts until the next call.
  std::optional<std::string_view> receive();
  /// Waits for more of the stream.
  void await(Millis patience);
  void send(std::string_view message);

 private:
  [[noreturn]] void fail_connection() const;
  void finish_copy();

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::unique_ptr<char, void (*)(void*)> message_;
  std::shared_ptr<void> interrupt_;
};

}  // namespace wadi::cdc::postgres
