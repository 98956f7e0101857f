#pragma once

#include <span>

#include "cdc/connector/connector_file.hpp"

struct st_mysql;  // NOLINT(readability-identifier-naming): the client library's name

namespace wadi::cdc {

/// A connection to a connector's MySQL or MariaDB server, in UTF-8 and UTC. Failures are Fault::Unavailable.
class MySql {
 public:
  using Row = std::span<const std::optional<std::string_view>>;

  explicit MySql(const ConnectorFile& file);

  static std::string quote_name(std::string_view name);
  /// An expression that means this text in every SQL mode.
  static std::string quote_text(std::string_view text);

  /// Streams the rows.
  void scan(const std::string& sql, const std::function<void(Row)>& take);
  /// NULL reads as empty text.
  std::vector<std::vector<std::string>> query(const std::string& sql);

 private:
  [[noreturn]] void fail_call() const;

  std::unique_ptr<st_mysql, void (*)(st_mysql*)> connection_;
};

}  // namespace wadi::cdc
