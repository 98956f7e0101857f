#include <CLI/App.hpp>
#include <iostream>

#include "app/session.hpp"
#include "app/subcommands.hpp"
#include "backup/restore.hpp"
#include "base/hash.hpp"
#include "cdc/mirror/storage.hpp"
#include "cdr/storage/table.hpp"
#include "kafka/group.hpp"

namespace wadi::app {
namespace {

namespace fs = std::filesystem;

void warn(std::string_view line) { std::cerr << "wadi: " << line << '\n'; }

std::string summary(const json::object& manifest) {
  return fmt::format("{} tables and {} views, as of {}", manifest.at("tables").as_array().size(),
                     manifest.at("views").as_array().size(), text_of(manifest.at("takenAt")));
}

void warn_of_left_out(const json::object& manifest) {
  for (const auto& entry : manifest.at("leftOut").as_array()) {
    warn(fmt::format("{} is left out: its engine is {}", backup::sql_name(entry), text_of(entry.at("engine"))));
  }
}

void take_backup(const Target& target, const std::string& file) {
  if (!target.server_url) refuse_backup_of_several_nodes(target.settings);
  if (!target.server_url && !exists(fs::path(target.settings.data_directory) / "spool")) {
    fail(Fault::NotFound, "{} holds no data of Wadi; name the directory with --data-dir",
         target.settings.data_directory);
  }
  backup::ArchiveWriter archive(file);
  Session session(target);
  session.require_served_tables();
  session.leave_retention_alone();
  const json::value begun = json::parse(session.post("/backups", {}));
  const std::string path = "/backups/" + text_of(begun.at("id"));
  const json::object& manifest = begun.at("manifest").as_object();
  std::uint64_t size = 0;
  try {
    archive.add(backup::pack(json::serialize(manifest)));
    for (std::size_t piece = 0; piece < manifest.at("pieces").as_array().size(); ++piece) {
      archive.add(session.get(fmt::format("{}/pieces/{}", path, piece)));
    }
    size = archive.finish();
  } catch (const std::exception&) {
    session.api().call("DELETE", path);
    throw;
  }
  session.api().call("DELETE", path);

  warn_of_left_out(manifest);
  if (const auto* kafka = manifest.at("kafka").if_object(); kafka != nullptr && kafka->contains("error")) {
    warn(fmt::format("a restore will read the topic from its start: {}", text_of(kafka->at("error"))));
  }
  std::cout << fmt::format("{} holds {}, in {} bytes.\n", file, summary(manifest), size);
}

/// Rows name their tenant, and views their database.
void require_same_names(const Settings& settings, const json::object& manifest) {
  for (const auto& [key, own] :
       {std::pair{"tenant", settings.tenant}, {"clickhouse.database", settings.clickhouse_database}}) {
    const std::string saved = text_of(manifest.at(key));
    if (saved != own) fail(Fault::Conflict, "the backup was taken with other names; pass --set {}={}", key, saved);
  }
}

/// The group has gone on since the backup, and would skip the records in between.
void rewind_kafka(const Settings& settings, const json::value& positions) {
  if (positions.is_null() && settings.cdr_topic.empty()) return;
  // With no offsets the topic is read from its start, which does no harm.
  const std::string topic = positions.is_null() ? settings.cdr_topic : text_of(positions.at("topic"));
  if (topic == settings.cdr_topic) {
    const auto offsets =
        positions.is_null() ? kafka::Offsets() : json::value_to<kafka::Offsets>(positions.at("offsets"));
    if (const std::int64_t lost = kafka::Group(cdr_subscription(settings)).rewind(offsets); lost > 0) {
      warn(fmt::format("{} messages of {} that came after the backup are no longer in Kafka", lost, topic));
    }
    return;
  }
  warn(fmt::format("the consumer group is not rewound, because cdr.topic is not {}; its offsets were {}", topic,
                   json::serialize(positions.at("offsets"))));
}

/// ClickHouse may give a key of one column in brackets.
std::string bare(const std::string& key) { return key.starts_with('(') ? key.substr(1, key.size() - 2) : key; }

/// A user's own table stays whole, on the first shard.
std::string shard_key_of(const Settings& settings, const json::value& entry) {
  const std::vector<std::string> databases = settings.databases();
  const camel::Tables camel_tables(1, 1);
  const cdr::Tables cdr_tables(databases.back(), 1);
  for (const clickhouse::Schema& schema : {camel_tables.schema(databases.front()), cdr_tables.schema()}) {
    for (const clickhouse::Table* table : schema.tables) {
      if (text_of(entry.at("database")) == schema.database && text_of(entry.at("name")) == table->name)
        return table->shard_key;
    }
  }
  const json::value* key = entry.as_object().if_contains("sortingKey");
  const bool is_mirror = text_of(entry.at("name")).starts_with(cdc::Storage::table_prefix);
  return is_mirror && key != nullptr ? clickhouse::shard_key_over(bare(text_of(*key))) : "";
}

/// The root of a file system is never quite empty, and a lock says nothing.
std::vector<fs::path> contents_of(const fs::path& directory) {
  std::vector<fs::path> contents;
  for (const fs::path& path : fs::directory_iterator(directory)) {
    if (path.filename() != "lost+found" && path.filename() != "lock") contents.push_back(path);
  }
  return contents;
}

void restore_backup(const Target& target, const std::string& file) {
  const Settings& settings = target.settings;
  if (target.server_url) fail(Fault::Invalid, "a restore fills an empty data directory; leave out --server");
  refuse_backup_of_several_nodes(settings);
  backup::ArchiveReader archive(file);
  require_same_names(settings, archive.manifest());
  const auto directory = DataDirectory::try_hold(settings.data_directory);
  if (!directory || !contents_of(directory->path()).empty()) {
    fail(Fault::Conflict, "{} is not empty; move it aside, or choose another --data-dir", settings.data_directory);
  }
  const fs::path mark = directory->path() / DataDirectory::restoring_file;
  replace_file(mark, "");
  try {
    const auto engine = make_engine(settings, *directory);
    backup::require_empty_databases(archive.manifest(), *engine);
    rewind_kafka(settings, archive.manifest().at("kafka"));
    std::ranges::for_each(
        backup::restore(archive, {*engine, std::bind_front(shard_key_of, settings)}, directory->path()), warn);
  } catch (const std::exception&) {
    for (const fs::path& path : contents_of(directory->path())) remove_all(path);
    throw;
  }
  remove(mark);
  sync_directory(directory->path());
  std::cout << fmt::format("Restored {}.\n", summary(archive.manifest()));
}

/// The directory's files serve any back end, so they stay where they are.
void move_up(const Target& target) {
  const Settings& settings = target.settings;
  if (target.server_url) fail(Fault::Invalid, "move-up reads a data directory; leave out --server");
  if (settings.clickhouse_url.empty()) fail(Fault::Invalid, "name the ClickHouse to copy to, with --clickhouse URL");
  if (!exists(fs::path(settings.data_directory) / "clickhouse")) {
    fail(Fault::NotFound, "{} holds no embedded database; name the directory with --data-dir", settings.data_directory);
  }
  auto directory = DataDirectory::try_hold(settings.data_directory);
  if (!directory) fail(Fault::Conflict, "another Wadi process is using {}; stop it first", settings.data_directory);
  const auto engine = make_engine(settings, *directory);

  Settings embedded = settings;
  embedded.clickhouse_url = embedded.clickhouse_cluster = "";
  embedded.log = "spool";
  Service origin(std::move(embedded), std::move(directory));
  const std::string database = origin.database.schema().database;
  if (origin.engine->number({"EXISTS DATABASE " + clickhouse::quote_identifier(database)}, clickhouse::Role::Setup) ==
      0) {
    fail(Fault::NotFound, "{} holds no database {}; give the tenant and clickhouse.database that it was served with",
         settings.data_directory, database);
  }
  origin.database.leave_retention_alone();
  const backup::Snapshot snapshot(origin.database, origin.backup_subject(), fmt::format("{:016x}", random_id()));
  backup::Copied copied;
  try {
    backup::require_empty_databases(snapshot.manifest(), *engine);
    copied = backup::copy_tables(snapshot, origin.database, {*engine, std::bind_front(shard_key_of, settings)});
  } catch (const std::exception&) {
    backup::Snapshot::drop_copies(origin.database, {});
    throw;
  }
  backup::Snapshot::drop_copies(origin.database, {});
  warn_of_left_out(snapshot.manifest());
  std::ranges::for_each(copied.view_problems, warn);
  std::cout << fmt::format("Copied {}. Both sides count {} rows, table by table.\n", summary(snapshot.manifest()),
                           copied.rows);
}

}  // namespace

void add_backup_commands(CLI::App& program, const FindTarget& target) {
  const auto file = std::make_shared<std::string>();
  program.add_subcommand("backup", "Write tables, waiting records, positions and tokens to a file, even while serving")
      ->callback([=] { take_backup(target(), *file); })
      ->add_option("file", *file, "A file that does not exist yet")
      ->required();
  program.add_subcommand("restore", "Fill an empty data directory, and empty databases, from a backup")
      ->callback([=] { restore_backup(target(), *file); })
      ->add_option("file", *file, "What `wadi backup` wrote, on any back end")
      ->required();
  program
      .add_subcommand("move-up",
                      "Copy the embedded database to the server or cluster of --clickhouse, and check the counts")
      ->callback([=] { move_up(target()); });
}

}  // namespace wadi::app
