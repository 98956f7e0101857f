#pragma once

#include <algorithm>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/thread_pool.hpp>
#include <list>
#include <thread>

#include "http/certificate.hpp"
#include "http/router.hpp"

namespace wadi::http {

inline constexpr std::size_t query_threads = 8;

/// What the connections share. Only the network thread touches the counts.
struct Shared {
  const Router* router = nullptr;
  std::chrono::milliseconds read_timeout{};
  std::size_t bytes_in_flight = 0;
  std::size_t queries = 0;
  std::size_t answering = 0;
  bool stopping = false;
  boost::asio::io_context network{1};
  boost::asio::thread_pool ingest_lane{std::max(1U, std::thread::hardware_concurrency())};
  boost::asio::thread_pool query_lane{query_threads};
};

/// The connections of one listening address.
struct Port {
  std::size_t max_connections = 0;
  bool is_owners = false;
  std::optional<Certificate> certificate;
  std::size_t connections = 0;
  /// Those that have no admitted request, the longest first. They give way to a new one.
  std::list<boost::asio::ip::tcp::socket*> idle;
};

/// Answers a connection's requests until it ends.
boost::asio::awaitable<void> serve(boost::asio::ip::tcp::socket socket, Port& port, Shared& shared);

}  // namespace wadi::http
