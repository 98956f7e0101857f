#include "http/openapi.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "http/static_files.hpp"

namespace wadi::http {
namespace {

constexpr std::string_view swagger_page = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Wadi API</title>
<link rel="stylesheet" href="/api/v1/swagger-ui/swagger-ui.css">
<div id="api"></div>
<script src="/api/v1/swagger-ui/swagger-ui-bundle.js"></script>
<script src="/api/v1/swagger-ui/start.js"></script></html>)";
constexpr std::string_view swagger_start =
    "SwaggerUIBundle({url: '/api/v1/api-docs', dom_id: '#api', validatorUrl: null});";

json::object schema_of(std::string_view type) {
  if (const auto choices = split(type, "|"); choices.size() > 1 && !type.starts_with("map<")) {
    json::array schemas;
    json::array literals;
    for (const auto& choice : choices) {
      if (choice.starts_with('\'')) {
        literals.emplace_back(choice.substr(1, choice.size() - 2));
      } else {
        schemas.push_back(schema_of(choice));
      }
    }
    if (!literals.empty()) schemas.push_back(json::object{{"type", "string"}, {"enum", literals}});
    return schemas.size() == 1 ? schemas[0].as_object() : json::object{{"anyOf", schemas}};
  }
  if (type.ends_with("[]")) return {{"type", "array"}, {"items", schema_of(type.substr(0, type.size() - 2))}};
  if (type.starts_with("map<")) {
    return {{"type", "object"}, {"additionalProperties", schema_of(type.substr(4, type.size() - 5))}};
  }
  if (type == "any") return {};
  if (type == "instant") return {{"type", "string"}, {"format", "date-time"}};
  if (type.front() >= 'a') return {{"type", type}};
  return {{"$ref", fmt::format("#/components/schemas/{}", type)}};
}

/// A type may extend only those that stand before it.
void add_type(json::object& types, const std::string& name, const YAML::Node& members) {
  json::object properties;
  json::array required;
  for (const auto& member : members) {
    auto key = member.first.as<std::string>();
    const auto text = member.second.as<std::string>();
    if (key == "extends") {
      for (const auto& base : split(text, " ")) {
        for (const auto& property : types.at(base).at("properties").as_object()) properties.insert(property);
        for (const auto& inherited : types.at(base).at("required").as_array()) required.push_back(inherited);
      }
      continue;
    }
    if (key.ends_with('?')) {
      key.pop_back();
    } else {
      required.emplace_back(key);
    }
    const auto dashes = text.find(" -- ");
    json::object schema = schema_of(std::string_view(text).substr(0, dashes));
    if (dashes != std::string::npos) schema["description"] = text.substr(dashes + 4);
    properties[key] = std::move(schema);
  }
  types[name] = {{"type", "object"}, {"properties", std::move(properties)}, {"required", std::move(required)}};
}

json::array parameters_of(const Route& route, const json::object& types) {
  json::array parameters;
  const auto add = [&](std::string_view name, std::string_view place, bool required, const json::value& schema) {
    json::object parameter{{"name", name}, {"in", place}, {"required", required}, {"schema", schema}};
    if (const auto* description = schema.as_object().if_contains("description"))
      parameter["description"] = *description;
    parameters.push_back(std::move(parameter));
  };
  if (route.needs_protocol_header && route.path.starts_with(api_prefix)) {
    add(protocol_header, "header", true, {{"type", "string"}, {"enum", json::array{"1"}}, {"default", "1"}});
  }
  for (const auto& segment : split(route.path, "/")) {
    if (segment.starts_with('{')) add(segment.substr(1, segment.size() - 2), "path", true, schema_of("string"));
  }
  for (const auto& type : split(route.query, " ")) {
    const auto& required = types.at(type).at("required").as_array();
    for (const auto& member : types.at(type).at("properties").as_object()) {
      add(member.key(), "query", std::ranges::count(required, json::value(member.key())) > 0, member.value());
    }
  }
  return parameters;
}

/// Between the spaces of `kinds` are media types, and at most one type of the notation, which travels as JSON.
json::object content_of(std::string_view kinds) {
  json::object content;
  for (const auto& kind : split(kinds, " ")) {
    if (kind.contains('/')) {
      content[kind] = json::object();
    } else {
      content["application/json"] = json::object{{"schema", schema_of(kind)}};
    }
  }
  return content;
}

json::object operation_of(const Route& route, const json::object& types) {
  const auto colon = route.summary.find(": ");
  json::object success{{"description", "Success"}};
  if (!route.response.empty()) success["content"] = content_of(route.response);
  const json::object failure{{"description", "The cause of the failure"}, {"content", content_of(route.failure)}};
  json::object operation{{"tags", json::array{route.summary.substr(0, colon)}},
                         {"summary", route.summary.substr(colon + 2)},
                         {"parameters", parameters_of(route, types)},
                         {"responses", json::object{{std::to_string(route.status), success}, {"default", failure}}}};
  if (!route.body.empty()) operation["requestBody"] = json::object{{"content", content_of(route.body)}};
  if (route.needed_role() == Role::Anyone) {
    operation["security"] = json::array();
  } else {
    operation["description"] = fmt::format("Once a token exists, needs the role {}.", name_of(route.needed_role()));
  }
  return operation;
}

}  // namespace

json::object openapi_document(const Router& router) {
  json::object types;
  add_type(types, "Error", YAML::Load("error: string"));
  for (const std::string_view file : router.type_files()) {
    for (const auto& type : YAML::Load(std::string(file))) add_type(types, type.first.as<std::string>(), type.second);
  }
  json::object paths;
  for (const Route& route : router.routes()) {
    if (route.summary.empty()) continue;
    auto& path = paths.emplace(route.path, json::object()).first->value().as_object();
    path[lower_ascii(route.method)] = operation_of(route, types);
  }
  const json::object schemes{{"token", json::object{{"type", "http"}, {"scheme", "bearer"}}}};
  return {{"openapi", "3.1.0"},
          {"info", {{"title", "Wadi"}, {"version", WADI_VERSION}}},
          {"security", json::array{json::object{{"token", json::array()}}}},
          {"paths", std::move(paths)},
          {"components", json::object{{"schemas", std::move(types)}, {"securitySchemes", schemes}}}};
}

void add_openapi_routes(Router& router) {
  router.add_api({.method = "GET",
                  .path = "/api-docs",
                  .summary = "System: This document",
                  .response = "map<any>",
                  .needs_protocol_header = false,
                  .handler = answer_json([&router](const Arguments&) { return openapi_document(router); })});
  router.add_api({.method = "GET",
                  .path = "/swagger-ui/{file...}",
                  .needs_protocol_header = false,
                  .handler = answer([](Request& request) {
                    const std::string file = request.arguments.text("file").value_or("index.html");
                    if (file == "index.html") return file_response(file, std::string(swagger_page));
                    if (file == "start.js") return file_response(file, std::string(swagger_start));
                    return packaged_file("swagger-ui", file);
                  })});
}

}  // namespace wadi::http
