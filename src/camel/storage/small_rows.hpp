#pragma once

#include "camel/storage/owned_rows.hpp"

// The rows of the tables that never expire.
namespace wadi::camel {

/// A definition has no owner: any number of applications may use it.
struct DiagramRows : landing::Rows {
  clickhouse::TextColumn content_hash{this, "content_hash"};
  clickhouse::TextColumn definition{this, "definition"};
};

/// An instance reported a diagram for one of its routes.
struct DiagramUseRows : SentRows {
  clickhouse::LabelColumn route_id{this, "route_id"};
  clickhouse::TextColumn content_hash{this, "content_hash"};
};

/// What a user has decided about an application. These go straight to their table.
struct DecisionRows : clickhouse::Block {
  clickhouse::LabelColumn tenant_id{this, "tenant_id"};
  clickhouse::InstantColumn server_received_at{this, "server_received_at"};
  clickhouse::LabelColumn environment{this, "environment"};
  clickhouse::LabelColumn application_id{this, "application_id"};

  void begin_row(std::string_view tenant, const Owner& owner, Millis time) {
    tenant_id.add(tenant);
    server_received_at.add(time);
    environment.add(owner.environment);
    application_id.add(owner.application);
  }
};

struct DismissalRows : DecisionRows {
  /// Whether the data from before it has been deleted.
  clickhouse::NumberColumn<std::uint8_t> purged{this, "purged", "UInt8"};
};

/// An empty environment or route stands for every one, and no threshold for one that was removed.
struct ThresholdRows : DecisionRows {
  clickhouse::LabelColumn route_id{this, "route_id"};
  clickhouse::Column<clickhouse::Nullables<Millis>> threshold_ms{this, "threshold_ms", "Nullable(Int64)"};
};

}  // namespace wadi::camel
