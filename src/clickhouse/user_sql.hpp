#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "clickhouse/engine.hpp"

namespace wadi::clickhouse {

/// Runs users' queries so that they cannot write, touch files, open connections or read other tenants' databases.
///
/// `readonly=1` stops few of these. So ClickHouse parses the query and prints it back in its one canonical spelling;
/// the tokens of that text are checked, and that text, not the user's, is what runs.
class UserSql {
 public:
  struct Result {
    std::string output;
    std::string content_type;
  };

  /// What this ClickHouse offers, by name in lower case.
  struct Vocabulary {
    std::set<std::string> forbidden_functions;
    std::set<std::string> forbidden_table_functions;
    std::map<std::string, std::string> content_type_by_format;
  };

  /// `own_databases` is a SELECT of their names.
  UserSql(Engine& engine, std::string own_databases) : engine_(engine), own_databases_(std::move(own_databases)) {}

  /// A FORMAT clause in the query overrides `format`. A refused or failed query is Fault::Invalid.
  Result run(std::string_view query, std::string_view format);

 private:
  const Vocabulary& vocabulary();
  Result run_checked(std::string_view query, std::string_view format);

  Engine& engine_;
  std::string own_databases_;
  std::mutex vocabulary_mutex_;
  std::optional<Vocabulary> vocabulary_;
};

/// The value of `additional_table_filters` that hides other databases in the system tables that users may read.
std::string system_table_filters(const std::string& own_databases);

}  // namespace wadi::clickhouse
