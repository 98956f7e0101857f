#include "http/server.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <functional>
#include <sstream>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "http/access.hpp"

namespace wadi::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using namespace std::chrono_literals;
using Parser = beast::http::request_parser<beast::http::buffer_body>;

constexpr auto idle_timeout = 120s;
constexpr auto transfer_timeout = 60s;
constexpr std::uint32_t max_header_bytes = 64 << 10;
constexpr std::size_t max_bytes_in_flight = 4 * max_body_bytes;
constexpr std::size_t piece_bytes = 64 << 10;
constexpr std::size_t query_threads = 8;
constexpr std::size_t max_waiting_queries = 256;

/// What the connections share. Only the network thread touches the counts.
struct Shared {
  const Router* router = nullptr;
  std::size_t bytes_in_flight = 0;
  std::size_t queries = 0;
  std::size_t answering = 0;
  bool stopping = false;
  asio::io_context network{1};
  asio::thread_pool ingest_lane{std::max(1U, std::thread::hardware_concurrency())};
  asio::thread_pool query_lane{query_threads};
};

/// A part of a shared count, given back at the end of the scope.
class Share {
 public:
  explicit Share(std::size_t& total, std::size_t amount = 0) : total_(total) { grow(amount); }
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() { total_ -= amount_; }
  void grow(std::size_t amount) {
    total_ += amount;
    amount_ += amount;
  }

 private:
  std::size_t& total_;
  std::size_t amount_ = 0;
};

class Connection {
 public:
  Connection(tcp::socket socket, Shared& shared) : stream_(std::move(socket)), shared_(shared) {}

  awaitable<void> serve() {
    stream_.socket().set_option(tcp::no_delay(true));
    for (bool open = true; open;) open = co_await exchange();
    // Closing with unread input would reset the connection, and the client might never see the answer.
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    stream_.expires_after(5s);
    while (true) co_await stream_.async_read_some(buffer_.prepare(piece_bytes), use_awaitable);
  }

 private:
  /// Reads one request and answers it; false if the connection is finished.
  awaitable<bool> exchange() {
    Parser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    stream_.expires_after(idle_timeout);
    const auto [error, size] =
        co_await beast::http::async_read_header(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
    if (error == beast::http::error::end_of_stream || error == beast::error::timeout) co_return false;

    Request request = head_of(parser);
    Share bytes(shared_.bytes_in_flight);
    std::optional<Response> response;
    if (error) response = error_response(400, "the request is not valid HTTP: " + error.message());
    if (!response) response = refuse_foreign(request);
    if (!response) response = co_await read_body(parser, request.body, bytes);
    const bool keep_alive = !response && parser.keep_alive();

    const Share answering(shared_.answering, 1);
    if (!response) response = co_await respond(request);
    request.body = {};
    if (response->status >= 400) shared_.router->format_error(request, *response);
    co_await write(*response, keep_alive, request.method == "HEAD");
    co_return keep_alive;
  }

  static Request head_of(const Parser& parser) {
    Request request{.method = parser.get().method_string(), .target = parser.get().target()};
    for (const auto& field : parser.get()) request.headers.emplace(lower_ascii(field.name_string()), field.value());
    return request;
  }

  std::optional<Response> make_room(std::size_t body_size, std::size_t more, Share& bytes) const {
    if (more > max_body_bytes - body_size) {
      return error_response(413, fmt::format("the body is larger than {} MiB; send it in parts", max_body_bytes >> 20));
    }
    if (shared_.bytes_in_flight + more > max_bytes_in_flight) return error_response(503, "too much data is arriving");
    bytes.grow(more);
    return std::nullopt;
  }

  /// Returns the refusal, if the body is not to be read.
  awaitable<std::optional<Response>> read_body(Parser& parser, Bytes& body, Share& bytes) {
    if (parser.is_done()) co_return std::nullopt;
    const std::size_t length = parser.content_length().value_or(0);
    if (auto refusal = make_room(0, length, bytes)) co_return refusal;
    stream_.expires_after(transfer_timeout);
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      co_await asio::async_write(stream_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")),
                                 use_awaitable);
    }
    if (!parser.chunked()) {
      // Straight from the socket: the parser would copy each byte once more. The slack is for parsers that read ahead.
      body.reserve(length + 64);
      auto rest = asio::buffer(body.extend(length), length);
      const std::size_t buffered = asio::buffer_copy(rest, buffer_.data());
      buffer_.consume(buffered);
      for (rest += buffered; rest.size() > 0;) rest += co_await stream_.async_read_some(rest, use_awaitable);
      co_return std::nullopt;
    }
    buffer_.reserve(piece_bytes);
    while (!parser.is_done()) {
      body.reserve(piece_bytes);
      parser.get().body().data = body.data() + body.size();
      parser.get().body().size = piece_bytes;
      const auto [error, size] =
          co_await beast::http::async_read(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
      if (error && error != beast::http::error::need_buffer) {
        co_return error_response(400, "the body is not valid HTTP: " + error.message());
      }
      const std::size_t received = piece_bytes - parser.get().body().size;
      if (auto refusal = make_room(body.size(), received, bytes)) co_return refusal;
      body.extend(received);
    }
    co_return std::nullopt;
  }

  awaitable<Response> respond(Request& request) {
    auto resolved = shared_.router->resolve(request);
    if (!resolved) co_return std::move(resolved.error());
    const Route& route = **resolved;
    const Share query(shared_.queries, route.lane == Lane::Query ? 1 : 0);
    if (shared_.stopping) co_return error_response(503, "the server is stopping");
    if (route.lane == Lane::Query && shared_.queries > max_waiting_queries) {
      co_return error_response(503, "too many queries are waiting");
    }
    const auto work = [&](const Reply& reply) { dispatch(route, request, reply); };
    co_return co_await on_lane(route.lane, work);
  }

  /// Runs `work` on a lane, and resumes on the network thread with what it replies.
  awaitable<Response> on_lane(Lane lane, const std::function<void(const Reply&)>& work) {
    const auto begin = [&](auto resume) {
      const Reply reply = [&network = shared_.network,
                           held = std::make_shared<decltype(resume)>(std::move(resume))](Response response) {
        asio::post(network, [resume = std::move(*held), response = std::move(response)]() mutable {
          resume(std::move(response));
        });
      };
      if (lane == Lane::Immediate) {
        work(reply);
      } else {
        asio::post(lane == Lane::Ingest ? shared_.ingest_lane : shared_.query_lane, [work, reply] { work(reply); });
      }
    };
    co_return co_await asio::async_initiate<decltype(use_awaitable), void(Response)>(begin, use_awaitable);
  }

  static std::string head_of(const Response& response, bool keep_alive) {
    const std::string_view reason = beast::http::obsolete_reason(beast::http::int_to_status(response.status));
    std::string head = fmt::format("HTTP/1.1 {} {}\r\nX-Content-Type-Options: nosniff\r\nConnection: {}\r\n",
                                   response.status, reason, keep_alive ? "keep-alive" : "close");
    if (!response.content_type.empty()) head += fmt::format("Content-Type: {}\r\n", response.content_type);
    for (const auto& [name, value] : response.headers) head += fmt::format("{}: {}\r\n", name, value);
    if (response.next_piece) return head + "Transfer-Encoding: chunked\r\n\r\n";
    return head + (response.status == 204 ? "\r\n" : fmt::format("Content-Length: {}\r\n\r\n", response.body.size()));
  }

  awaitable<void> write(Response& response, bool keep_alive, bool head_only) {
    const std::string head = head_of(response, keep_alive);
    const std::string_view body = head_only || response.next_piece ? std::string_view() : response.body;
    const std::array<asio::const_buffer, 2> buffers{asio::buffer(head), asio::buffer(body)};
    stream_.expires_after(transfer_timeout);
    co_await asio::async_write(stream_, buffers, use_awaitable);
    if (response.next_piece && !head_only) co_await write_pieces(response);
  }

  /// A failure in mid-stream drops the connection, so that the client cannot take a part for the whole.
  awaitable<void> write_pieces(Response& response) {
    const auto fetch = [&](const Reply& reply) {
      try {
        auto piece = response.next_piece();
        reply(piece ? Response{.body = std::move(*piece)} : no_content());
      } catch (const std::exception&) {
        reply(error_response(std::current_exception()));
      }
    };
    Response piece{.body = std::move(response.body)};
    while (piece.status == 200) {
      stream_.expires_after(transfer_timeout);
      if (!piece.body.empty()) {
        co_await asio::async_write(stream_, beast::http::make_chunk(asio::buffer(piece.body)), use_awaitable);
      }
      if (shared_.stopping) break;
      piece = co_await on_lane(Lane::Query, fetch);
    }
    if (piece.status != 204) throw Error(Fault::Unavailable, "the reply was cut short");
    stream_.expires_after(transfer_timeout);
    co_await asio::async_write(stream_, beast::http::make_chunk_last(), use_awaitable);
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  Shared& shared_;
};

awaitable<void> serve(tcp::socket socket, Shared& shared) {
  Connection connection(std::move(socket), shared);
  co_await connection.serve();
}

tcp::endpoint endpoint_of(const std::string& address) {
  const auto colon = address.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  if (!port || *port < 0 || *port > std::numeric_limits<std::uint16_t>::max()) {
    fail(Fault::Invalid, "server.listen must be HOST:PORT, not '{}'", address);
  }
  std::string host = address.substr(0, colon);
  if (!is_loopback(host)) {
    fail(Fault::Invalid, "cannot listen on {}: Wadi has no credentials, so it serves loopback only; use 127.0.0.1:{}",
         address, *port);
  }
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return {asio::ip::make_address(lower_ascii(host) == "localhost" ? "127.0.0.1" : host),
          static_cast<std::uint16_t>(*port)};
}

}  // namespace

class Server::Implementation {
 public:
  explicit Implementation(const std::string& address) try : acceptor_(shared_.network, endpoint_of(address)) {
  } catch (const boost::system::system_error& error) {
    fail(Fault::Unavailable, "cannot listen on {}: {}; choose another address with --listen", address,
         error.code().message());
  }

  [[nodiscard]] std::string url() const {
    std::ostringstream url;
    url << "http://" << acceptor_.local_endpoint();
    return url.str();
  }

  void start(const Router& router) {
    shared_.router = &router;
    asio::co_spawn(shared_.network, accept(), asio::detached);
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
  awaitable<void> accept() {
    while (acceptor_.is_open()) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple(use_awaitable));
      if (!error) {
        asio::co_spawn(shared_.network, serve(std::move(socket), shared_), asio::detached);
      } else if (acceptor_.is_open()) {
        spdlog::warn("cannot accept a connection: {}", error.message());
        co_await wait(1s);
      }
    }
  }

  awaitable<void> drain() {
    shared_.stopping = true;
    acceptor_.close();
    while (shared_.answering > 0) co_await wait(5ms);
    shared_.network.stop();
  }

  awaitable<void> wait(std::chrono::milliseconds duration) {
    asio::steady_timer timer(shared_.network, duration);
    co_await timer.async_wait(use_awaitable);
  }

  Shared shared_;
  tcp::acceptor acceptor_;
  std::jthread network_thread_;
};

Server::Server(const std::string& address) : implementation_(std::make_unique<Implementation>(address)) {}
// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot stop leaves nothing to do but end the process
Server::~Server() { stop(); }
std::string Server::url() const { return implementation_->url(); }
void Server::start(const Router& router) { implementation_->start(router); }
void Server::stop() { implementation_->stop(); }

}  // namespace wadi::http
