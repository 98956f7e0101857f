#include "http/api_client.hpp"

#include <future>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::http {

ApiClient::ApiClient(const ApiAddress& address, Millis timeout) {
  std::string url = address.url;
  if (url.ends_with('/')) url.pop_back();
  std::vector<std::string> headers{fmt::format("{}: 1", protocol_header), "Content-Type: application/json"};
  if (!address.token.empty()) headers.push_back(fmt::format("Authorization: Bearer {}", trim(address.token)));
  const auto client = std::make_shared<HttpClient>(HttpClientOptions{.timeout = timeout, .ca_file = address.ca_file});
  send_ = [url, headers, client](const std::string& method, const std::string& target, std::string_view body) {
    try {
      return client->send(method, url + target, body, headers);
    } catch (const Error& error) {
      fail(Fault::Unavailable, "the server at {} does not answer: {}; check that `wadi serve` runs there", url,
           error.what());
    }
  };
}

ApiClient::ApiClient(const Router& router) {
  send_ = [&router](const std::string& method, const std::string& target, std::string_view body) {
    Request request{.method = method, .target = target, .headers = {{lower_ascii(protocol_header), "1"}}};
    request.body.append(body);
    request.caller = Caller::owner();
    std::promise<Response> answered;
    auto route = router.resolve(request);
    if (route) dispatch(**route, request, [&](Response response) { answered.set_value(std::move(response)); });
    Response response = route ? answered.get_future().get() : std::move(route.error());
    if (route) router.gate().record(**route, request, response);
    return HttpReply{.status = response.status, .body = std::move(response.body)};
  };
}

std::string ApiClient::call(const std::string& method, std::string_view path, std::string_view body) {
  HttpReply reply = send_(method, fmt::format("{}{}", api_prefix, path), body);
  if (reply.status < 300) return std::move(reply.body);
  json::error_code ignored;
  const json::value failure = json::parse(reply.body, ignored);
  const json::value* message = failure.find_pointer("/error", ignored);
  throw Error(
      reply.status == 503 ? Fault::Unavailable : Fault::Invalid,
      message != nullptr && message->is_string() ? text_of(*message) : fmt::format("HTTP status {}", reply.status));
}

}  // namespace wadi::http
