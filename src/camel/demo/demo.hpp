#pragma once

#include <stop_token>

#include "http/api_client.hpp"

namespace wadi::camel {

/// Plays the agents of a made-up shop against `server`: the last week, and live traffic until stopped.
void run_demo(const http::ApiAddress& server, const std::stop_token& stop);

}  // namespace wadi::camel
