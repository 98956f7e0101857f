#pragma once

#include "cdc/connectors.hpp"
#include "http/arguments.hpp"

// What users do to a connector. Each gives the API's answer.

namespace wadi::cdc {

json::value check(Connectors& connectors, const http::Arguments& arguments);
json::value verify(Landing& landing, Connectors& connectors, const http::Arguments& arguments);
json::value resync(Landing& landing, Connectors& connectors, const http::Arguments& arguments);
json::value remove(Landing& landing, Connectors& connectors, const http::Arguments& arguments);

}  // namespace wadi::cdc
