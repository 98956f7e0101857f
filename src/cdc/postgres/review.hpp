#pragma once

#include "cdc/postgres/catalog.hpp"

namespace wadi::cdc::postgres {

/// Why a copy's rows may differ from the source's in ways that the log does not show; empty if they cannot.
std::string reason_to_reload(const SourceTable& source, const MirrorTable& table);

/// Refuses, by name, a key of a connector's file that direct mode would not honour.
void check_direct_config(const ConnectorFile& file);

/// Whether `snapshot.mode` has the tables' rows copied, and not only their later changes.
bool copies_rows(const ConnectorFile& file);

}  // namespace wadi::cdc::postgres
