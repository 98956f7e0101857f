#include "cdc/sources/mysql.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <mysql.h>

#include "base/text.hpp"

namespace wadi::cdc {

MySql::MySql(const ConnectorFile& file) : connection_(nullptr, mysql_close) {
  [[maybe_unused]] static const int initialised = mysql_library_init(0, nullptr, nullptr);
  connection_.reset(mysql_init(nullptr));
  MYSQL* mysql = connection_.get();

  // Debezium's MySQL and MariaDB connectors spell the modes differently.
  const std::string tls = lower_ascii(file.get("database.ssl.mode", "preferred"));
  const my_bool uses_tls = tls.starts_with("disable") ? 0 : 1;
  const my_bool verifies = tls.starts_with("verify") ? 1 : 0;
  const unsigned timeout = 5;
  const unsigned off = 0;
  const unsigned protocol = MYSQL_PROTOCOL_TCP;
  mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &uses_tls);
  mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
  mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &timeout);
  mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);
  // Else the server could ask for any file of this machine.
  mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &off);
  mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");

  const auto port = static_cast<unsigned>(parse_integer(file.get("database.port", "3306")).value_or(0));
  if (mysql_real_connect(mysql, file.required("database.hostname").c_str(), file.required("database.user").c_str(),
                         file.get("database.password").c_str(), nullptr, port, nullptr, 0) == nullptr) {
    fail_call();
  }
  if (uses_tls != 0 && tls != "preferred" && mysql_get_ssl_cipher(mysql) == nullptr) {
    fail(Fault::Unavailable, "MySQL: database.ssl.mode is {}, and the server offers no TLS", tls);
  }
  query("SET time_zone = '+00:00', sql_mode = ''");
}

std::string MySql::quote_name(std::string_view name) {
  return '`' + absl::StrReplaceAll(std::string(name), {{"`", "``"}}) + '`';
}

std::string MySql::quote_text(std::string_view text) {
  return fmt::format("_utf8mb4 X'{}'", absl::BytesToHexString({text.data(), text.size()}));
}

void MySql::fail_call() const { fail(Fault::Unavailable, "MySQL: {}", valid_utf8(mysql_error(connection_.get()))); }

void MySql::scan(const std::string& sql, const std::function<void(Row)>& take) {
  MYSQL* mysql = connection_.get();
  if (mysql_real_query(mysql, sql.data(), sql.size()) != 0) fail_call();
  const std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES*)> result(mysql_use_result(mysql), mysql_free_result);
  std::vector<std::optional<std::string_view>> values(mysql_field_count(mysql));
  while (MYSQL_ROW row = result ? mysql_fetch_row(result.get()) : nullptr) {
    const unsigned long* sizes = mysql_fetch_lengths(result.get());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = row[i] == nullptr ? std::nullopt : std::optional<std::string_view>({row[i], sizes[i]});
    }
    take(values);
  }
  if (mysql_errno(mysql) != 0) fail_call();
}

std::vector<std::vector<std::string>> MySql::query(const std::string& sql) {
  std::vector<std::vector<std::string>> rows;
  scan(sql, [&](Row row) {
    rows.emplace_back();
    for (const auto& value : row) rows.back().emplace_back(value.value_or(""));
  });
  return rows;
}

}  // namespace wadi::cdc
