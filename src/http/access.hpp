#pragma once

#include <optional>
#include <string_view>

#include "http/message.hpp"

namespace wadi::http {

struct Route;

/// Decides who may call what.
class Gate {
 public:
  virtual ~Gate() = default;

  /// Sets the request's caller, or gives the refusal. Runs on the network thread, before the body is read. `route` is
  /// null for a request that has none.
  virtual std::optional<Response> admit(const Route* route, Request& request) = 0;

  /// Hears of each answer that a route gives.
  virtual void record(const Route& route, const Request& request, const Response& response) = 0;
};

/// Whether a host, as it stands in a URL, can only be this machine.
bool is_loopback(std::string_view host);

/// Listening on loopback does not keep web pages out: DNS rebinding lets them send requests here and read the answers.
/// So a server without credentials refuses a Host that is not loopback.
std::optional<Response> refuse_foreign_host(const Request& request);

/// Refuses a request that another site began, apart from following a link to a page. `scheme` is the browser's.
std::optional<Response> refuse_foreign_site(const Request& request, std::string_view scheme);

}  // namespace wadi::http
