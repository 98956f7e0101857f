#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace wadi::load {

/// A port on 127.0.0.1 and a request target. Load never leaves the machine.
struct Endpoint {
  std::uint16_t port = 0;
  std::string target = "/api/v1/data/executions";

  [[nodiscard]] bool takes_spans() const { return target == "/v1/traces"; }
};

struct Reply {
  int status = 0;
  std::chrono::seconds retry_after{0};
  std::string body;
};

/// One kept-alive HTTP/1.1 connection on a bare socket: the sender shares the cores with the server that it measures.
/// Throws std::runtime_error when the peer goes away or stays silent for five minutes.
class Connection {
 public:
  explicit Connection(Endpoint endpoint);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection(Connection&&) = delete;
  Connection& operator=(const Connection&) = delete;
  Connection& operator=(Connection&&) = delete;

  Reply post(std::string_view body);

 private:
  void open();
  void close();
  void send(std::string_view bytes, int flags) const;
  void receive_more();
  std::string take(std::size_t length);
  std::string take_line();
  Reply take_reply();

  Endpoint endpoint_;
  int socket_ = -1;
  std::string received_;
};

}  // namespace wadi::load
