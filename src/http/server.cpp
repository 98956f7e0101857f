#include "http/server.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "http/connection.hpp"

namespace wadi::http {
namespace {

namespace asio = boost::asio;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr std::size_t max_owner_connections = 64;

tcp::endpoint endpoint_of(const std::string& address) {
  const auto colon = address.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  std::string host = address.substr(0, colon);
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  boost::system::error_code error;
  const auto ip = asio::ip::make_address(lower_ascii(host) == "localhost" ? "127.0.0.1" : host, error);
  if (error || !port || *port < 0 || *port > std::numeric_limits<std::uint16_t>::max()) {
    fail(Fault::Invalid, "server.listen must be HOST:PORT, with an IP address or localhost, not '{}'", address);
  }
  return {ip, static_cast<std::uint16_t>(*port)};
}

std::string url_of(const tcp::acceptor& acceptor, const Port& port) {
  std::ostringstream url;
  url << (port.certificate ? "https://" : "http://") << acceptor.local_endpoint();
  return url.str();
}

/// At the limit, the connection that has been idle the longest gives way, so that idle ones cannot keep senders out.
bool make_room(const Port& port) {
  if (port.connections < port.max_connections) return true;
  const auto idle = std::ranges::find_if(port.idle, [](const tcp::socket* socket) { return socket->is_open(); });
  if (idle == port.idle.end()) return false;
  boost::system::error_code error;
  return !(*idle)->close(error);
}

}  // namespace

bool is_local(const std::string& address) { return endpoint_of(address).address().is_loopback(); }

class Server::Implementation {
 public:
  explicit Implementation(const ServerOptions& options) try
      : port_{.max_connections = options.max_connections},
        acceptor_(shared_.network, endpoint_of(options.address)),
        owners_acceptor_(shared_.network, {asio::ip::address_v4::loopback(), 0}) {
    shared_.read_timeout = std::chrono::milliseconds(options.read_timeout);
    if (options.certificate_file.empty() != options.key_file.empty()) {
      fail(Fault::Invalid, "server.tls-cert and server.tls-key go together; set both");
    }
    if (!options.key_file.empty()) port_.certificate.emplace(options.certificate_file, options.key_file);
  } catch (const boost::system::system_error& error) {
    fail(Fault::Unavailable, "cannot listen on {}: {}; choose another address with --listen", options.address,
         error.code().message());
  }

  [[nodiscard]] std::string url() const { return url_of(acceptor_, port_); }
  [[nodiscard]] std::string owner_url() const { return url_of(owners_acceptor_, owners_port_); }

  void start(const Router& router) {
    shared_.router = &router;
    asio::co_spawn(shared_.network, accept(acceptor_, port_), asio::detached);
    asio::co_spawn(shared_.network, accept(owners_acceptor_, owners_port_), asio::detached);
    network_thread_ = std::jthread([this] { shared_.network.run(); });
  }

  void stop() {
    if (!network_thread_.joinable()) return;
    asio::co_spawn(shared_.network, drain(), asio::detached);
    network_thread_.join();
    shared_.ingest_lane.join();
    shared_.query_lane.join();
  }

 private:
  awaitable<void> accept(tcp::acceptor& acceptor, Port& port) {
    while (acceptor.is_open()) {
      auto [error, socket] = co_await acceptor.async_accept(asio::as_tuple(use_awaitable));
      if (!error) {
        if (make_room(port)) asio::co_spawn(shared_.network, serve(std::move(socket), port, shared_), asio::detached);
      } else if (acceptor.is_open()) {
        spdlog::warn("cannot accept a connection: {}", error.message());
        co_await wait(1s);
      }
    }
  }

  awaitable<void> drain() {
    shared_.stopping = true;
    acceptor_.close();
    owners_acceptor_.close();
    while (shared_.answering > 0) co_await wait(5ms);
    shared_.network.stop();
  }

  awaitable<void> wait(std::chrono::milliseconds duration) {
    asio::steady_timer timer(shared_.network, duration);
    co_await timer.async_wait(use_awaitable);
  }

  /// The ports outlive the connections, which end with `shared_`.
  Port port_;
  Port owners_port_{.max_connections = max_owner_connections, .is_owners = true};
  Shared shared_;
  tcp::acceptor acceptor_;
  tcp::acceptor owners_acceptor_;
  std::jthread network_thread_;
};

Server::Server(const ServerOptions& options) : implementation_(std::make_unique<Implementation>(options)) {}
// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop leaves nothing to do but end the process
Server::~Server() { stop(); }
std::string Server::url() const { return implementation_->url(); }
std::string Server::owner_url() const { return implementation_->owner_url(); }
void Server::start(const Router& router) { implementation_->start(router); }
void Server::stop() { implementation_->stop(); }

}  // namespace wadi::http
