#pragma once

#include "cdc/connector/pipeline.hpp"
#include "cdc/postgres/catalog.hpp"

// What a connector has on the server: a publication and a replication slot.

namespace wadi::cdc::postgres {

struct Slot {
  /// Why the connector cannot stream from it; empty if it can.
  std::string problem;
  /// The server has removed log that it needed.
  bool is_lost = false;
  Lsn confirmed = 0;
  std::int64_t retained_bytes = 0;
};

std::optional<Slot> find_slot(Connection& connection, const ConnectorFile& file);

/// Runs `use` again, for a few seconds, while it is refused because another connection has the slot.
void when_slot_is_free(const std::stop_token& stop, const std::function<void()>& use);

/// False if there was none.
bool drop_slot(Connection& connection, const ConnectorFile& file);

std::string drop_slot_sql(const std::string& slot);

struct Publication {
  bool has_every_operation = false;
  bool is_via_root = false;
};

std::optional<Publication> find_publication(Connection& connection, const ConnectorFile& file);

/// For the captured tables. Publishing one without a replica identity makes the source refuse its updates, so those are
/// left out, unless this is to run `after_remedies`.
std::string create_publication_sql(Connection& connection, const ConnectorFile& file, bool after_remedies = false);

std::string publish_every_operation_sql(const ConnectorFile& file);

/// Creates the publication if the file allows that, and throws if it cannot serve.
void prepare_publication(Connection& connection, const ConnectorFile& file);

}  // namespace wadi::cdc::postgres
