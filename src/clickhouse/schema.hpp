#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clickhouse/engine.hpp"
#include "clickhouse/table.hpp"

namespace wadi::clickhouse {

/// The commands of an ALTER TABLE, which every server is given.
struct Alteration {
  const Table* table = nullptr;
  std::string commands;
};

/// Brings the tables of the version before it up to this one. A crash or a second process may run its alterations
/// again, so each must be safe to repeat. A new database gets the current tables directly.
struct Migration {
  int version = 0;
  std::string description;
  std::vector<Alteration> alterations;
};

/// All that Wadi keeps in one database.
struct Schema {
  std::string database;
  std::vector<const Table*> tables;
  /// `CREATE VIEW name AS ...;` statements, in the order of their dependencies.
  std::string_view views;
  std::vector<Migration> migrations;
  bool lengthens_retention = true;
};

/// Creates what is missing, migrates what is old, verifies the rest and lengthens retention. It deletes nothing: what
/// it does not recognise is a Fault::Conflict that says what differs.
void prepare_schema(Engine& engine, const Schema& schema);

}  // namespace wadi::clickhouse
