#include "http/router.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::http {
namespace {

using Segments = std::vector<std::string>;

constexpr std::string_view rest_mark = "...}";

bool matches(const Segments& pattern, const Segments& path) {
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i].ends_with(rest_mark)) return true;
    if (i == path.size() || (!pattern[i].starts_with('{') && pattern[i] != path[i])) return false;
  }
  return pattern.size() == path.size();
}

void add_placeholders(const Segments& pattern, const Segments& path, Arguments& arguments) {
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (!pattern[i].starts_with('{')) continue;
    const std::string name = pattern[i].substr(1, pattern[i].find_first_of(".}") - 1);
    const auto taken = std::span(path).subspan(i, pattern[i].ends_with(rest_mark) ? path.size() - i : 1);
    arguments.add(name, fmt::format("{}", fmt::join(taken, "/")));
  }
}

void add_query(const boost::urls::url_view& url, Arguments& arguments) {
  const boost::urls::encoding_opts form_encoding(/*space_as_plus_=*/true);
  for (const auto& parameter : url.encoded_params()) {
    arguments.add(parameter.key.decode(form_encoding), parameter.value.decode(form_encoding));
  }
}

/// Browsers and curl leave these characters in a query as they are, though URLs do not allow them.
std::string with_strict_encoding(std::string_view target) {
  std::string strict;
  for (const char c : target) {
    if (!is_ascii(c) || std::string_view("\"<>[\\]^`{|}").contains(c)) {
      strict += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    } else {
      strict += c;
    }
  }
  return strict;
}

}  // namespace

Handler answer(std::function<Response(Request&)> make_response) {
  return [make = std::move(make_response)](Request& request, const Reply& reply) { reply(make(request)); };
}

Handler answer_json(std::function<json::value(const Arguments&)> make_body) {
  return answer([make = std::move(make_body)](Request& request) {
    if (request.method != "GET") request.arguments.add_members(request.json_body());
    return json_response(make(request.arguments));
  });
}

void Router::add(Route route) {
  patterns_.push_back(split(route.path, "/"));
  routes_.push_back(std::move(route));
}

void Router::add_api(Route route) {
  route.path.insert(0, api_prefix);
  add(std::move(route));
}

void Router::add_error_format(std::string_view path_prefix, ErrorFormat format) {
  error_formats_.emplace_back(path_prefix, std::move(format));
}

void Router::format_error(const Request& request, Response& response) const {
  for (const auto& [prefix, format] : error_formats_) {
    if (request.target.starts_with(prefix)) format(request, text_of(json::parse(response.body).at("error")), response);
  }
}

std::expected<const Route*, Response> Router::resolve(Request& request) const try {
  const std::string target = with_strict_encoding(request.target);
  const auto url = boost::urls::parse_origin_form(target);
  if (!url) fail(Fault::Invalid, "the URL is malformed; percent-encode % as %25");
  Segments path(url->segments().begin(), url->segments().end());
  if (!path.empty() && path.back().empty()) path.pop_back();

  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  const bool names_protocol = request.header(lower_ascii(protocol_header)) == "1";
  const bool is_api = target.starts_with("/api/");
  std::vector<std::string_view> allowed;
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    const Route& route = routes_[i];
    if (route.path.starts_with(api_prefix) != is_api || !matches(patterns_[i], path)) continue;
    allowed.push_back(route.method);
    if (route.method != method) continue;
    if (is_api && route.needs_protocol_header && !names_protocol) {
      fail(Fault::Invalid, "send the header {}: 1", protocol_header);
    }
    add_placeholders(patterns_[i], path, request.arguments);
    add_query(*url, request.arguments);
    return &route;
  }
  if (allowed.empty()) fail(Fault::NotFound, "there is no such endpoint; {}/swagger-ui lists them", api_prefix);
  const std::string methods = fmt::format("{}", fmt::join(allowed, ", "));
  Response refusal = error_response(405, "this endpoint takes " + methods);
  refusal.headers.emplace_back("Allow", methods);
  return std::unexpected(std::move(refusal));
} catch (const Error&) {
  return std::unexpected(error_response(std::current_exception()));
}

void dispatch(const Route& route, Request& request, const Reply& reply) {
  try {
    route.handler(request, reply);
  } catch (const std::exception&) {
    reply(error_response(std::current_exception()));
  }
}

}  // namespace wadi::http
