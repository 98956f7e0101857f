#include "base/periodic.hpp"

#include <spdlog/spdlog.h>

#include <condition_variable>
#include <mutex>
#include <string>
#include <utility>

namespace wadi {

bool pause(const std::stop_token& stop, Millis duration) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(duration), [] { return false; });
  return !stop.stop_requested();
}

std::jthread run_periodically(Millis interval, std::function<void()> task) {
  return std::jthread([interval, task = std::move(task)](const std::stop_token& stop) {
    std::string last_failure;
    while (pause(stop, interval)) {
      try {
        task();
        last_failure.clear();
      } catch (const std::exception& error) {
        if (std::exchange(last_failure, error.what()) != error.what()) spdlog::warn("{}", last_failure);
      }
    }
  });
}

}  // namespace wadi
