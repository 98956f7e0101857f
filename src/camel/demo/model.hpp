#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"

// The demo's applications, as shop.yaml describes them.
namespace wadi::camel::demo {

inline constexpr std::string_view environment = "production";

struct Node {
  std::string id;
  std::string type;
  std::string label;
  std::string uri;
  /// The order's state after it; empty if it leaves the body alone.
  std::string state;
  std::string error;
  std::string message;
  double usual_ms = 0;
  double fails = 0;
  double chance = 1;
  int times = 1;
  bool has_incidents = false;
  std::vector<Node> children;
};

struct Route {
  std::string application;
  int instances = 1;
  std::string id;
  std::string from;
  /// How many orders in one begin here.
  double share = 0;
  std::vector<Node> steps;

  [[nodiscard]] std::string instance(int number) const { return application + "-" + std::to_string(number); }
  [[nodiscard]] json::object diagram() const;
};

std::vector<Route> shop_routes();

}  // namespace wadi::camel::demo
