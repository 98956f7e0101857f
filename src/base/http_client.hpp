#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace wadi {

struct HttpClientOptions {
  Millis timeout = minute_ms;
  std::string user;
  std::string password;
  std::string ca_file;
};

struct HttpReply {
  long status = 0;
  std::string body;
};

/// One kept-alive connection, for one thread at a time.
class HttpClient {
 public:
  explicit HttpClient(const HttpClientOptions& options = {});

  /// Throws Fault::Unavailable when no whole reply arrives. `headers` are as "Name: value".
  HttpReply send(const std::string& method, const std::string& url, std::string_view body = {},
                 const std::vector<std::string>& headers = {});

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

/// Percent-encodes everything but letters, digits and -._~
std::string url_encode(std::string_view text);

}  // namespace wadi
