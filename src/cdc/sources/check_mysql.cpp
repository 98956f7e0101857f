#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.hpp"
#include "cdc/connector/capture.hpp"
#include "cdc/sources/check.hpp"
#include "cdc/sources/mysql.hpp"

namespace wadi::cdc {
namespace {

struct Variable {
  std::string_view name;
  std::string_view wanted;
  std::string_view reason;
};

/// A server that lacks one of these has no such feature.
constexpr auto variables = std::to_array<Variable>({
    {"binlog_format", "ROW", "the log would hold statements, not rows"},
    {"binlog_row_image", "FULL", "changes would lack columns"},
    {"binlog_row_value_options", "", "updates of JSON would be logged as differences"},
    {"binlog_transaction_compression", "OFF", "a transaction's changes would share one position"},
    {"log_bin_compress", "OFF", "Debezium cannot read compressed events"},
});

void check_variables(MySql& mysql, Findings& findings) {
  std::map<std::string, std::string> values;
  for (const auto& row : mysql.query("SHOW GLOBAL VARIABLES")) values[row[0]] = row[1];
  const bool is_mariadb = values["version"].contains("MariaDB");
  if (values["log_bin"] != "ON") {
    findings.push_back(
        {"the binary log is off", "-- Set log_bin and server_id in the server's configuration, and restart it"});
  }
  for (const auto& [name, wanted, reason] : variables) {
    const auto found = values.find(std::string(name));
    if (found == values.end() || upper_ascii(found->second) == wanted) continue;
    findings.push_back({fmt::format("{} is {}, so {}", name, found->second, reason),
                        fmt::format("SET {} {} = '{}';{}", is_mariadb ? "GLOBAL" : "PERSIST", name, wanted,
                                    is_mariadb ? " -- And the same in the server's configuration" : "")});
  }
}

class Grants {
 public:
  explicit Grants(MySql& mysql) {
    for (const auto& row : mysql.query("SHOW GRANTS")) {
      if (const std::size_t end = row[0].find(" ON *.* TO "); end != std::string::npos)
        global_ += row[0].substr(0, end);
    }
    const std::string user = mysql.query("SELECT CURRENT_USER()").at(0).at(0);
    account_ =
        MySql::quote_name(user.substr(0, user.rfind('@'))) + "@" + MySql::quote_name(user.substr(user.rfind('@') + 1));
  }

  /// Any one of `names` will do. MariaDB has names of its own for some.
  [[nodiscard]] bool has(std::initializer_list<std::string_view> names) const {
    return global_.contains("ALL PRIVILEGES") ||
           std::ranges::any_of(names, [&](auto name) { return global_.contains(name); });
  }

  [[nodiscard]] std::string grant_sql(std::string_view privilege, std::string_view on = "*.*") const {
    return fmt::format("GRANT {} ON {} TO {};", privilege, on, account_);
  }

 private:
  std::string global_;
  std::string account_;
};

void check_grants(const Grants& grants, const ConnectorFile& file, Findings& findings) {
  if (!grants.has({"REPLICATION SLAVE", "REPLICATION REPLICA"})) {
    findings.push_back({"the user may not read the binary log", grants.grant_sql("REPLICATION SLAVE")});
  }
  if (!grants.has({"REPLICATION CLIENT", "BINLOG MONITOR"})) {
    findings.push_back({"the user may not ask where the binary log ends", grants.grant_sql("REPLICATION CLIENT")});
  }
  const std::string locking = file.get("snapshot.locking.mode", "minimal");
  if (locking != "none" && !grants.has({"RELOAD", "FLUSH_TABLES"})) {
    findings.push_back(
        {fmt::format("snapshot.locking.mode is {}, which takes a global read lock and so needs RELOAD", locking),
         grants.grant_sql("RELOAD") + " -- Or set snapshot.locking.mode to none"});
  }
}

void check_tables(MySql& mysql, const Grants& grants, const ConnectorFile& file, Findings& findings) {
  const Capture capture(file);
  std::set<std::string> seen;
  for (const auto& row : mysql.query(R"(
      SELECT t.table_schema, t.table_name, min(c.privileges LIKE '%select%'), max(c.column_key = 'PRI')
      FROM information_schema.tables t
      JOIN information_schema.columns c ON c.table_schema = t.table_schema AND c.table_name = t.table_name
      WHERE t.table_type = 'BASE TABLE' AND t.table_schema NOT IN ('mysql', 'sys', 'performance_schema')
      GROUP BY t.table_schema, t.table_name)")) {
    const TableName table{row[0], row[1]};
    if (!capture.includes(table)) continue;
    seen.insert({table.schema, table.text()});
    const std::string name = MySql::quote_name(table.schema) + "." + MySql::quote_name(table.name);
    if (row[2] != "1") findings.push_back({"the user may not read " + table.text(), grants.grant_sql("SELECT", name)});
    if (row[3] != "1" && file.get("snapshot.locking.mode") == "none") {
      findings.push_back(
          {fmt::format("{} has no key, so a row that is written during a snapshot without locks could be copied twice",
                       table.text()),
           fmt::format("ALTER TABLE {} ADD COLUMN row_id BIGINT AUTO_INCREMENT PRIMARY KEY;", name)});
    }
  }

  // The server does not show what the user may not read, so only the file can tell what is missing.
  const std::size_t before = findings.size();
  for (const std::string& pattern : split(file.get("table.include.list", file.get("database.include.list")), ",")) {
    const std::string name = absl::StrReplaceAll(pattern, {{"\\.", "."}, {"[.]", "."}});
    const auto parts = split(name, ".");
    if (name.find_first_of("\\^$*+?()[]{}|") != std::string::npos || parts.empty() || parts.size() > 2) continue;
    if (std::ranges::count(seen, lower_ascii(name), lower_ascii) > 0) continue;
    findings.push_back({fmt::format("{} does not exist, or the user may not read it", name),
                        grants.grant_sql("SELECT", MySql::quote_name(parts[0]) + "." +
                                                       (parts.size() == 2 ? MySql::quote_name(parts[1]) : "*"))});
  }
  if (seen.empty() && findings.size() == before) {
    findings.push_back({"no table that the user may read is captured",
                        "-- Correct table.include.list, or grant SELECT on the tables"});
  }
}

}  // namespace

void check_mysql(const ConnectorFile& file, Findings& findings) {
  MySql mysql(file);
  check_variables(mysql, findings);
  const Grants grants(mysql);
  check_grants(grants, file, findings);
  check_tables(mysql, grants, file, findings);
}

}  // namespace wadi::cdc
