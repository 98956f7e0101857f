#include <algorithm>

#include "base/text.hpp"
#include "cdc/postgres/slot.hpp"
#include "cdc/sources/check.hpp"

namespace wadi::cdc {
namespace {

using postgres::Catalog;
using postgres::Connection;
using postgres::quote_name;

constexpr int oldest_version = 130'000;

void check_server(Connection& connection, const ConnectorFile& file, Findings& findings) {
  const std::string user = quote_name(file.get("database.user"));
  if (connection.value("SHOW wal_level") != "logical") {
    findings.push_back(
        {"wal_level is not logical", "ALTER SYSTEM SET wal_level = logical; -- Then restart PostgreSQL"});
  }
  if (connection.value(R"(
        SELECT rolreplication OR rolsuper
               OR EXISTS (SELECT FROM pg_roles r WHERE r.rolname = 'rds_replication' AND pg_has_role(r.oid, 'USAGE'))
        FROM pg_roles WHERE rolname = current_user)") != "t") {
    findings.push_back({fmt::format("{} may not replicate", user), fmt::format("ALTER ROLE {} REPLICATION;", user)});
  }

  const auto slot = postgres::find_slot(connection, file);
  if (slot && !slot->problem.empty())
    findings.push_back({slot->problem, "-- Change slot.name in the connector's file"});
  if (slot && slot->is_lost) {
    findings.push_back({fmt::format("PostgreSQL has removed log that the slot {} needed", file.slot()),
                        postgres::drop_slot_sql(file.slot()) + " -- Then run `wadi cdc resync`"});
  }
  // A load in direct mode takes a second slot and sender for as long as it lasts.
  const int wanted = (slot ? 0 : 1) + (file.mode == Mode::Direct ? 1 : 0);
  for (const auto& [setting, used] : {std::pair("max_replication_slots", "pg_replication_slots WHERE NOT temporary"),
                                      std::pair("max_wal_senders", "pg_stat_replication")}) {
    const std::int64_t needed =
        parse_integer(connection.value(fmt::format("SELECT count(*) FROM {}", used))).value_or(0) + wanted;
    if (parse_integer(connection.value(fmt::format("SHOW {}", setting))) >= needed) continue;
    findings.push_back({fmt::format("{} leaves no room for this connector", setting),
                        fmt::format("ALTER SYSTEM SET {} = {}; -- Then restart PostgreSQL", setting, needed + 4)});
  }
}

/// What Debezium gets wrong about a table, and direct mode does not.
void check_for_debezium(Connection& connection, const Catalog& catalog, const postgres::SourceTable& table,
                        Findings& findings) {
  const auto is_lost_when_large = [](const Column& column) {
    const Kind kind = column.type.kind;
    return column.type.is_array && (kind == Kind::Float32 || kind == Kind::Float64 || kind == Kind::Decimal);
  };
  const auto array = std::ranges::find_if(table.layout.columns, is_lost_when_large);
  if (array != table.layout.columns.end() &&
      connection.value(fmt::format("SELECT relreplident FROM pg_class WHERE oid = {}", table.oid)) != "f") {
    findings.push_back({fmt::format("{}: Debezium sends a large {} as NULL when an update leaves it unchanged",
                                    table.name.text(), array->name),
                        fmt::format("ALTER TABLE {} REPLICA IDENTITY FULL;", quote_name(table.name))});
  }
  if (!table.is_partitioned) return;
  for (const auto& row : connection.query(fmt::format(R"(
      SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relispartition AND c.relkind = 'r' AND pg_partition_root(c.oid) = {})",
                                                      table.oid))) {
    const TableName partition{row[0], row[1]};
    if (!catalog.capture().includes(partition)) continue;
    findings.push_back(
        {fmt::format("{} is a partition of {}; Debezium would copy it once more, as a table that never changes",
                     partition.text(), table.name.text()),
         "-- Name the parent alone in table.include.list"});
    return;
  }
}

void check_publication(Connection& connection, const ConnectorFile& file, const Catalog& captured, Findings& findings) {
  const std::string name = quote_name(file.publication());
  const auto publication = postgres::find_publication(connection, file);
  if (!publication) {
    if (connection.value("SHOW is_superuser") == "on" && file.get("publication.autocreate.mode") != "disabled") return;
    findings.push_back({fmt::format("the publication {} does not exist", file.publication()),
                        postgres::create_publication_sql(connection, file, /*after_remedies=*/true)});
    return;
  }
  if (!publication->has_every_operation) {
    findings.push_back({fmt::format("the publication {} leaves out some kinds of change", file.publication()),
                        postgres::publish_every_operation_sql(file)});
  }
  Catalog published(connection, file);
  published.refresh();
  bool has_partitions = false;
  for (const auto& [table_name, table] : captured.tables()) {
    has_partitions |= table.is_partitioned && published.tables().contains(table_name);
    if (published.tables().contains(table_name)) continue;
    findings.push_back({fmt::format("{} is not in the publication {}", table_name.text(), file.publication()),
                        fmt::format("ALTER PUBLICATION {} ADD TABLE ONLY {};", name, quote_name(table_name))});
  }
  if (has_partitions && !publication->is_via_root && file.mode == Mode::Kafka) {
    findings.push_back({"a partitioned table's changes are published under its partitions' names",
                        fmt::format("ALTER PUBLICATION {} SET (publish_via_partition_root = true);", name)});
  }
}

}  // namespace

void check_postgres(const ConnectorFile& file, Findings& findings) {
  Connection connection(file, Connection::Purpose::Queries);
  if (parse_integer(connection.value("SHOW server_version_num")) < oldest_version) {
    findings.push_back({"PostgreSQL is older than 13", "-- Upgrade it"});
    return;
  }
  check_server(connection, file, findings);

  // Where the file names no tables, an existing publication says which are meant.
  const bool names_tables = !file.get("table.include.list").empty() || !postgres::find_publication(connection, file);
  Catalog catalog(connection, file, names_tables);
  catalog.refresh();
  if (catalog.tables().empty())
    findings.push_back({"no table is captured", "-- Correct table.include.list, or add tables to the publication"});
  for (const auto& [name, table] : catalog.tables()) {
    for (const auto& [problem, remedy] : table.problems)
      findings.push_back({fmt::format("{}: {}", name.text(), problem), remedy});
    if (file.mode == Mode::Kafka) check_for_debezium(connection, catalog, table, findings);
  }
  check_publication(connection, file, catalog, findings);
}

}  // namespace wadi::cdc
