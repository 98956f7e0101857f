#pragma once

#include <stop_token>
#include <string>

namespace wadi::camel {

/// Plays the agents of a made-up shop against the server at `url`: the last week, and live traffic until stopped.
void run_demo(const std::string& url, const std::stop_token& stop);

}  // namespace wadi::camel
