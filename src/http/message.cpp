#include "http/message.hpp"

#include <spdlog/spdlog.h>

#include "base/compression.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::http {
namespace {

constexpr std::size_t max_small_body_bytes = 4 << 20;

unsigned status_of(Fault fault) {
  switch (fault) {
    case Fault::Invalid:
      return 400;
    case Fault::Forbidden:
      return 403;
    case Fault::NotFound:
      return 404;
    case Fault::Conflict:
      return 409;
    case Fault::TooLarge:
      return 413;
    case Fault::Unsupported:
      return 415;
    case Fault::Unavailable:
      return 503;
    case Fault::Internal:
      break;
  }
  return 500;
}

}  // namespace

std::string_view Request::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

void Request::decompress() {
  const std::string encoding = lower_ascii(header("content-encoding"));
  if (encoding.empty() || encoding == "identity") return;
  Bytes content;
  if (encoding == "gzip" || encoding == "x-gzip") {
    inflate_gzip(body.view(), max_body_bytes, content);
  } else if (encoding == "zstd") {
    inflate_zstd(body.view(), max_body_bytes, content);
  } else {
    fail(Fault::Unsupported, "Content-Encoding '{}' is not supported; use gzip or zstd", encoding);
  }
  body = std::move(content);
  headers.erase("content-encoding");
}

json::object Request::json_body() {
  decompress();
  if (body.size() > max_small_body_bytes) {
    fail(Fault::TooLarge, "the body is larger than {} MiB", max_small_body_bytes >> 20);
  }
  if (trim(body.view()).empty()) return {};
  json::error_code error;
  json::value value = json::parse(body.view(), error);
  if (error) fail(Fault::Invalid, "the body is not JSON: {}", error.message());
  if (!value.is_object()) fail(Fault::Invalid, "the body must be a JSON object");
  return std::move(value.as_object());
}

Response json_response(const json::value& body, unsigned status) {
  return {.status = status, .content_type = "application/json", .body = readable_json(body)};
}

Response no_content() { return {.status = 204}; }

Response error_response(unsigned status, std::string_view message) {
  Response response = json_response(json::object{{"error", valid_utf8(message)}}, status);
  if (status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

Response error_response(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    const auto* known = dynamic_cast<const Error*>(&error);
    const unsigned status = status_of(known != nullptr ? known->fault() : Fault::Internal);
    if (status == 500) spdlog::error("a request failed: {}", error.what());
    return error_response(status, error.what());
  }
}

}  // namespace wadi::http
