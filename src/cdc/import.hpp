#pragma once

#include "cdc/connectors.hpp"
#include "http/message.hpp"

namespace wadi::cdc {

/// Applies a request's lines, an event each, to the one table that its arguments name. Gives the API's ImportAccount.
json::value import_events(Landing& landing, const Options& options, http::Request& request);

}  // namespace wadi::cdc
