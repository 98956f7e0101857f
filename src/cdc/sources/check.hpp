#pragma once

#include "cdc/connector/connector_file.hpp"

namespace wadi::cdc {

struct Finding {
  std::string problem;
  /// SQL for the source's administrator. What SQL cannot mend is said in a comment.
  std::string remedy;
};

using Findings = std::vector<Finding>;

/// Each adds what would keep a connector from making a right copy. They need no more than the connector's own user,
/// and throw if they cannot connect.
void check_postgres(const ConnectorFile& file, Findings& findings);
void check_mysql(const ConnectorFile& file, Findings& findings);
void check_sql_server(const ConnectorFile& file, Findings& findings);

}  // namespace wadi::cdc
