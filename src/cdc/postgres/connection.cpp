#include "cdc/postgres/connection.hpp"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <charconv>

#include "base/text.hpp"

namespace wadi::cdc::postgres {
namespace {

/// Without row_security, a policy that would hide rows gives an error instead of a part of the table.
constexpr const char* session_settings =
    "-c DateStyle=ISO -c TimeZone=UTC -c IntervalStyle=iso_8601 -c extra_float_digits=3 -c bytea_output=hex "
    "-c lc_monetary=C -c standard_conforming_strings=on -c row_security=off -c jit=off -c search_path=pg_catalog "
    "-c statement_timeout=0 -c idle_in_transaction_session_timeout=0 -c client_min_messages=error";

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

/// Shuts a socket down at a stop request. It has a descriptor of its own, as libpq closes its one when it likes.
class Interrupt {
 public:
  Interrupt(int socket, const std::stop_token& stop) : socket_(fcntl(socket, F_DUPFD_CLOEXEC, 0)) {
    callback_.emplace(stop, [this] { shutdown(socket_, SHUT_RDWR); });
  }
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt() {
    callback_.reset();
    close(socket_);
  }

 private:
  int socket_;
  std::optional<std::stop_callback<std::function<void()>>> callback_;
};

std::string one_line(std::string_view message) {
  return fmt::format("PostgreSQL: {}", fmt::join(split(valid_utf8(message), "\n"), " "));
}

void require(const Result& result, PGconn* connection, std::initializer_list<ExecStatusType> expected) {
  if (std::ranges::count(expected, PQresultStatus(result.get())) > 0) return;
  const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
  const std::string message = one_line(PQerrorMessage(connection));
  if (state != nullptr && PQstatus(connection) == CONNECTION_OK) throw Refusal(state, message);
  throw Error(Fault::Unavailable, message);
}

}  // namespace

Lsn parse_lsn(std::string_view text) {
  std::uint32_t high = 0;
  std::uint32_t low = 0;
  const char* slash = std::from_chars(text.begin(), text.end(), high, 16).ptr;
  if (slash != text.end()) std::from_chars(slash + 1, text.end(), low, 16);
  return (Lsn{high} << 32U) | low;
}

std::string format_lsn(Lsn lsn) { return fmt::format("{:X}/{:X}", lsn >> 32U, static_cast<std::uint32_t>(lsn)); }

std::string quote_name(std::string_view name) {
  return '"' + absl::StrReplaceAll(std::string(name), {{"\"", "\"\""}}) + '"';
}

std::string quote_name(const TableName& table) { return quote_name(table.schema) + "." + quote_name(table.name); }

std::string quote_text(std::string_view text) {
  return '\'' + absl::StrReplaceAll(std::string(text), {{"'", "''"}}) + '\'';
}

Connection::Connection(const ConnectorFile& file, Purpose purpose, const std::stop_token& stop)
    : connection_(nullptr, PQfinish), message_(nullptr, PQfreemem) {
  std::map<std::string, std::string> settings{{"host", file.required("database.hostname")},
                                              {"port", file.get("database.port", "5432")},
                                              {"dbname", file.required("database.dbname")},
                                              {"user", file.required("database.user")},
                                              {"application_name", "wadi"},
                                              {"client_encoding", "UTF8"},
                                              {"options", session_settings},
                                              {"connect_timeout", "5"},
                                              {"keepalives_idle", "20"},
                                              {"keepalives_interval", "5"},
                                              {"keepalives_count", "4"},
                                              {"replication", purpose == Purpose::Replication ? "database" : "false"}};
  for (const std::string name : {"password", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword"}) {
    settings[name] = file.get("database." + name);
  }
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : settings) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  connection_.reset(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/0));
  if (PQstatus(connection_.get()) != CONNECTION_OK) fail_connection();
  interrupt_ = std::make_shared<Interrupt>(PQsocket(connection_.get()), stop);
}

void Connection::fail_connection() const {
  throw Error(Fault::Unavailable, one_line(PQerrorMessage(connection_.get())));
}

Connection::Rows Connection::query(const std::string& sql) {
  const Result result(PQexec(connection_.get(), sql.c_str()), PQclear);
  require(result, connection_.get(), {PGRES_TUPLES_OK, PGRES_COMMAND_OK});
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return rows;
}

std::string Connection::value(const std::string& sql) {
  Rows rows = query(sql);
  return rows.empty() ? "" : std::move(rows.front().front());
}

void Connection::begin_stream(const std::string& sql) {
  require(Result(PQexec(connection_.get(), sql.c_str()), PQclear), connection_.get(),
          {PGRES_COPY_BOTH, PGRES_COPY_OUT});
}

void Connection::copy_out(const std::string& sql, const std::function<void(std::span<char>)>& take) {
  begin_stream(sql);
  char* row = nullptr;
  for (int size = 0; (size = PQgetCopyData(connection_.get(), &row, /*async=*/0)) > 0;) {
    message_.reset(row);
    take({row, static_cast<std::size_t>(size) - 1});
  }
  finish_copy();
}

void Connection::finish_copy() {
  const Result result(PQgetResult(connection_.get()), PQclear);
  if (PQresultStatus(result.get()) == PGRES_COPY_IN) return;
  while (PQstatus(connection_.get()) == CONNECTION_OK && Result(PQgetResult(connection_.get()), PQclear)) {
  }
  require(result, connection_.get(), {PGRES_COMMAND_OK});
}

std::optional<std::string_view> Connection::receive() {
  char* data = nullptr;
  int size = PQgetCopyData(connection_.get(), &data, /*async=*/1);
  if (size == 0) {
    if (PQconsumeInput(connection_.get()) == 0) fail_connection();
    size = PQgetCopyData(connection_.get(), &data, /*async=*/1);
  }
  if (size == 0) return std::nullopt;
  if (size < 0) {
    finish_copy();
    fail(Fault::Unavailable, "PostgreSQL has ended the stream, as it does when it shuts down");
  }
  message_.reset(data);
  return std::string_view(data, size);
}

void Connection::await(Millis patience) {
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  poll(&socket, 1, static_cast<int>(patience));
}

void Connection::send(std::string_view message) {
  if (PQputCopyData(connection_.get(), message.data(), static_cast<int>(message.size())) != 1 ||
      PQflush(connection_.get()) != 0) {
    fail_connection();
  }
}

}  // namespace wadi::cdc::postgres
