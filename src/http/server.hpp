#pragma once

#include <memory>
#include <string>

#include "http/router.hpp"

namespace wadi::http {

struct ServerOptions {
  /// HOST:PORT; port 0 takes a free one.
  std::string address;
  /// Both or neither.
  std::string certificate_file;
  std::string key_file;
  std::size_t max_connections = 0;
  /// For a handshake, for a request's head, and for any pause in its body.
  Millis read_timeout = 0;
};

/// Whether only this machine can reach a listening address.
bool is_local(const std::string& address);

/// Serves a route table over HTTP/1.1, to those whom its gate admits.
class Server {
 public:
  /// Binds the address. Connections wait until `start`.
  explicit Server(const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] std::string url() const;

  /// A second port, on loopback, for the commands of the data directory's owner. They need not trust the certificate
  /// there, nor compete for connections.
  [[nodiscard]] std::string owner_url() const;

  void start(const Router& router);

  /// Takes no more requests, and answers those that have reached their route.
  void stop();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wadi::http
