#include "camel/demo/demo.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/periodic.hpp"
#include "camel/demo/traffic.hpp"
#include "http/api_client.hpp"

namespace wadi::camel {
namespace {

using demo::Route;

constexpr Millis history = 7 * day_ms;
constexpr Millis history_piece = 6 * hour_ms;
constexpr Millis history_measuring_interval = 5 * minute_ms;
constexpr Millis heartbeat_interval = 15 * second_ms;

class Demo {
 public:
  Demo(const http::ApiAddress& server, std::stop_token stop) : api_(server, minute_ms), stop_(std::move(stop)) {
    for (const Route& route : routes_) {
      for (int number = 1; number <= route.instances; ++number) instances_[route.instance(number)].push_back(&route);
    }
  }

  void run() {
    const Millis start = now();
    const Millis first = std::max(start - history, newest_stored());
    connect();
    Millis history_end = start;
    for (Millis from = start; pause(stop_, history_end > first ? 0 : second_ms);) {
      if (history_end > first)
        play(std::max(first, history_end - history_piece), history_end, history_measuring_interval);
      history_end -= history_piece;
      const Millis to = now();
      if (to / heartbeat_interval != from / heartbeat_interval) beat();
      play(std::exchange(from, to), to, heartbeat_interval);
    }
    for (const auto& [instance, routes] : instances_) post("/agents/" + instance + "/deregister", "{}");
  }

 private:
  Millis newest_stored() {
    const json::value page = json::parse(api_.call("GET", "/search/executions?limit=1"));
    if (page.at("data").as_array().empty()) return 0;
    return parse_instant(text_of(page.at("data").at(0).at("startTime"))).value_or(0);
  }

  void connect() {
    for (const auto& [instance, routes] : instances_) {
      post("/agents/register", json::serialize(json::object{{"instanceId", instance},
                                                            {"applicationId", routes.front()->application},
                                                            {"environmentId", demo::environment},
                                                            {"version", "2.4.1"}}));
      for (const Route* route : routes) {
        json::object diagram = route->diagram();
        diagram["instanceId"] = instance;
        post("/data/diagrams", json::serialize(diagram));
      }
    }
    beat();
  }

  void beat() {
    for (const auto& [instance, routes] : instances_) {
      json::object states;
      for (const Route* route : routes) states[route->id] = route->from.starts_with("cron:") ? "Stopped" : "Started";
      post("/agents/" + instance + "/heartbeat", json::serialize(json::object{{"routeStates", states}}));
    }
  }

  void play(Millis from, Millis to, Millis measuring_interval) {
    traffic_.run(from, to);
    for (Millis time = ceil_to(from, measuring_interval); time < to; time += measuring_interval) {
      for (const auto& [instance, routes] : instances_) traffic_.measure(instance, time);
    }
    post("/data/executions", std::exchange(traffic_.executions, {}));
    post("/data/logs", std::exchange(traffic_.logs, {}));
    post("/data/metrics", std::exchange(traffic_.metrics, {}));
  }

  void post(const std::string& path, const std::string& body) {
    while (!body.empty()) {
      try {
        api_.call("POST", path, body);
        return;
      } catch (const Error& error) {
        // Under a short retention, the oldest history is refused.
        if (error.fault() != Fault::Unavailable || !pause(stop_, second_ms)) return;
      }
    }
  }

  http::ApiClient api_;
  std::stop_token stop_;
  std::vector<Route> routes_ = demo::shop_routes();
  std::map<std::string, std::vector<const Route*>> instances_;
  demo::Traffic traffic_{routes_};
};

}  // namespace

void run_demo(const http::ApiAddress& server, const std::stop_token& stop) {
  try {
    Demo(server, stop).run();
  } catch (const std::exception& error) {
    spdlog::error("the demo has stopped: {}", error.what());
  }
}

}  // namespace wadi::camel
