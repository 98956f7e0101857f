#include "camel/demo/model.hpp"

#include <yaml-cpp/yaml.h>

#include <map>

namespace wadi::camel::demo {
namespace {

constexpr std::string_view shop =
#include "camel/demo/shop.yaml.inc"
    ;

std::vector<Node> read_nodes(const YAML::Node& list, std::map<std::string, int>& numbers) {
  std::vector<Node> nodes;
  for (const auto& item : list) {
    const auto text = [&](const char* name) { return item[name].as<std::string>(""); };
    nodes.push_back({.id = text("type") + std::to_string(++numbers[text("type")]),
                     .type = text("type"),
                     .label = text("label"),
                     .uri = text("uri"),
                     .state = text("state"),
                     .error = text("error"),
                     .message = text("message"),
                     .usual_ms = item["ms"].as<double>(0.3),
                     .fails = item["fails"].as<double>(0),
                     .chance = item["chance"].as<double>(1),
                     .times = item["times"].as<int>(1),
                     .has_incidents = item["incidents"].as<bool>(false),
                     .children = read_nodes(item["steps"], numbers)});
  }
  return nodes;
}

using Ids = std::vector<std::string>;

/// Adds a node after those in `ends`, which become the nodes that its successor follows.
json::object draw(const Node& node, Ids& ends, std::string_view edge_type, json::array& edges) {
  for (const auto& end : ends)
    edges.push_back(json::object{{"source", end}, {"target", node.id}, {"edgeType", edge_type}});
  ends = {node.id};
  const bool branches = node.type == "choice" || node.type == "multicast";
  json::array children;
  Ids branch_ends;
  for (const Node& child : node.children) {
    if (branches) ends = {node.id};
    children.push_back(draw(child, ends, branches ? "BRANCH" : "FLOW", edges));
    branch_ends.insert(branch_ends.end(), ends.begin(), ends.end());
  }
  if (branches) ends = branch_ends;
  return {
      {"id", node.id}, {"type", node.type}, {"label", node.label}, {"endpointUri", node.uri}, {"children", children}};
}

}  // namespace

json::object Route::diagram() const {
  json::array edges;
  Ids ends;
  json::array nodes;
  nodes.push_back(draw({.id = "from", .type = "from", .uri = from}, ends, "FLOW", edges));
  for (const Node& step : steps) nodes.push_back(draw(step, ends, "FLOW", edges));
  return {{"routeId", id}, {"nodes", nodes}, {"edges", edges}};
}

std::vector<Route> shop_routes() {
  std::vector<Route> routes;
  for (const auto& application : YAML::Load(std::string(shop))) {
    std::map<std::string, int> numbers;
    for (const auto& route : application["routes"]) {
      routes.push_back({.application = application["application"].as<std::string>(),
                        .instances = application["instances"].as<int>(),
                        .id = route["id"].as<std::string>(),
                        .from = route["from"].as<std::string>(),
                        .share = route["share"].as<double>(0),
                        .steps = read_nodes(route["steps"], numbers)});
    }
  }
  return routes;
}

}  // namespace wadi::camel::demo
