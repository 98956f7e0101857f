#include "app/service.hpp"
#include "kafka/group.hpp"

// What a backup covers, and how its parts are kept in step.
namespace wadi::app {
namespace {

MappedBytes in_memory(std::string content) {
  const auto owner = std::make_shared<std::string>(std::move(content));
  return {.owner = owner, .bytes = *owner};
}

/// Read before the tables, so that they are never ahead. With none, a restore reads the topic from its start.
json::value kafka_positions(const Settings& settings) {
  if (settings.cdr_topic.empty()) return nullptr;
  json::object positions{{"topic", settings.cdr_topic}, {"offsets", json::array()}};
  try {
    positions["offsets"] = json::value_from(kafka::Group(cdr_subscription(settings)).committed());
  } catch (const Error& error) {
    positions["error"] = error.what();
  }
  return positions;
}

}  // namespace

void refuse_backup_of_several_nodes(const Settings& settings) {
  if (!settings.has_several_nodes()) return;
  fail(Fault::Conflict,
       "with ingestion.log=kafka, Wadi takes and restores no backup, because it cannot pause the other nodes; see "
       "docs/nodes.md");
}

backup::Subject Service::backup_subject() {
  const auto hold_still = [this](const std::function<void()>& copy_tables) {
    // Records are still accepted meanwhile, and wait in the spool.
    const auto pause = writer_ ? writer_->pause_landing() : std::unique_lock<std::mutex>();
    copy_tables();
    backup::Files files;
    auto [checkpoint, segments] = spool->copy();
    files["spool/checkpoint"] = in_memory(std::move(checkpoint));
    for (auto& [name, content] : segments) files["spool/" + name] = std::move(content);
    for (const char* name : {"agents", "cdr-imports.json", "demo", "tokens"}) {
      if (exists(directory->path() / name)) files[name] = in_memory(read_file(directory->path() / name));
    }
    return files;
  };
  const auto describe = [this] {
    refuse_backup_of_several_nodes(settings);
    return json::object{{"wadi", WADI_VERSION},
                        {"tenant", settings.tenant},
                        {"clickhouse.database", settings.clickhouse_database},
                        {"kafka", kafka_positions(settings)}};
  };
  return {.database = settings.database(settings.clickhouse_database),
          .databases = [this] { return databases(); },
          .positions_table = "cdc_state",
          // A dismissal that began earlier is finished after a restore, as after a crash.
          .epoch_query =
              "SELECT DISTINCT environment, application_id, server_received_at, purged "
              "FROM dismissals FINAL ORDER BY ALL",
          .hold_still = hold_still,
          .describe = describe};
}

}  // namespace wadi::app
