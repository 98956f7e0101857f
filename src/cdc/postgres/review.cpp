#include "cdc/postgres/review.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wadi::cdc::postgres {
namespace {

/// Keys that are honoured, and those that are only about Kafka, Connect or Debezium's own running. A `*` ends a prefix.
constexpr std::string_view accepted_keys =
    "name connector.class database.hostname database.port database.user database.password database.dbname "
    "database.sslmode database.sslrootcert database.sslcert database.sslkey database.sslpassword database.tcpKeepAlive "
    "slot.name publication.name publication.autocreate.mode publish.via.partition.root table.include.list "
    "table.exclude.list schema.include.list schema.exclude.list column.include.list column.exclude.list "
    "column.mask.with.* column.truncate.to.* "
    "tasks.max topic.* key.converter* value.converter* header.converter* producer.* errors.* heartbeat.interval.ms "
    "heartbeat.topics.prefix poll.interval.ms max.batch.size max.queue.size* snapshot.fetch.size snapshot.max.threads "
    "snapshot.delay.ms snapshot.lock.timeout.ms status.update.interval.ms slot.max.retries slot.retry.delay.ms "
    "retriable.restart.connector.wait.ms tombstones.on.delete provide.transaction.metadata extended.headers.enabled "
    "include.schema.changes unavailable.value.placeholder custom.metric.tags database.server.name schema.refresh.mode "
    "schema.name.adjustment.mode column.propagate.source.type datatype.propagate.source.type exactly.once.support";

/// Keys that are accepted with the values that say what direct mode does anyway.
constexpr auto fixed_keys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"plugin.name", "pgoutput"},
    {"snapshot.mode", "initial no_data never"},
    {"skipped.operations", "none"},
    {"decimal.handling.mode", "precise"},
    {"time.precision.mode", "adaptive adaptive_time_microseconds"},
    {"interval.handling.mode", "string"},
    {"binary.handling.mode", "bytes"},
    {"include.unknown.datatypes", "true"},
    {"slot.drop.on.stop", "false"},
    {"field.name.adjustment.mode", "none"},
});

std::string change_of_files(const SourceTable& source, const Progress& progress) {
  if (source.files == progress.files) return "";
  if (!source.is_partitioned) {
    // TRUNCATE and VACUUM FULL make a new file too, but only ALTER can change the rows unseen.
    return source.column_edits == progress.column_edits ? "" : "an ALTER TABLE has rewritten it";
  }
  const auto is_attached = [&](const std::string& file) {
    return file.starts_with('+') && !std::ranges::binary_search(progress.files, file);
  };
  const auto is_gone = [&](const std::string& file) {
    return file != "0" && !std::ranges::binary_search(source.files, file);
  };
  return std::ranges::any_of(source.files, is_attached) || std::ranges::any_of(progress.files, is_gone)
             ? "a partition was attached, detached, dropped, truncated or rewritten"
             : "";
}

}  // namespace

std::string reason_to_reload(const SourceTable& source, const MirrorTable& table) {
  if (source.identity != table.progress().identity)
    return "it was created or published again, or its publication, filter or masks have changed";
  if (std::string reason = change_of_files(source, table.progress()); !reason.empty()) return reason;
  const Evolution evolution = evolve(table.layout(), source.layout);
  if (!std::ranges::includes(source.labels, table.progress().labels))
    return "a label of an enum was renamed, or an enum's column dropped";
  for (const Column& column : evolution.layout.columns) {
    // Its earlier values have passed in the log while it was left out.
    const bool was_left_out =
        column.origin <= table.progress().last_origin || source.column_filter != table.progress().column_filter;
    if (column.id > table.layout().last_id && was_left_out) {
      return fmt::format("column {} is captured now", column.name);
    }
  }
  return evolution.doubt;
}

void check_direct_config(const ConnectorFile& file) {
  const std::vector<std::string> accepted = split(accepted_keys, " ");
  for (const auto& setting : file.config) {
    const auto& [key, value] = setting;
    const auto names_it = [&](std::string_view name) {
      return name.ends_with('*') ? setting.first.starts_with(name.substr(0, name.size() - 1)) : setting.first == name;
    };
    if (value.empty() || std::ranges::any_of(accepted, names_it)) continue;
    const auto* fixed = std::ranges::find(fixed_keys, key, [](const auto& entry) { return entry.first; });
    if (fixed == fixed_keys.end()) {
      fail(Fault::Invalid, "direct mode cannot honour {}; remove it, or run the connector through Kafka", key);
    }
    const auto choices = split(fixed->second, " ");
    if (std::ranges::count(choices, lower_ascii(value)) == 0) {
      fail(Fault::Invalid, "direct mode cannot honour {}={}; use {}, or run the connector through Kafka", key, value,
           fmt::join(choices, " or "));
    }
  }
  for (const char* key : {"database.hostname", "database.dbname", "database.user"}) std::ignore = file.required(key);
}

bool copies_rows(const ConnectorFile& file) { return lower_ascii(file.get("snapshot.mode", "initial")) == "initial"; }

}  // namespace wadi::cdc::postgres
