#include "cdr/demo.hpp"

#include <spdlog/spdlog.h>

#include <numbers>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "base/periodic.hpp"
#include "http/api_client.hpp"

namespace wadi::cdr {
namespace {

constexpr Millis history = 7 * day_ms;
constexpr Millis history_piece = 12 * hour_ms;
constexpr Millis slot = 10 * second_ms;
constexpr int subscribers = 800;
constexpr int cells = 40;

/// The records of one slot of time follow from that time alone, so a restart only sends replays.
class Slot {
 public:
  explicit Slot(Millis start) : start_(start), random_(start) {}

  void append_records(std::string& lines) {
    const double phase = 2 * std::numbers::pi * static_cast<double>(start_ % day_ms) / day_ms;
    const int count = std::poisson_distribution(0.6 - (0.5 * std::cos(phase - 0.8)))(random_);
    for (int number = 0; number < count; ++number) lines += json::serialize(record(number)) + '\n';
  }

 private:
  json::object record(int number) {
    const int subscriber = skewed(subscribers);
    const std::string_view service = pick({"DATA", "VOICE", "SMS", "MMS"}, {50, 32, 16, 2});
    json::object call{{"raw_id", fmt::format("demo-{}-{}", start_ / slot, number)},
                      {"msisdn", phone_number(subscriber)},
                      {"imsi", fmt::format("00101{:010}", subscriber)},
                      {"service_type", service},
                      {"radio_access_type", pick({"LTE", "NR", "UMTS", "GSM"}, {55, 30, 9, 6})},
                      {"cell_id", fmt::format("001-01-{}", 4100 + skewed(cells))},
                      {"session_start_time", start_ + std::uniform_int_distribution<Millis>(0, slot - 1)(random_)}};
    std::string_view cause = pick({"NORMAL", "RADIO_LINK_FAILURE", "CONGESTION"}, {96, 3, 1});
    if (service == "DATA") {
      const std::int64_t bytes = long_tailed(3e6);
      call.insert({{"duration_seconds", long_tailed(240)},
                   {"bytes_downlink", bytes},
                   {"bytes_uplink", bytes / 8},
                   {"source_ip", fmt::format("10.64.{}.{}", subscriber / 250, 1 + (subscriber % 250))}});
    } else {
      call.insert({{"called_number", phone_number((subscriber + 1 + skewed(subscribers - 1)) % subscribers)},
                   {"direction", "MO"}});
    }
    if (service == "VOICE") {
      cause = pick({cause, "NO_ANSWER", "USER_BUSY"}, {82, 12, 6});
      call["duration_seconds"] = cause == "NO_ANSWER" || cause == "USER_BUSY" ? 0 : long_tailed(90);
    }
    call["termination_cause"] = cause;
    return call;
  }

  /// From the range that the United Kingdom keeps for fiction.
  static std::string phone_number(int subscriber) { return fmt::format("+447700900{:03}", subscriber); }

  std::string_view pick(std::initializer_list<std::string_view> choices, std::initializer_list<double> weights) {
    return choices.begin()[std::discrete_distribution(weights)(random_)];
  }

  int skewed(int count) { return static_cast<int>(count * std::pow(std::uniform_real_distribution()(random_), 1.6)); }

  std::int64_t long_tailed(double median) {
    return std::llround(std::lognormal_distribution(std::log(median))(random_));
  }

  Millis start_;
  std::mt19937_64 random_;
};

void send(http::ApiClient& api, Millis from, Millis to, const std::stop_token& stop) {
  std::string lines;
  for (Millis start = from; start < to; start += slot) Slot(start).append_records(lines);
  while (!lines.empty()) {
    try {
      api.call("POST", "/data/cdr", lines);
      return;
    } catch (const Error& error) {
      // Under a short retention, the oldest history is refused.
      if (error.fault() != Fault::Unavailable || !pause(stop, second_ms)) return;
    }
  }
}

}  // namespace

void run_demo(const http::ApiAddress& server, const std::stop_token& stop) try {
  http::ApiClient api(server, minute_ms);
  const Millis start = floor_to(now(), slot);
  for (Millis to = start; to > start - history && !stop.stop_requested(); to -= history_piece) {
    send(api, to - history_piece, to, stop);
  }
  for (Millis from = start; pause(stop, slot);) {
    const Millis to = floor_to(now(), slot);
    send(api, std::exchange(from, to), to, stop);
  }
} catch (const std::exception& error) {
  spdlog::error("the demo's call records have stopped: {}", error.what());
}

}  // namespace wadi::cdr
