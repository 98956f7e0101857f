#include "camel/demo/traffic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace wadi::camel::demo {
namespace {

constexpr double peak_orders_an_hour = 160;
/// Orders come this often besides, so that the shop is never seen to stand still.
constexpr Millis steady_interval = 29 * second_ms;

double orders_an_hour(Millis time) {
  const double hour = static_cast<double>(time % day_ms) / hour_ms;
  const double daylight = (1 - std::cos((hour - 2) * std::numbers::pi / 12)) / 2;
  const Millis days_from_saturday = ((time / day_ms) + 5) % 7;
  return peak_orders_an_hour * (0.3 + (0.7 * daylight)) * (days_from_saturday < 2 ? 0.7 : 1);
}

/// The payment gateway has a bad half hour every 11 hours.
bool is_incident(Millis time) { return time % (11 * hour_ms) < 30 * minute_ms; }

void add_error(json::object& record, const Node* cause) {
  record["status"] = cause == nullptr ? "COMPLETED" : "FAILED";
  if (cause == nullptr) return;
  record["errorType"] = cause->error;
  record["errorMessage"] = cause->message;
  record["errorStackTrace"] = fmt::format(
      "{}: {}\n\tat com.example.shop.Gateway.send(Gateway.java:88)\n"
      "\tat org.apache.camel.processor.SendProcessor.process(SendProcessor.java:172)\n"
      "\tat org.apache.camel.processor.Pipeline.process(Pipeline.java:163)\n"
      "\tat java.base/java.lang.Thread.run(Thread.java:840)",
      cause->error, cause->message);
}

}  // namespace

void Traffic::run(Millis from, Millis to) {
  for (Millis time = ceil_to(from, steady_interval); time < to; time += steady_interval) arrive(time);
  for (Millis time = from;;) {
    time += std::llround(std::exponential_distribution(orders_an_hour(time) / hour_ms)(random_));
    if (time >= to) return;
    arrive(time);
  }
}

void Traffic::arrive(Millis time) {
  for (const Route& route : routes_) {
    if (!happens(route.share)) continue;
    Order order = new_order(time);
    run_route(route, order);
  }
}

Traffic::Order Traffic::new_order(Millis time) {
  constexpr std::array channels{"web", "web", "app", "store"};
  constexpr std::array cities{"Amman", "Berlin", "Lisbon", "Lyon", "Muscat", "Oslo", "Turin", "Vienna"};
  Order order{.id = fmt::format("ORD-{}", between(1'000'000, 9'999'999)),
              .correlation_id = fmt::format("{:016x}{:016x}", random_(), random_()),
              .channel = channels.at(between(0, channels.size() - 1)),
              .clock = time};
  order.body = {{"orderId", order.id},
                {"state", "new"},
                {"customer", fmt::format("customer{}@example.com", between(1, 4000))},
                {"totalCents", between(500, 40'000)},
                {"shipping", json::object{{"city", cities.at(between(0, cities.size() - 1))}}}};
  return order;
}

void Traffic::run_route(const Route& route, Order& order) {
  const std::string exchange = fmt::format("{:015X}-{:08X}", random_() >> 4, random_() >> 32);
  const json::object sender{{"instanceId", route.instance(between(1, route.instances))}, {"exchangeId", exchange}};
  json::object record = sender;
  record.insert({{"routeId", route.id},
                 {"correlationId", order.correlation_id},
                 {"startTime", order.clock},
                 {"attributes", json::object{{"orderId", order.id}, {"channel", order.channel}}},
                 {"inputHeaders", json::object{{"Content-Type", "application/json"}, {"Authorization", "Bearer demo"}}},
                 {"inputBody", order.body}});
  json::array steps;
  run_steps(route.steps, false, order, steps, std::nullopt);
  record.insert({{"endTime", order.clock}, {"outputBody", order.body}, {"processors", std::move(steps)}});
  add_error(record, order.failed_at);
  executions += json::serialize(record) + "\n";

  if (order.failed_at == nullptr && route.share == 0) return;
  json::object line = sender;
  line.insert({{"timestamp", order.clock},
               {"level", order.failed_at == nullptr ? "INFO" : "ERROR"},
               {"loggerName", "com.example.shop." + route.id},
               {"threadName", fmt::format("worker-{}", between(1, 8))},
               {"message", fmt::format("Order {} {}", order.id,
                                       order.failed_at == nullptr ? "is " + text_of(order.body.at("state"))
                                                                  : "failed: " + order.failed_at->message)},
               {"stackTrace", record["errorStackTrace"]}});
  logs += json::serialize(line) + "\n";
}

void Traffic::run_steps(const std::vector<Node>& nodes, bool is_choice, Order& order, json::array& steps,
                        std::optional<int> iteration) {
  for (const Node& node : nodes) {
    if (order.failed_at != nullptr) return;
    if (is_choice && !happens(node.chance)) continue;
    json::object step = run_step(node, order);
    if (iteration) step["iteration"] = *iteration;
    steps.push_back(std::move(step));
    if (is_choice) return;
  }
}

json::object Traffic::run_step(const Node& node, Order& order) {
  json::object step{{"processorId", node.id}, {"processorType", node.type}, {"startTime", order.clock}};
  const json::object before = order.body;
  const bool suffers = node.has_incidents && is_incident(order.clock);
  order.clock += std::llround(node.usual_ms * (suffers ? 4 : 1) * std::lognormal_distribution(0.0, 0.5)(random_));
  if (happens(node.fails * (suffers ? 25 : 1))) order.failed_at = &node;

  const auto called = std::ranges::find(routes_, node.uri, &Route::from);
  if (called != routes_.end() && node.uri.starts_with("kafka:")) {
    Order message = order;
    message.clock += between(5, 40);
    run_route(*called, message);
  } else if (called != routes_.end()) {
    run_route(*called, order);
  }
  json::array children;
  const int rounds = node.type == "filter" && !happens(node.chance) ? 0 : between(1, node.times);
  for (int round = 0; round < rounds; ++round) {
    run_steps(node.children, node.type == "choice", order, children,
              node.times > 1 ? std::optional(round) : std::nullopt);
  }
  if (order.failed_at == nullptr && !node.state.empty()) order.body["state"] = node.state;
  if (order.failed_at != nullptr || !node.state.empty()) step["inputBody"] = before;
  if (order.failed_at == nullptr && !node.state.empty()) step["outputBody"] = order.body;
  step.insert({{"endTime", order.clock}, {"children", std::move(children)}});
  add_error(step, order.failed_at);
  return step;
}

void Traffic::measure(const std::string& instance, Millis time) {
  constexpr double mebibyte = 1 << 20;
  const double load = orders_an_hour(time) / peak_orders_an_hour;
  const Millis minutes = (time / minute_ms) % (7 * 24 * 60);
  const double since_collection = static_cast<double>(minutes % 47) / 47;
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, double>>{
           {"jvm.memory.heap.used", (110 + (260 * since_collection) + between(0, 20)) * mebibyte},
           {"jvm.memory.heap.max", 512 * mebibyte},
           {"jvm.memory.nonheap.used", (96 + between(0, 3)) * mebibyte},
           {"jvm.threads.live", std::round(28 + (20 * load)) + between(0, 3)},
           {"jvm.gc.count", minutes / 3},
           {"jvm.gc.time", minutes * 4},
           {"process.cpu.usage", (0.3 * load) + (between(0, 8) / 100.0)}}) {
    metrics += json::serialize(json::object{
                   {"instanceId", instance}, {"metricName", name}, {"metricValue", value}, {"collectedAt", time}}) +
               "\n";
  }
}

}  // namespace wadi::camel::demo
