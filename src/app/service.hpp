#pragma once

#include <optional>
#include <thread>

#include "access/guard.hpp"
#include "app/data_directory.hpp"
#include "app/import_counts.hpp"
#include "app/nodes.hpp"
#include "app/settings.hpp"
#include "app/topic_reader.hpp"
#include "backup/backups.hpp"
#include "camel/camel.hpp"
#include "cdc/cdc.hpp"
#include "cdr/cdr.hpp"
#include "clickhouse/database.hpp"
#include "clickhouse/user_sql.hpp"
#include "landing/spool/spool.hpp"
#include "landing/writer.hpp"

namespace wadi::app {

/// Everything that works on one data directory, wired together behind a route table. A command can call the routes
/// directly; `wadi serve` puts them on a socket and starts the background work.
class Service {
 public:
  Service(Settings given, std::unique_ptr<DataDirectory> held);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  /// Stores what is waiting, if ClickHouse is there.
  ~Service();

  /// `url` is where it will serve.
  void start(const std::string& url);

  /// Why accepted records are not being stored, or new ones not accepted; empty if all is well.
  [[nodiscard]] std::string ingestion_problem() const;

  /// The same for Kafka. It is no matter of health: the other feeds go on, and the topic keeps its messages.
  [[nodiscard]] std::string kafka_problem() const { return cdr_topic_ ? cdr_topic_->problem() : ""; }

  [[nodiscard]] std::vector<FeedStatus> feed_statuses();

  /// Every database of the tenant, which is what a backup takes.
  [[nodiscard]] std::vector<std::string> databases();

  [[nodiscard]] backup::Subject backup_subject();

  [[nodiscard]] std::string place_of_tables() const {
    return fmt::format("the database {} {}", database.schema().database,
                       settings.clickhouse_url.empty() ? "in the embedded ClickHouse" : "on a ClickHouse server");
  }

  /// For a source that does not pass through the spool: throws if storing would fill the embedded database's disk.
  void require_room_to_store() const {
    if (settings.clickhouse_url.empty()) spool->require_free_space();
  }

  const Settings settings;
  const std::unique_ptr<DataDirectory> directory;
  prometheus::Registry metrics;
  const landing::Masker masker;
  /// Exactly one of these two is null.
  const std::unique_ptr<Nodes> nodes;
  const std::unique_ptr<landing::Spool> spool;
  landing::Log& log;
  access::Guard guard;
  camel::Tables tables;
  const std::unique_ptr<clickhouse::Engine> engine;
  clickhouse::Database database;
  clickhouse::UserSql user_sql;
  landing::Intake intake;
  camel::Camel camel;
  cdr::Cdr cdr;
  cdc::Cdc cdc;
  http::Router router;

 private:
  [[nodiscard]] std::vector<landing::Feed*> spooled_feeds();
  [[nodiscard]] landing::Writer::Destination destination(std::vector<landing::Feed*> feeds,
                                                         std::function<void()> prepare = {});
  [[nodiscard]] cdc::Landing::Hooks cdc_hooks();
  [[nodiscard]] landing::SharedState* shared_state() const { return nodes ? &nodes->state : nullptr; }
  void read_cdr_topic();

  backup::Backups backups_{database, backup_subject()};
  ImportCounts imported_calls_{directory->path() / "cdr-imports.json", shared_state()};
  std::optional<landing::Writer> writer_;
  std::optional<TopicReader> cdr_topic_;
  std::unique_ptr<kafka::Lease> connectors_lease_;
  std::vector<std::jthread> chores_;
};

std::unique_ptr<clickhouse::Engine> make_engine(const Settings& settings, const DataDirectory& directory);
kafka::Subscription cdr_subscription(const Settings& settings);

void refuse_backup_of_several_nodes(const Settings& settings);

void add_status_routes(Service& service);
void add_database_routes(Service& service);

}  // namespace wadi::app
