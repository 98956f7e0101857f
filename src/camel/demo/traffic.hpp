#pragma once

#include <random>

#include "base/time.hpp"
#include "camel/demo/model.hpp"

namespace wadi::camel::demo {

/// Runs orders through the shop's routes, and writes what its agents would send, as JSON lines.
class Traffic {
 public:
  explicit Traffic(const std::vector<Route>& routes) : routes_(routes) {}

  /// The orders that arrive in [from, to): more by day, fewer at weekends.
  void run(Millis from, Millis to);

  void measure(const std::string& instance, Millis time);

  std::string executions;
  std::string logs;
  std::string metrics;

 private:
  struct Order {
    std::string id;
    std::string correlation_id;
    std::string channel;
    json::object body;
    Millis clock = 0;
    const Node* failed_at = nullptr;
  };

  void arrive(Millis time);
  Order new_order(Millis time);
  void run_route(const Route& route, Order& order);
  void run_steps(const std::vector<Node>& nodes, bool is_choice, Order& order, json::array& steps,
                 std::optional<int> iteration);
  json::object run_step(const Node& node, Order& order);
  bool happens(double chance) { return std::bernoulli_distribution(std::min(chance, 1.0))(random_); }
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

  const std::vector<Route>& routes_;
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace wadi::camel::demo
