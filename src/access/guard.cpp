#include "access/guard.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "http/server.hpp"

namespace wadi::access {
namespace {

using http::Caller;
using http::Role;

std::string_view bearer_token(const http::Request& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view header = request.header("authorization");
  return lower_ascii(header.substr(0, scheme.size())) == scheme ? trim(header.substr(scheme.size())) : "";
}

http::Response unauthorized(const http::Request& request) {
  http::Response response = http::error_response(
      401, bearer_token(request).empty()
               ? "a token is needed: send it as `Authorization: Bearer`, or give it to a command as WADI_TOKEN"
               : "the token is unknown or revoked");
  response.headers.emplace_back("WWW-Authenticate", "Bearer realm=\"Wadi\"");
  return response;
}

}  // namespace

Guard::Guard(const std::filesystem::path& directory, landing::SharedState* shared, Exposure exposure,
             const landing::Masker& masker, prometheus::Registry& metrics)
    : exposure_(std::move(exposure)),
      tokens_(directory, shared),
      sign_ins_(exposure_.is_encrypted(), shared),
      audit_(directory, masker),
      refusals_(prometheus::BuildCounter()
                    .Name("wadi_access_refusals_total")
                    .Help("Requests refused for their credentials or their origin")
                    .Register(metrics)) {}

void Guard::check_exposure() const {
  if (http::is_local(exposure_.address) && !exposure_.has_tls_proxy) return;
  std::vector<std::string_view> missing;
  if (std::ranges::all_of(tokens_.list(), [](const Token& token) { return token.revoked_at.has_value(); })) {
    missing.emplace_back("a token (`wadi token create --role admin`)");
  }
  if (!exposure_.is_encrypted()) {
    missing.emplace_back("TLS (server.tls-cert and server.tls-key, or server.tls-proxy=true behind a proxy)");
  }
  if (missing.empty()) return;
  fail(Fault::Invalid, "cannot listen on {}: serving beyond loopback needs {}", exposure_.address,
       fmt::join(missing, " and "));
}

void Guard::protect(http::Router& router) {
  router.set_gate(*this);
  add_access_routes(router, tokens_, sign_ins_);
}

std::optional<http::Response> Guard::admit(const http::Route* route, http::Request& request) {
  auto refusal = refuse(route, request);
  if (refusal) refusals_.Add({{"status", std::to_string(refusal->status)}}).Increment();
  return refusal;
}

std::optional<http::Response> Guard::refuse(const http::Route* route, http::Request& request) {
  if (auto refusal = refuse_foreign_site(request, exposure_.is_encrypted() ? "https" : "http")) return refusal;
  if (request.is_at_owners_port) {
    if (!matches_hash(bearer_token(request), sha256(owner_secret_))) return unauthorized(request);
    request.caller = Caller::owner();
    return std::nullopt;
  }
  if (tokens_.empty()) {
    request.caller = {.role = Role::Admin};
    return refuse_foreign_host(request);
  }
  const Caller& caller = request.caller = identify(request);
  if (route != nullptr && caller.acts_as(route->needed_role())) return std::nullopt;
  if (caller.role == Role::Anyone) return unauthorized(request);
  if (route == nullptr) return std::nullopt;

  http::Response refusal = http::error_response(403, fmt::format("this needs a token of the role {}, not {}",
                                                                 name_of(route->needed_role()), name_of(caller.role)));
  record(*route, request, refusal);
  return refusal;
}

Caller Guard::identify(const http::Request& request) const {
  std::optional<Token> token;
  if (const std::string_view text = bearer_token(request); !text.empty()) {
    token = tokens_.find(id_in(text));
    if (token && !matches_hash(text, token->hash)) token.reset();
  } else if (const auto id = sign_ins_.token_id(request)) {
    token = tokens_.find(*id);
  }
  return token ? token->holder : Caller{};
}

void Guard::record(const http::Route& route, const http::Request& request, const http::Response& response) {
  const bool is_administrative = route.needed_role() == Role::Admin && route.method != "GET";
  if (is_administrative || !request.audit_note.empty()) audit_.record(request, response.status);
}

}  // namespace wadi::access
