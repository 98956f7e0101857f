#pragma once

#include <optional>
#include <thread>

#include "app/data_directory.hpp"
#include "app/settings.hpp"
#include "camel/camel.hpp"
#include "clickhouse/database.hpp"
#include "clickhouse/user_sql.hpp"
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

  void start();

  /// Why accepted records are not being stored, or new ones not accepted; empty if all is well.
  [[nodiscard]] std::string ingestion_problem() const;

  const Settings settings;
  const std::unique_ptr<DataDirectory> directory;
  prometheus::Registry metrics;
  const landing::Masker masker;
  camel::Tables tables;
  clickhouse::Database database;
  clickhouse::UserSql user_sql;
  landing::Spool spool;
  landing::Intake intake;
  camel::Camel camel;
  http::Router router;

 private:
  std::optional<landing::Writer> writer_;
  std::vector<std::jthread> chores_;
};

void add_status_routes(Service& service);
void add_database_routes(Service& service);

}  // namespace wadi::app
