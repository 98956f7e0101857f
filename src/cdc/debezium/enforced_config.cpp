#include <algorithm>

#include "base/text.hpp"
#include "cdc/debezium/connect.hpp"

namespace wadi::cdc {
namespace {

constexpr std::string_view json_converter = "org.apache.kafka.connect.json.JsonConverter";
constexpr std::int64_t heartbeat_interval = 10'000;

using Config = std::map<std::string, std::string>;

void enforce(Config& config, const std::string& key, std::string_view value, std::string_view reason) {
  const std::string& given = config.try_emplace(key, value).first->second;
  if (lower_ascii(trim(given)) != lower_ascii(value)) {
    fail(Fault::Invalid, "{} must be {}, not {}: {}", key, value, given, reason);
  }
}

void add_product_defaults(const ConnectorFile& file, const std::string& kafka_brokers, Config& config) {
  if (file.product == Product::Postgres) {
    const auto interval = parse_integer(config.at("heartbeat.interval.ms"));
    if (!interval || *interval <= 0 || *interval > heartbeat_interval) {
      fail(Fault::Invalid,
           "heartbeat.interval.ms must be 1 to {}: without heartbeats, the slot keeps the log of an idle "
           "database until the disk is full",
           heartbeat_interval);
    }
    config.insert({{"plugin.name", "pgoutput"},
                   {"publish.via.partition.root", "true"},
                   {"interval.handling.mode", "string"},
                   {"include.unknown.datatypes", "true"}});
  }
  if (file.product == Product::MySql) {
    config.insert({{"bigint.unsigned.handling.mode", "precise"}, {"enable.time.adjuster", "false"}});
    // Without locks, Debezium opens its view before it notes the binlog's position, and loses what is written between.
    if (file.get("snapshot.locking.mode") == "none") {
      std::string& statements = config["database.initial.statements"];
      if (!upper_ascii(statements).contains("READ COMMITTED")) {
        statements = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;" + statements;
      }
    }
  }
  if (split(file.get("database.names"), ",").size() > 1) {
    fail(Fault::Invalid, "database.names must name one database, as tables of two could merge; write a file for each");
  }
  if (file.product == Product::MySql || file.product == Product::SqlServer) {
    config.insert({{"schema.history.internal.kafka.bootstrap.servers", kafka_brokers},
                   {"schema.history.internal.kafka.topic", "schema-history." + config.at("topic.prefix")}});
  }
}

}  // namespace

Config enforced_config(const ConnectorFile& file, const std::string& kafka_brokers) {
  Config config = file.config;
  std::ignore = file.required("topic.prefix");
  config.insert({{"topic.creation.default.replication.factor", "-1"},
                 {"heartbeat.interval.ms", std::to_string(heartbeat_interval)},
                 {"poll.interval.ms", "100"}});
  enforce(config, "topic.creation.default.partitions", "1", "a table's changes keep their order only in one partition");
  for (const auto& [key, value] : file.config) {
    if (key.starts_with("topic.creation.") && key.ends_with(".partitions")) {
      enforce(config, key, "1", "a table's changes keep their order only in one partition");
    }
  }
  enforce(config, "skipped.operations", "none", "a copy that misses truncates, or any other change, is wrong");
  for (const std::string converter : {"key.converter", "value.converter"}) {
    enforce(config, converter, json_converter, "Wadi reads JSON, and neither Avro nor Protobuf");
    enforce(config, converter + ".replace.null.with.default", "false", "NULL would arrive as the column's default");
    config.try_emplace(converter + ".schemas.enable", "true");
  }
  add_product_defaults(file, kafka_brokers, config);
  return config;
}

}  // namespace wadi::cdc
