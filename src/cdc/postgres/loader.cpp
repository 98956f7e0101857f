#include "cdc/postgres/loader.hpp"

#include <spdlog/spdlog.h>

#include "base/hash.hpp"

namespace wadi::cdc::postgres {
namespace {

constexpr std::uint64_t rows_between_clock_readings = 1024;
constexpr Millis progress_interval = 2 * second_ms;

void load_table(Connection& connection, const SourceTable& source, Lsn snapshot, Mirror& mirror) {
  MirrorTable& table = mirror.table(source.name);
  table.begin_load(source.layout);
  table.edit().expected_rows = source.estimated_rows;
  TextImage row;
  row.sources = &source.sources;
  std::uint64_t ordinal = 0;
  const auto take = [&](std::span<char> line) {
    row.read_copy_line(line);
    try {
      table.load(row, ++ordinal);
    } catch (const landing::Rejection& rejection) {
      const std::string reason =
          fmt::format("{}, row {} of the copy: {}", source.name.text(), ordinal, rejection.what());
      mirror.reject({.position = ordinal, .code = rejection.code(), .reason = reason});
      table.doubt(reason);
    }
    if (mirror.is_full()) table.store_loaded();
    if (mirror.is_full() ||
        (ordinal % rows_between_clock_readings == 0 && now() - mirror.waiting_since() > progress_interval))
      mirror.flush();
  };
  for (const std::string& row_source : source.row_sources) connection.copy_out(source.copy_sql(row_source), take);

  record_origin(source, table);
  record_columns(source, table);
  table.edit().floor = Version(table.progress().generation, {.major = snapshot});
  table.finish_load();
  mirror.flush();
  spdlog::info("{}: copied {} rows", source.name.text(), ordinal);
}

}  // namespace

void record_origin(const SourceTable& source, MirrorTable& table) {
  const Progress& known = table.progress();
  if (known.identity == source.identity && known.files == source.files && known.column_edits == source.column_edits &&
      known.labels == source.labels)
    return;
  Progress& progress = table.edit();
  progress.identity = source.identity;
  progress.files = source.files;
  progress.column_edits = source.column_edits;
  progress.labels = source.labels;
}

void record_columns(const SourceTable& source, MirrorTable& table) {
  if (table.progress().last_origin == source.last_origin && table.progress().column_filter == source.column_filter)
    return;
  table.edit().last_origin = source.last_origin;
  table.edit().column_filter = source.column_filter;
}

Loader::Loader(const Assignment& assignment, std::set<TableName> tables)
    : assignment_(assignment), tables_(std::move(tables)), thread_([this](const std::stop_token& stop) {
        try {
          load_all(stop);
        } catch (const std::exception&) {
          failure_ = std::current_exception();
        }
        is_done_ = true;
      }) {}

bool Loader::is_done() const {
  if (!is_done_) return false;
  if (failure_) std::rethrow_exception(failure_);
  return true;
}

void Loader::load_all(const std::stop_token& stop) {
  Mirror mirror(assignment_.landing, assignment_.file.target);
  std::optional<Connection> opened;
  Lsn snapshot = 0;
  try {
    // A slot is the one way to a snapshot whose place in the log is known. This one ends with its connection.
    opened.emplace(assignment_.file, Connection::Purpose::Replication, stop);
    opened->query("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    const std::string sql =
        fmt::format("CREATE_REPLICATION_SLOT wadi_copy_{:016x} TEMPORARY LOGICAL pgoutput USE_SNAPSHOT", random_id());
    snapshot = parse_lsn(opened->query(sql).at(0).at(1));
  } catch (const Error& error) {
    if (stop.stop_requested()) throw;
    // The server may have no slot or sender to spare, which must not hold up the other tables.
    for (const TableName& name : tables_) mirror.table(name).halt(assignment_.file.redacted(error.what()));
    mirror.flush();
    return;
  }
  Connection& connection = *opened;
  Catalog catalog(connection, assignment_.file);
  catalog.refresh();

  for (const TableName& name : tables_) {
    const auto source = catalog.tables().find(name);
    if (source == catalog.tables().end() || !source->second.problems.empty()) continue;
    connection.query("SAVEPOINT one_table");
    try {
      load_table(connection, source->second, snapshot, mirror);
    } catch (const Refusal& refusal) {
      mirror.table(name).halt(refusal.what());
      mirror.flush();
    }
    // This gives up the table's lock too.
    connection.query("ROLLBACK TO one_table; RELEASE one_table");
  }
}

}  // namespace wadi::cdc::postgres
