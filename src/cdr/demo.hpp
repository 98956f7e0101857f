#pragma once

#include <stop_token>
#include <string>

namespace wadi::cdr {

/// Sends a week of made-up call records to the server at `url`, and then new ones until it is stopped.
void run_demo(const std::string& url, const std::stop_token& stop);

}  // namespace wadi::cdr
