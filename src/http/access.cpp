#include "http/access.hpp"

#include <boost/url/authority_view.hpp>

#include "base/text.hpp"

namespace wadi::http {

bool is_loopback(std::string_view host) {
  const auto authority = boost::urls::parse_authority(host);
  if (!authority || authority->has_userinfo()) return false;
  switch (authority->host_type()) {
    case boost::urls::host_type::ipv4:
      return authority->host_ipv4_address().is_loopback();
    case boost::urls::host_type::ipv6:
      return authority->host_ipv6_address().is_loopback();
    default:
      return lower_ascii(authority->host()) == "localhost";
  }
}

std::optional<Response> refuse_foreign_host(const Request& request) {
  if (is_loopback(request.header("host"))) return std::nullopt;
  return error_response(403, "the Host header must name localhost or a loopback address");
}

std::optional<Response> refuse_foreign_site(const Request& request, std::string_view scheme) {
  const std::string_view origin = request.header("origin");
  const std::string_view site = request.header("sec-fetch-site");
  // The browser's own word holds even where a proxy has rewritten the Host.
  if (site == "same-origin" && scheme == "https") return std::nullopt;
  const bool follows_link = request.method == "GET" && request.header("sec-fetch-mode") == "navigate";
  const std::string own_origin = fmt::format("{}://{}", scheme, lower_ascii(request.header("host")));
  const bool foreign_origin = !origin.empty() && lower_ascii(origin) != own_origin;
  const bool foreign_site = (site == "cross-site" || site == "same-site") && !follows_link;
  if (foreign_origin || foreign_site) return error_response(403, "requests from other sites are refused");
  return std::nullopt;
}

}  // namespace wadi::http
