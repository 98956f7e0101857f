#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "connection.hpp"
#include "workload.hpp"

namespace wadi::load {

struct Sending {
  Endpoint endpoint;
  unsigned connections = 4;
  unsigned records_per_request = 500;
  double executions_per_second = 0;  ///< 0 sends as fast as the server accepts.
};

struct Summary {
  Expected expected;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
  std::int64_t refusals = 0;         ///< 503 replies.
  std::vector<double> latencies_ms;  ///< From a request's first attempt until it is accepted.
  double seconds = 0;

  Summary& operator+=(const Summary& other);
  [[nodiscard]] std::string to_json() const;
};

/// Posts the plan's executions. Once `stop` is set, no further execution is begun and those begun are still sent, so
/// the summary stays exact. Throws when a request is answered with anything but acceptance or 503.
Summary send_all(const Workload& workload, const Plan& plan, const Sending& sending, std::atomic<bool>& stop);

}  // namespace wadi::load
