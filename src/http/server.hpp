#pragma once

#include <memory>
#include <string>

#include "http/router.hpp"

namespace wadi::http {

/// Serves a route table over HTTP/1.1, on loopback only.
class Server {
 public:
  /// Binds `address`, as HOST:PORT; port 0 takes a free one. Connections wait until `start`.
  explicit Server(const std::string& address);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] std::string url() const;
  void start(const Router& router);

  /// Takes no more requests, and answers those that have reached their route.
  void stop();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wadi::http
