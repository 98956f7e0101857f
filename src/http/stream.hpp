#pragma once

#include <boost/asio/async_result.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <optional>

namespace wadi::http {

/// A connection's bytes, with or without TLS. One type for both keeps the server from being compiled twice.
struct Stream {
  using executor_type = boost::beast::tcp_stream::executor_type;  // NOLINT(readability-identifier-naming): Asio's name
  using Completion = void(boost::system::error_code, std::size_t);

  /// Holds the timeout.
  boost::beast::tcp_stream tcp;
  std::optional<boost::asio::ssl::stream<boost::beast::tcp_stream&>> tls;

  executor_type get_executor() { return tcp.get_executor(); }

  template <typename Buffers, typename Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    return start([](auto& layer, const Buffers& into, auto done) { layer.async_read_some(into, std::move(done)); },
                 buffers, std::forward<Token>(token));
  }

  template <typename Buffers, typename Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return start([](auto& layer, const Buffers& from, auto done) { layer.async_write_some(from, std::move(done)); },
                 buffers, std::forward<Token>(token));
  }

 private:
  template <typename Buffers, typename Token>
  auto start(auto operation, const Buffers& buffers, Token&& token) {  // NOLINT(cppcoreguidelines-missing-std-forward)
    const auto begin = [this, operation](auto done, const Buffers& held) {
      if (tls) {
        operation(*tls, held, std::move(done));
      } else {
        operation(tcp, held, std::move(done));
      }
    };
    return boost::asio::async_initiate<Token, Completion>(begin, token, buffers);
  }
};

}  // namespace wadi::http
