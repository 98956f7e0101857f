#pragma once

#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/json.hpp"
#include "http/arguments.hpp"
#include "http/caller.hpp"

namespace wadi::http {

/// Counted after decompression.
inline constexpr std::size_t max_body_bytes = 64 << 20;

struct Request {
  std::string method;
  /// The path and query, as sent.
  std::string target;
  /// By name in lower case.
  std::map<std::string, std::string, std::less<>> headers;
  Bytes body;

  /// The `{placeholders}` of the route's path, and the query's parameters. The router fills them.
  Arguments arguments;

  /// The address that it comes from; empty for a command in this process.
  std::string peer;
  bool is_at_owners_port = false;
  Caller caller;
  /// A route sets this to have the request in the audit log, or to add to its line.
  std::string audit_note;

  [[nodiscard]] std::string_view header(std::string_view name) const;

  /// Replaces a gzip or zstd body with its content.
  void decompress();

  /// The members of a small body that is one JSON object; an empty body has none.
  [[nodiscard]] json::object json_body();
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;

  /// For a reply that streams: gives the pieces that follow `body`, then nothing. Runs on the route's lane.
  std::function<std::optional<std::string>()> next_piece;
};

/// Sends the response. Call it once, from any thread.
using Reply = std::function<void(Response)>;

Response json_response(const json::value& body, unsigned status = 200);
Response no_content();
Response error_response(unsigned status, std::string_view message);
Response error_response(const std::exception_ptr& failure);

}  // namespace wadi::http
