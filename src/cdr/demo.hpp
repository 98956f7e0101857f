#pragma once

#include <stop_token>

#include "http/api_client.hpp"

namespace wadi::cdr {

/// Sends a week of made-up call records to `server`, and then new ones until it is stopped.
void run_demo(const http::ApiAddress& server, const std::stop_token& stop);

}  // namespace wadi::cdr
