#pragma once

#include <cstdint>
#include <deque>
#include <expected>
#include <functional>
#include <string>
#include <vector>

#include "http/access.hpp"
#include "http/message.hpp"

namespace wadi::http {

inline constexpr std::string_view api_prefix = "/api/v1";
inline constexpr std::string_view protocol_header = "X-Cameleer-Protocol-Version";

/// The threads that a route runs on. Work on one lane never delays another.
enum class Lane : std::uint8_t {
  /// The network thread, for answers that come from memory.
  Immediate,
  Ingest,
  Query,
};

using Handler = std::function<void(Request&, Reply)>;

/// For a route that has its answer by the time it returns.
Handler answer(std::function<Response(Request&)> make_response);
Handler answer_json(std::function<json::value(const Arguments&)> make_body);

/// The one declaration of an endpoint, which drives dispatch, access control and the OpenAPI document.
struct Route {
  std::string method;
  /// `{name}` matches one segment, and a final `{name...}` the rest of the path.
  std::string path;
  /// "Group: what it does". A route without one stays out of the document.
  std::string summary;
  /// These four name types of the API's type files. The members of `query`'s types are the query's parameters.
  std::string query;
  std::string body;
  std::string response;
  std::string failure = "Error";
  unsigned status = 200;
  Lane lane = Lane::Query;
  bool needs_protocol_header = true;
  std::optional<Role> role;
  Handler handler;

  /// A route that names no role is closed: reading takes a viewer, and anything else an admin.
  [[nodiscard]] Role needed_role() const { return role.value_or(method == "GET" ? Role::Viewer : Role::Admin); }
};

class Router {
 public:
  /// Of two routes that match a request, the one added first takes it.
  void add(Route route);

  /// Adds a route below /api/v1.
  void add_api(Route route);

  /// Adds a YAML file of types; openapi.hpp gives the notation.
  void add_types(std::string_view yaml) { type_files_.push_back(yaml); }

  /// Must come before any request.
  void set_gate(Gate& gate) { gate_ = &gate; }
  [[nodiscard]] Gate& gate() const { return *gate_; }

  /// Rewrites an error response, given its message.
  using ErrorFormat = std::function<void(const Request&, const std::string& message, Response&)>;

  /// For the paths of a protocol whose errors have a body of their own.
  void add_error_format(std::string_view path_prefix, ErrorFormat format);
  void format_error(const Request& request, Response& response) const;

  /// The route for a request, whose arguments this fills; or the response that refuses it.
  std::expected<const Route*, Response> resolve(Request& request) const;

  [[nodiscard]] const std::deque<Route>& routes() const { return routes_; }
  [[nodiscard]] const std::vector<std::string_view>& type_files() const { return type_files_; }

 private:
  Gate* gate_ = nullptr;
  std::deque<Route> routes_;
  std::vector<std::vector<std::string>> patterns_;
  std::vector<std::string_view> type_files_;
  std::vector<std::pair<std::string, ErrorFormat>> error_formats_;
};

/// Runs the route's handler. What it throws becomes the error response.
void dispatch(const Route& route, Request& request, const Reply& reply);

}  // namespace wadi::http
