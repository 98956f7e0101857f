#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace wadi::app {

/// The table in settings.cpp gives each one's key, default and meaning.
struct Settings {
  std::string listen;
  std::string tls_certificate;
  std::string tls_key;
  bool tls_proxy = false;
  std::int64_t max_connections = 0;
  Millis read_timeout = 0;
  std::string data_directory;
  std::string tenant;
  std::string clickhouse_url;
  std::string clickhouse_cluster;
  std::string clickhouse_user;
  std::string clickhouse_password;
  std::string clickhouse_ca_file;
  std::string clickhouse_database;
  Millis clickhouse_timeout = 0;
  std::int64_t ttl_days = 0;
  std::int64_t stats_ttl_days = 0;
  Millis query_timeout = 0;
  std::int64_t query_memory = 0;
  std::string log;
  std::int64_t log_partitions = 0;
  std::int64_t buffer_capacity = 0;
  std::int64_t buffer_bytes = 0;
  std::int64_t min_free_bytes = 0;
  std::int64_t batch_size = 0;
  Millis flush_interval = 0;
  std::string masked_names;
  Millis heartbeat_interval = 0;
  Millis stale_after = 0;
  Millis dead_after = 0;
  std::int64_t cdr_ttl_days = 0;
  std::string cdr_topic;
  std::string cdr_region;
  std::string cdr_timezone;
  std::string cdr_date_format;
  std::string connectors_directory;
  Millis cdc_flush_interval = 0;
  std::string kafka_connect_url;
  std::string kafka_brokers;
  std::int64_t kafka_batch_size = 0;
  std::map<std::string, std::string> kafka_properties;

  /// The defaults, then the YAML `file`, then the environment, then each KEY=VALUE of `assignments`.
  static Settings load(const std::optional<std::string>& file, const std::vector<std::string>& assignments);

  [[nodiscard]] bool has_several_nodes() const { return log == "kafka"; }

  /// This tenant's database of that name.
  [[nodiscard]] std::string database(const std::string& name) const;

  /// The Camel feed's database, then the call records'.
  [[nodiscard]] std::vector<std::string> databases() const {
    return {database(clickhouse_database), database("telecom")};
  }
};

/// A Markdown table of every setting.
std::string settings_reference();

}  // namespace wadi::app
