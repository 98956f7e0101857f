#pragma once

#include "cdc/connector/connector_file.hpp"

namespace wadi::cdc {

/// A source table's present rows, read again at each call.
class Scan {
 public:
  virtual ~Scan() = default;

  /// Each row has the `compared` columns, and lasts for its call.
  virtual void rows(const std::function<void(const Image&)>& take) = 0;

  /// The places in the copy's layout of the columns that can be compared.
  std::vector<std::size_t> compared;
  /// The others: masked ones, those that one side lacks, and those that Debezium gives in a form of its own.
  std::vector<std::string> skipped;
};

/// A connector's source, for verifying.
class Source {
 public:
  virtual ~Source() = default;

  /// The captured tables.
  virtual std::vector<TableName> tables() = 0;

  /// For one of `tables`. It lasts no longer than this does.
  virtual std::unique_ptr<Scan> scan(const TableName& table, const Layout& copy) = 0;
};

std::unique_ptr<Source> open_postgres(const ConnectorFile& file);
std::unique_ptr<Source> open_mysql(const ConnectorFile& file);

}  // namespace wadi::cdc
