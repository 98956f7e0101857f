#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "base/time.hpp"

namespace wadi {

/// Sleeps for `duration`; returns false, early, once a stop is requested.
bool pause(const std::stop_token& stop, Millis duration);

/// Runs `task` at each interval until the thread is destroyed. A failure is logged once, and the task runs again.
std::jthread run_periodically(Millis interval, std::function<void()> task);

}  // namespace wadi
