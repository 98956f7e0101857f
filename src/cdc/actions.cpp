#include "cdc/actions.hpp"

#include <algorithm>

#include "cdc/postgres/slot.hpp"
#include "cdc/sources/check.hpp"
#include "cdc/sources/comparison.hpp"

namespace wadi::cdc {
namespace {

using postgres::Connection;

/// Comparing takes long, and layouts change meanwhile; but the state of many tables is costly to read for each.
constexpr Millis state_lifetime = 5 * second_ms;
constexpr Millis catch_up_patience = 60 * second_ms;
constexpr std::chrono::milliseconds catch_up_interval{20};

/// The table that `given` names: as schema.table, or by its view.
std::optional<TableName> table_named(Mirror& mirror, const std::optional<std::string>& given) {
  if (!given) return std::nullopt;
  for (const auto& [name, table] : mirror.tables()) {
    if (name.text() == *given || table.view() == *given) return name;
  }
  fail(Fault::NotFound, "{} has no table {}; `wadi status` lists them", mirror.target().owner, *given);
}

/// Runs `action`, keeping the file's passwords out of what it throws.
auto with_redaction(const ConnectorFile& file, const auto& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(error.fault(), file.redacted(error.what()));
  }
}

/// Waits for a connector's copy, until that has once taken too long.
class Pursuit {
 public:
  explicit Pursuit(const Connector& connector) : connector_(connector) {
    if (connector.file().mode == Mode::Direct) source_.emplace(connector.file(), Connection::Purpose::Queries);
  }

  void catch_up(int round) {
    const postgres::Lsn end =
        source_ ? postgres::parse_lsn(source_->value(fmt::format("SELECT {}", postgres::current_lsn_sql))) : 0;
    // Nothing tells how far Debezium has read, so it is given longer in each round.
    if (!source_ && !is_behind) std::this_thread::sleep_for(std::chrono::seconds(round));
    const Millis began = now();
    while (!is_behind) {
      const Health health = connector_.health();
      const bool is_level = source_ ? health.stored_lsn >= end : health.waiting == 0 || health.lag < now() - began;
      if (health.is_reading && is_level) return;
      is_behind = now() - began > (health.is_reading ? catch_up_patience : 2 * second_ms);
      std::this_thread::sleep_for(catch_up_interval);
    }
  }

  bool is_behind = false;

 private:
  const Connector& connector_;
  std::optional<Connection> source_;
};

json::object verify_table(Landing& landing, const MirrorTable& table, Source& source, Pursuit& pursuit) {
  const TableName& name = table.source();
  json::object result{
      {"rows", 0}, {"differences", 0}, {"mayHaveMore", false}, {"keys", json::array()}, {"busyKeys", 0}};
  const auto scan = source.scan(name, table.layout());
  std::string problem;
  if (table.progress().is_loading) {
    problem = "it is being loaded";
  } else if (table.exists()) {
    try {
      result = compare(landing.engine, table, *scan, std::bind_front(&Pursuit::catch_up, &pursuit));
    } catch (const Error& error) {
      if (error.fault() != Fault::Conflict) throw;
      problem = error.what();
    }
  } else {
    // Debezium says nothing about a table until it has a row.
    std::uint64_t rows = 0;
    scan->rows([&](const Image&) { ++rows; });
    scan->skipped.clear();
    if (rows > 0 || table.progress().is_halted) problem = "it has no copy";
    result["rows"] = rows;
  }
  result["source"] = name.text();
  result["skippedColumns"] = json::value_from(scan->skipped);
  result["error"] = problem.empty() ? json::value() : json::value(problem);
  return result;
}

}  // namespace

json::value check(Connectors& connectors, const http::Arguments& arguments) {
  const Connectors::Entry entry = connectors.entry(arguments.required("name"));
  Findings findings;
  if (!entry.connector) {
    findings.push_back({entry.error, "-- Correct the connector's file"});
  } else {
    const ConnectorFile& file = entry.connector->file();
    if (file.product == Product::Other) {
      fail(Fault::Conflict,
           "the file is sound, but Wadi can look into PostgreSQL, MySQL, MariaDB and SQL Server alone");
    }
    try {
      constexpr std::array checks{check_postgres, check_mysql, check_sql_server};
      checks.at(std::to_underlying(file.product) - 1)(file, findings);
    } catch (const Error& error) {
      findings.push_back(
          {file.redacted(error.what()),
           "-- Check the database.* keys of the connector's file, and that the server lets its user in"});
    }
  }
  json::array listed;
  for (const auto& [problem, remedy] : findings)
    listed.push_back(json::object{{"problem", problem}, {"remedy", remedy}});
  return json::object{{"findings", std::move(listed)}};
}

json::value verify(Landing& landing, Connectors& connectors, const http::Arguments& arguments) {
  const auto connector = connectors.connector(arguments.required("name"));
  const ConnectorFile& file = connector->file();
  if (file.product != Product::Postgres && file.product != Product::MySql) {
    fail(Fault::Conflict, "verify works for PostgreSQL, MySQL and MariaDB alone");
  }
  return with_redaction(file, [&] {
    Mirror mirror(landing, file.target);
    const auto only = table_named(mirror, arguments.text("table"));
    const auto source = file.product == Product::Postgres ? open_postgres(file) : open_mysql(file);
    Pursuit pursuit(*connector);
    pursuit.catch_up(0);
    json::array tables;
    std::optional<Mirror> present;
    Millis read_at = 0;
    for (const TableName& name : source->tables()) {
      if (only && name != *only) continue;
      if (now() - read_at > state_lifetime) {
        present.emplace(landing, file.target);
        read_at = now();
      }
      tables.push_back(verify_table(landing, present.value().table(name), *source, pursuit));
    }
    if (tables.empty())
      fail(Fault::Conflict, "the source has no such table that is captured; run `wadi cdc check {}`", file.name);
    return json::object{{"tables", std::move(tables)}, {"isBehind", pursuit.is_behind}};
  });
}

json::value resync(Landing& landing, Connectors& connectors, const http::Arguments& arguments) {
  const auto connector = connectors.connector(arguments.required("name"));
  return with_redaction(connector->file(), [&] {
    Mirror mirror(landing, connector->file().target);
    json::array tables;
    for (const TableName& name : connector->resync(table_named(mirror, arguments.text("table"))))
      tables.emplace_back(name.text());
    return json::object{{"tables", std::move(tables)}};
  });
}

json::value remove(Landing& landing, Connectors& connectors, const http::Arguments& arguments) {
  const std::string name = arguments.required("name");
  const bool drops_slot = arguments.choice("dropSlot", {"false", "true"}) == "true";
  const auto listings = StateUpdate::listings(landing.engine);
  std::string slot = listings.contains(name) ? listings.at(name).slot : "";
  bool is_dropped = false;
  if (!listings.contains(name) || connectors.all().contains(name)) {
    const auto connector = connectors.entry(name).connector;
    if (connector) slot = connector->file().target.slot;
    connectors.remove(name);
    is_dropped = connector && drops_slot && !slot.empty() && with_redaction(connector->file(), [&] {
                   Connection connection(connector->file(), Connection::Purpose::Queries);
                   if (!drop_slot(connection, connector->file())) slot.clear();
                   return !slot.empty();
                 });
    connectors.forget(name);
  }
  StateUpdate update(name);
  update.set(Listing());
  update.store(landing.engine);
  return json::object{{"slot", slot.empty() ? json::value() : json::value(slot)}, {"dropped", is_dropped}};
}

}  // namespace wadi::cdc
