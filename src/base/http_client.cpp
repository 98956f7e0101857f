#include "base/http_client.hpp"

#include <curl/curl.h>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/error.hpp"

namespace wadi {
namespace {

constexpr long connect_timeout_ms = 5000;

std::size_t collect(const char* data, std::size_t size, std::size_t count, void* body) {
  static_cast<std::string*>(body)->append(data, size * count);
  return size * count;
}

}  // namespace

HttpClient::HttpClient(const HttpClientOptions& options) : handle_(curl_easy_init(), curl_easy_cleanup) {
  CURL* curl = handle_.get();
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_NOPROXY, "localhost,127.0.0.0/8,::1");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, connect_timeout_ms);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(options.timeout));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  if (!options.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, options.ca_file.c_str());
  if (!options.user.empty() || !options.password.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, options.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, options.password.c_str());
  }
}

HttpReply HttpClient::send(const std::string& method, const std::string& url, std::string_view body,
                           const std::vector<std::string>& headers) {
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> header_list(curl_slist_append(nullptr, "Expect:"),
                                                                       curl_slist_free_all);
  for (const auto& header : headers) curl_slist_append(header_list.get(), header.c_str());

  HttpReply reply;
  CURL* curl = handle_.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, header_list.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.empty() ? "" : body.begin());
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK) {
    throw Error(Fault::Unavailable, curl_easy_strerror(result));
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

std::string url_encode(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

}  // namespace wadi
