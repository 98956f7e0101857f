#include "cdc/postgres/slot.hpp"

#include "base/periodic.hpp"
#include "base/text.hpp"

namespace wadi::cdc::postgres {
namespace {

constexpr Millis release_patience = 15 * second_ms;
constexpr Millis release_interval = 20;
constexpr std::string_view object_in_use = "55006";

}  // namespace

std::optional<Slot> find_slot(Connection& connection, const ConnectorFile& file) {
  const auto rows = connection.query(fmt::format(R"(
      SELECT plugin, database = current_database(), wal_status = 'lost' OR to_jsonb(s) ->> 'conflicting' = 'true',
             confirmed_flush_lsn, pg_wal_lsn_diff({}, restart_lsn)
      FROM pg_replication_slots s WHERE slot_name = {})",
                                                 current_lsn_sql, quote_text(file.slot())));
  if (rows.empty()) return std::nullopt;
  const auto& row = rows.front();
  Slot slot{
      .is_lost = row[2] == "t", .confirmed = parse_lsn(row[3]), .retained_bytes = parse_integer(row[4]).value_or(0)};
  if (row[1] != "t" || row[0] != file.get("plugin.name", "pgoutput")) {
    slot.problem =
        fmt::format("the slot {} is for another database or plug-in; set slot.name to a free name", file.slot());
  }
  return slot;
}

std::string drop_slot_sql(const std::string& slot) {
  return fmt::format("SELECT pg_drop_replication_slot({});", quote_text(slot));
}

void when_slot_is_free(const std::stop_token& stop, const std::function<void()>& use) {
  for (const Millis deadline = now() + release_patience;;) {
    try {
      use();
      return;
    } catch (const Refusal& refusal) {
      if (refusal.state() != object_in_use || now() > deadline || !pause(stop, release_interval)) throw;
    }
  }
}

bool drop_slot(Connection& connection, const ConnectorFile& file) {
  const auto slot = find_slot(connection, file);
  if (!slot) return false;
  if (!slot->problem.empty()) throw Error(Fault::Conflict, slot->problem);
  when_slot_is_free({}, [&] { connection.query(drop_slot_sql(file.slot())); });
  return true;
}

std::optional<Publication> find_publication(Connection& connection, const ConnectorFile& file) {
  const auto rows = connection.query(
      "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate, pubviaroot FROM pg_publication WHERE pubname = " +
      quote_text(file.publication()));
  if (rows.empty()) return std::nullopt;
  return Publication{.has_every_operation = rows.front()[0] == "t", .is_via_root = rows.front()[1] == "t"};
}

std::string create_publication_sql(Connection& connection, const ConnectorFile& file, bool after_remedies) {
  Catalog catalog(connection, file, /*all_tables=*/true);
  catalog.refresh();
  std::vector<std::string> names;
  for (const auto& [name, table] : catalog.tables()) {
    if (after_remedies || !table.lacks_identity) names.push_back("ONLY " + quote_name(name));
  }
  std::string tables = names.empty() ? "" : fmt::format(" FOR TABLE {}", fmt::join(names, ", "));
  if (file.get("publication.autocreate.mode") == "all_tables") tables = " FOR ALL TABLES";
  return fmt::format("CREATE PUBLICATION {}{} WITH (publish_via_partition_root = true);",
                     quote_name(file.publication()), tables);
}

std::string publish_every_operation_sql(const ConnectorFile& file) {
  return fmt::format("ALTER PUBLICATION {} SET (publish = 'insert, update, delete, truncate');",
                     quote_name(file.publication()));
}

void prepare_publication(Connection& connection, const ConnectorFile& file) {
  if (const auto publication = find_publication(connection, file)) {
    if (publication->has_every_operation) return;
    fail(Fault::Conflict, "the publication {} leaves out some kinds of change; run {}", file.publication(),
         publish_every_operation_sql(file));
  }
  const std::string sql = create_publication_sql(connection, file);
  const std::string missing =
      fmt::format("the publication {} does not exist; have the tables' owner run {}", file.publication(), sql);
  if (file.get("publication.autocreate.mode") == "disabled") throw Error(Fault::Conflict, missing);
  try {
    connection.query(sql);
  } catch (const Refusal&) {
    throw Error(Fault::Conflict, missing);
  }
}

}  // namespace wadi::cdc::postgres
