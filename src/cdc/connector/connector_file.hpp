#pragma once

#include <filesystem>
#include <map>

#include "cdc/mirror/mirror.hpp"

namespace wadi::cdc {

enum class Mode : std::uint8_t { Kafka, Direct };

/// The databases of which Wadi knows more than their events tell. Any other works through its events alone.
enum class Product : std::uint8_t { Other, Postgres, MySql, SqlServer };

/// Types by "schema.table.column", "table.column" or "column".
using Overrides = std::map<std::string, Type>;

/// Declares `column` of `table` as its override says, if it has one.
void apply_override(const Overrides& overrides, const TableName& table, Column& column);

/// The settings that decide how a connector's file is read.
struct Surroundings {
  std::string kafka_brokers;
  /// The tenant's database of a name.
  std::function<std::string(const std::string&)> database_of;
};

/// A connector's file, with its secrets filled in.
struct ConnectorFile {
  std::string name;
  std::map<std::string, std::string> config;
  Mode mode = Mode::Kafka;
  Product product = Product::Other;
  Target target;
  std::vector<std::string> position_fields;
  /// A regular expression; empty for the topics below the connector's prefix.
  std::string topics;
  Overrides overrides;

  /// What is wrong with it is a Fault::Invalid that names the key.
  static ConnectorFile parse(std::string_view text, const Surroundings& surroundings);

  [[nodiscard]] std::string get(const std::string& key, std::string_view otherwise = {}) const;
  [[nodiscard]] std::string required(const std::string& key) const;
  [[nodiscard]] std::string slot() const { return get("slot.name", "debezium"); }
  [[nodiscard]] std::string publication() const { return get("publication.name", "dbz_publication"); }

  /// `text` without this file's passwords.
  [[nodiscard]] std::string redacted(std::string_view text) const;
};

/// The name in a file's text, however wrong the rest is; empty if there is none.
std::string connector_name_in(std::string_view text);

}  // namespace wadi::cdc
