#include "connection.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace wadi::load {
namespace {

[[noreturn]] void throw_system_error(const char* action) {
  throw std::system_error(errno, std::generic_category(), action);
}

}  // namespace

Connection::Connection(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

Connection::~Connection() { close(); }

Reply Connection::post(std::string_view body) {
  if (socket_ < 0) {
    open();
  }
  send(fmt::format("POST {} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nContent-Type: application/{}\r\n"
                   "X-Cameleer-Protocol-Version: 1\r\nContent-Length: {}\r\n\r\n",
                   endpoint_.target, endpoint_.port, endpoint_.takes_spans() ? "x-protobuf" : "json", body.size()),
       MSG_MORE);
  send(body, 0);
  return take_reply();
}

void Connection::open() {
  socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int enabled = 1;
  const timeval patience{.tv_sec = 300, .tv_usec = 0};
  const auto address = std::bit_cast<sockaddr>(sockaddr_in{.sin_family = AF_INET,
                                                           .sin_port = htons(endpoint_.port),
                                                           .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)},
                                                           .sin_zero = {}});
  if (socket_ < 0 || ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled) != 0 ||
      ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
      ::setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
      ::connect(socket_, &address, sizeof address) != 0) {
    throw_system_error("connect");
  }
}

void Connection::close() {
  if (socket_ >= 0) {
    ::close(std::exchange(socket_, -1));
  }
  received_.clear();
}

void Connection::send(std::string_view bytes, int flags) const {
  while (!bytes.empty()) {
    const auto sent = ::send(socket_, bytes.data(), bytes.size(), flags | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno != EINTR) {
      throw_system_error("send");
    }
  }
}

void Connection::receive_more() {
  std::array<char, 1024> buffer{};
  const auto length = ::recv(socket_, buffer.data(), buffer.size(), 0);
  if (length > 0) {
    received_.append(buffer.data(), static_cast<std::size_t>(length));
  } else if (length == 0) {
    throw std::runtime_error("the server closed the connection before its reply was complete");
  } else if (errno != EINTR) {
    throw_system_error("receive");
  }
}

std::string Connection::take(std::size_t length) {
  while (received_.size() < length) {
    receive_more();
  }
  std::string bytes = received_.substr(0, length);
  received_.erase(0, length);
  return bytes;
}

std::string Connection::take_line() {
  while (!received_.contains("\r\n")) {
    receive_more();
  }
  std::string line = take(received_.find("\r\n"));
  received_.erase(0, 2);
  return line;
}

Reply Connection::take_reply() {
  Reply reply;
  const std::string status_line = take_line();
  reply.status = std::stoi(status_line.substr(status_line.find(' ')));

  std::size_t length = 0;
  bool chunked = false;
  bool closes = false;
  for (std::string header = take_line(); !header.empty(); header = take_line()) {
    std::ranges::transform(header, header.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const std::string value = header.substr(header.find(':') + 1);
    if (header.starts_with("content-length:")) {
      length = std::stoul(value);
    } else if (header.starts_with("retry-after:")) {
      reply.retry_after = std::chrono::seconds{std::stoi(value)};
    } else if (header.starts_with("transfer-encoding:")) {
      chunked = value.contains("chunked");
    } else if (header.starts_with("connection:")) {
      closes = value.contains("close");
    }
  }

  reply.body = take(length);
  while (chunked) {
    const auto chunk = std::stoul(take_line(), nullptr, 16);
    reply.body += take(chunk);
    take_line();
    chunked = chunk > 0;
  }
  if (closes) {
    close();
  }
  return reply;
}

}  // namespace wadi::load
