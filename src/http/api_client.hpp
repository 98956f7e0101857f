#pragma once

#include <functional>
#include <string>

#include "base/http_client.hpp"
#include "http/router.hpp"

namespace wadi::http {

/// A server, and what it takes to call it.
struct ApiAddress {
  std::string url;
  std::string token;
  std::string ca_file;
};

/// Calls Wadi's API, in another process or in this one.
class ApiClient {
 public:
  ApiClient(const ApiAddress& address, Millis timeout);

  /// As the data directory's owner.
  explicit ApiClient(const Router& router);

  /// `path` is below /api/v1. Gives the body of a successful answer; any other throws with the server's message.
  std::string call(const std::string& method, std::string_view path, std::string_view body = {});

 private:
  std::function<HttpReply(const std::string& method, const std::string& target, std::string_view body)> send_;
};

}  // namespace wadi::http
