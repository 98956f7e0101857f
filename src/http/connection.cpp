#include "http/connection.hpp"

#include <algorithm>
#include <array>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <functional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "http/stream.hpp"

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
constexpr std::size_t first_read_bytes = 2 << 10;
constexpr std::size_t piece_bytes = 64 << 10;
constexpr std::size_t max_waiting_queries = 256;

/// Lists a connection as idle for a scope.
class Idle {
 public:
  Idle(Port& port, tcp::socket& socket) : list_(port.idle), place_(list_.insert(list_.end(), &socket)) {}
  Idle(const Idle&) = delete;
  Idle& operator=(const Idle&) = delete;
  ~Idle() { list_.erase(place_); }

 private:
  std::list<tcp::socket*>& list_;
  std::list<tcp::socket*>::iterator place_;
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
  Connection(tcp::socket socket, Port& port, Shared& shared)
      : stream_{beast::tcp_stream(std::move(socket))}, port_(port), shared_(shared) {}

  awaitable<void> serve() {
    const Share counted(port_.connections, 1);
    tcp::socket& socket = stream_.tcp.socket();
    socket.set_option(tcp::no_delay(true));
    peer_ = socket.remote_endpoint().address().to_string();
    if (port_.certificate) {
      const Idle idle(port_, socket);
      stream_.tcp.expires_after(shared_.read_timeout);
      stream_.tls.emplace(stream_.tcp, port_.certificate->context());
      co_await stream_.tls->async_handshake(asio::ssl::stream_base::server, use_awaitable);
    }
    for (bool open = true; open;) open = co_await exchange();

    // Closing with unread input would reset the connection, and the client might never see the answer.
    const Idle idle(port_, socket);
    stream_.tcp.expires_after(5s);
    if (stream_.tls) co_await stream_.tls->async_shutdown(asio::as_tuple(use_awaitable));
    socket.shutdown(tcp::socket::shutdown_send);
    while (true) co_await stream_.tcp.async_read_some(buffer_.prepare(piece_bytes), use_awaitable);
  }

 private:
  /// Reads one request and answers it; false if the connection is finished.
  awaitable<bool> exchange() {
    Parser parser;
    std::optional<Idle> idle(std::in_place, port_, stream_.tcp.socket());
    std::optional<Response> response = co_await read_head(parser);
    Request request = head_of(parser);
    request.peer = peer_;
    request.is_at_owners_port = port_.is_owners;

    // The gate comes before the body, so that a stranger cannot take memory.
    auto route = shared_.router->resolve(request);
    if (!response) response = shared_.router->gate().admit(route.value_or(nullptr), request);
    const bool is_stranger = request.caller.role == Role::Anyone;
    if (!response && is_stranger && !parser.is_done()) response = error_response(400, "this endpoint takes no body");
    if (!is_stranger) idle.reset();
    is_known_ = !is_stranger;
    Share bytes(shared_.bytes_in_flight);
    if (!response) response = co_await read_body(parser, request.body, bytes);
    const bool keep_alive = !response && parser.keep_alive();

    const Share answering(shared_.answering, 1);
    if (!response && !route) response = std::move(route.error());
    if (!response) response = co_await respond(**route, request);
    request.body = {};
    if (response->status >= 400) shared_.router->format_error(request, *response);
    co_await write(*response, keep_alive, request.method == "HEAD");
    co_return keep_alive;
  }

  /// Returns the refusal of a head that is not valid. Throws when the connection ends or its time is up.
  awaitable<std::optional<Response>> read_head(Parser& parser) {
    parser.header_limit(max_header_bytes);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    if (is_known_ && buffer_.size() == 0) {
      stream_.tcp.expires_after(idle_timeout);
      buffer_.commit(co_await stream_.async_read_some(buffer_.prepare(first_read_bytes), use_awaitable));
    }
    stream_.tcp.expires_after(shared_.read_timeout);
    const auto [error, size] =
        co_await beast::http::async_read_header(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
    if (!error) co_return std::nullopt;
    if (error == beast::http::error::header_limit) {
      co_return error_response(431, fmt::format("the headers are larger than {} KiB", max_header_bytes >> 10));
    }
    if (error == beast::http::error::end_of_stream || !stream_.tcp.socket().is_open()) throw beast::system_error(error);
    co_return error_response(400, "the request is not valid HTTP: " + error.message());
  }

  static Request head_of(const Parser& parser) {
    Request request{.method = parser.get().method_string(), .target = parser.get().target()};
    for (const auto& field : parser.get()) request.headers.emplace(lower_ascii(field.name_string()), field.value());
    return request;
  }

  [[nodiscard]] std::optional<Response> refuse_more(std::size_t body_size, std::size_t more) const {
    if (more > max_body_bytes - body_size) {
      return error_response(413, fmt::format("the body is larger than {} MiB; send it in parts", max_body_bytes >> 20));
    }
    if (shared_.bytes_in_flight + more > max_bytes_in_flight) return error_response(503, "too much data is arriving");
    return std::nullopt;
  }

  /// Returns the refusal, if the body is not to be read. Bytes count as they arrive: one that is only announced takes
  /// no room from other senders.
  awaitable<std::optional<Response>> read_body(Parser& parser, Bytes& body, Share& bytes) {
    if (parser.is_done()) co_return std::nullopt;
    const std::size_t length = parser.content_length().value_or(0);
    if (auto refusal = refuse_more(0, length)) co_return refusal;
    const auto deadline = std::chrono::steady_clock::now() + transfer_timeout;
    const auto allow_a_pause = [&] {
      stream_.tcp.expires_at(std::min(deadline, std::chrono::steady_clock::now() + shared_.read_timeout));
    };
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      co_await asio::async_write(stream_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")),
                                 use_awaitable);
    }
    if (!parser.chunked()) {
      // Straight from the socket: the parser would copy each byte once more. The slack is for parsers that read ahead.
      body.reserve(length + 64);
      auto rest = asio::buffer(body.extend(length), length);
      std::size_t received = asio::buffer_copy(rest, buffer_.data());
      buffer_.consume(received);
      while (true) {
        if (auto refusal = refuse_more(0, received)) co_return refusal;
        bytes.grow(received);
        rest += received;
        if (rest.size() == 0) co_return std::nullopt;
        allow_a_pause();
        received = co_await stream_.async_read_some(rest, use_awaitable);
      }
    }
    buffer_.reserve(piece_bytes);
    while (!parser.is_done()) {
      body.reserve(piece_bytes);
      parser.get().body().data = body.data() + body.size();
      parser.get().body().size = piece_bytes;
      allow_a_pause();
      const auto [error, size] =
          co_await beast::http::async_read_some(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
      if (error && error != beast::http::error::need_buffer) {
        co_return error_response(400, "the body is not valid HTTP: " + error.message());
      }
      const std::size_t received = piece_bytes - parser.get().body().size;
      if (auto refusal = refuse_more(body.size(), received)) co_return refusal;
      bytes.grow(received);
      body.extend(received);
    }
    co_return std::nullopt;
  }

  awaitable<Response> respond(const Route& route, Request& request) {
    const Share query(shared_.queries, route.lane == Lane::Query ? 1 : 0);
    if (shared_.stopping) co_return error_response(503, "the server is stopping");
    if (route.lane == Lane::Query && shared_.queries > max_waiting_queries) {
      co_return error_response(503, "too many queries are waiting");
    }
    const auto work = [&](const Reply& reply) { dispatch(route, request, reply); };
    Response response = co_await on_lane(route.lane, work);
    shared_.router->gate().record(route, request, response);
    co_return response;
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
    stream_.tcp.expires_after(transfer_timeout);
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
      stream_.tcp.expires_after(transfer_timeout);
      if (!piece.body.empty()) {
        co_await asio::async_write(stream_, beast::http::make_chunk(asio::buffer(piece.body)), use_awaitable);
      }
      if (shared_.stopping) break;
      piece = co_await on_lane(Lane::Query, fetch);
    }
    if (piece.status != 204) throw Error(Fault::Unavailable, "the reply was cut short");
    stream_.tcp.expires_after(transfer_timeout);
    co_await asio::async_write(stream_, beast::http::make_chunk_last(), use_awaitable);
  }

  Stream stream_;
  beast::flat_buffer buffer_;
  std::string peer_;
  /// Whether the last request had a right to more than the public pages. Only then may the connection rest for long.
  bool is_known_ = false;
  Port& port_;
  Shared& shared_;
};

}  // namespace

awaitable<void> serve(tcp::socket socket, Port& port, Shared& shared) {
  Connection connection(std::move(socket), port, shared);
  co_await connection.serve();
}

}  // namespace wadi::http
