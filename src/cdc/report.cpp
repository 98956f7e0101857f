#include "cdc/report.hpp"

#include <spdlog/spdlog.h>

#include "cdc/postgres/direct_pipeline.hpp"
#include "cdc/postgres/slot.hpp"

namespace wadi::cdc {
namespace {

/// Counting merges the whole table. One that takes long is not repeated for this many times as long.
constexpr int count_share = 20;
constexpr Millis quick_count = 50;

json::value or_null(const std::string& text) { return text.empty() ? json::value() : json::value(text); }

std::string_view state_of(const Progress& progress) {
  if (progress.is_halted) return "halted";
  if (progress.is_loading || progress.resync_offset >= 0 || (progress.wants_reload && progress.error.empty()))
    return "loading";
  return progress.error.empty() ? "live" : "needs-resync";
}

json::object table_report(const std::string& source, const std::string& view, const Progress& progress) {
  return {{"source", source},
          {"view", or_null(view)},
          {"state", state_of(progress)},
          {"rows", nullptr},
          {"lagMs", progress.lag},
          {"lastChangeAt", or_null(progress.last_change_at > 0 && progress.last_change_at < end_of_time
                                       ? format_instant(progress.last_change_at)
                                       : "")},
          {"loadedRows", progress.loaded_rows},
          {"expectedRows", progress.expected_rows < 0 ? json::value() : json::value(progress.expected_rows)},
          {"standIns", progress.stand_ins},
          {"error", or_null(progress.error)}};
}

json::object connector_report(const std::string& name, const Listing& listing, const Health& health, bool is_started) {
  const std::string& error = health.error.empty() ? health.upstream_error : health.error;
  std::string_view state = health.is_reading ? "running" : "starting";
  if (!error.empty()) state = health.connect_state == "FAILED" ? "failed" : "retrying";
  return {{"name", name},
          {"mode", listing.is_direct ? "direct" : "kafka"},
          {"database", listing.database},
          {"state", is_started ? state : "stopped"},
          {"error", or_null(error)},
          {"connectState", or_null(health.connect_state)},
          {"waiting", health.waiting},
          {"lagMs", health.lag},
          {"retainedWalBytes", json::value_from(health.retained_wal_bytes)},
          {"slot", or_null(listing.slot)},
          {"confirmedLsn", or_null(health.confirmed_lsn)},
          {"tables", json::array()}};
}

void mark_removed(const std::string& name, const Listing& listing, json::object& report) {
  std::string advice = fmt::format("its file is gone; finish with `wadi cdc remove {}`", name);
  if (!listing.slot.empty()) {
    advice += fmt::format(". Its replication slot {} keeps PostgreSQL's log until it is dropped: {}", listing.slot,
                          postgres::drop_slot_sql(listing.slot));
  }
  report["state"] = "removed";
  report["error"] = advice;
}

}  // namespace

json::array Report::connectors(bool with_rows) {
  const auto entries = connectors_.all();
  std::map<std::string, Target> targets;
  std::map<std::string, json::object> reports;
  for (const auto& [name, entry] : entries) {
    const Target& target = targets[name] = entry.connector
                                               ? entry.connector->file().target
                                               : Target{{.is_direct = connectors_.is_direct_by_default()}, name};
    json::object& report = reports[name] = connector_report(
        name, target, entry.connector ? entry.connector->health() : Health(), connectors_.is_started());
    if (entry.is_removed) mark_removed(name, target, report);
    if (entry.connector) continue;
    report["state"] = "failed";
    report["error"] = entry.error;
  }
  try {
    for (const auto& [name, listing] : StateUpdate::listings(landing_.engine)) {
      if (name.starts_with('/')) continue;
      if (!entries.contains(name))
        mark_removed(name, listing, reports[name] = connector_report(name, listing, {}, false));
      add_tables({listing, name}, with_rows, reports[name]);
    }
  } catch (const Error& error) {
    // What PostgreSQL retains matters most while ClickHouse is away.
    for (auto& [name, report] : reports) {
      if (report["error"].is_null()) report["error"] = error.what();
    }
  }
  json::array list;
  const std::string referral = connectors_.referral();
  for (auto& [name, report] : reports) {
    if (!referral.empty()) {
      report["state"] = "elsewhere";
      report["error"] = referral;
    }
    list.push_back(std::move(report));
  }
  return list;
}

void Report::add_tables(const Target& target, bool with_rows, json::object& connector) {
  Mirror mirror(landing_, target);
  json::array tables;
  std::set<std::string> marked_topics;
  for (const auto& [name, table] : mirror.tables()) {
    Progress progress = table.progress();
    progress.is_loading |= !table.exists() && !progress.is_halted && progress.wants_reload;
    if (!table.exists() && !progress.is_halted && !progress.is_loading) continue;
    if (!progress.error.empty()) marked_topics.insert(progress.identity);
    json::object report = table_report(name.text(), table.view(), progress);
    if (with_rows && table.exists()) report["rows"] = rows_of(table);
    tables.push_back(std::move(report));
  }
  for (const auto& [name, bookmark] : mirror.bookmarks()) {
    if (bookmark.error.empty() || marked_topics.contains(name)) continue;
    if (name != postgres::slot_bookmark) {
      tables.push_back(table_report(name, "", {.is_halted = true, .error = bookmark.error}));
    } else if (connector["state"] != "removed") {
      connector["state"] = "stopped";
      connector["error"] = bookmark.error;
    }
  }
  connector["tables"] = std::move(tables);
}

json::value Report::rows_of(const MirrorTable& table) {
  const std::scoped_lock lock(mutex_);
  const Progress& progress = table.progress();
  Count& count = counts_[table.storage().table_sql()];
  const bool is_unchanged = count.rows && count.high == progress.high && count.floor == progress.floor &&
                            count.loaded_rows == progress.loaded_rows && !progress.is_loading;
  if (!is_unchanged && now() >= count.is_fresh_until) {
    const Millis began = now();
    count = {.high = progress.high, .floor = progress.floor, .loaded_rows = progress.loaded_rows};
    try {
      if (!progress.is_loading || table.is_reloading()) {
        count.rows = landing_.engine.number({"SELECT count() FROM " + table.storage().view_sql()});
      }
    } catch (const clickhouse::StatementError& error) {
      spdlog::debug("the rows of {} are not counted: {}", table.source().text(), error.what());
    }
    if (const Millis took = now() - began; took > quick_count) count.is_fresh_until = now() + (count_share * took);
    if (progress.is_loading && !table.is_reloading()) return progress.loaded_rows;
  }
  return json::value_from(count.rows);
}

void Report::add_samples(Samples& samples) {
  if (connectors_.all().empty() || !connectors_.referral().empty()) return;
  for (const json::value& connector : connectors(/*with_rows=*/false)) {
    const Samples::Labels labels{{"connector", text_of(connector.at("name"))}};
    samples.add("wadi_cdc_connector_up", "Whether the connector is reading its source", labels,
                connector.at("state") == "running");
    samples.add("wadi_cdc_lag_seconds", "How far its copy is behind", labels,
                static_cast<double>(integer_of(connector.at("lagMs"))) / second_ms);
    if (const json::value& retained = connector.at("retainedWalBytes"); !retained.is_null()) {
      samples.add("wadi_cdc_retained_wal_bytes", "The log that PostgreSQL keeps for its slot", labels,
                  integer_of(retained));
    }
    for (const json::value& table : connector.at("tables").as_array()) {
      Samples::Labels table_labels = labels;
      table_labels["table"] = text_of(table.at("source"));
      samples.add("wadi_cdc_table_healthy", "0 if the table is halted or needs a resync", table_labels,
                  table.at("error").is_null());
      samples.add("wadi_cdc_stand_ins_total", "Values that ClickHouse cannot hold, stored as the nearest", table_labels,
                  integer_of(table.at("standIns")));
    }
  }
}

}  // namespace wadi::cdc
