#include <algorithm>
#include <functional>

#include "access/guard.hpp"
#include "landing/json/field.hpp"

namespace wadi::access {
namespace {

using http::Role;

constexpr std::string_view api_types =
#include "access/api_types.yaml.inc"
    ;

http::Response session_of(const http::Request& request) {
  const http::Caller& caller = request.caller;
  return http::json_response(json::object{{"role", name_of(caller.role)},
                                          {"name", caller.name.empty() ? nullptr : json::value(caller.name)},
                                          {"open", caller.id.empty()}});
}

http::Response sign_in(SignIns& sign_ins, http::Request& request) {
  http::Response response = session_of(request);
  // A cookie cannot renew itself.
  if (request.caller.id.empty() || sign_ins.token_id(request) == request.caller.id) return response;
  response.headers.emplace_back("Set-Cookie", sign_ins.begin(request.caller.id));
  request.audit_note = "signed in";
  return response;
}

http::Response sign_out(SignIns& sign_ins, http::Request& request) {
  http::Response response = http::no_content();
  response.headers.emplace_back("Set-Cookie", sign_ins.end(request));
  request.audit_note = "signed out";
  return response;
}

std::string label(const http::Arguments& arguments, std::string_view name) {
  std::string text = arguments.text(name).value_or("");
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (text.size() > landing::Field::max_label_bytes || std::ranges::any_of(text, is_control)) {
    fail(Fault::Invalid, "{} must be one line of at most {} bytes", name, landing::Field::max_label_bytes);
  }
  return text;
}

http::Response create_token(TokenStore& tokens, http::Request& request) {
  // Otherwise any user of this machine could lock the others out, and keep a way in.
  if (request.caller.id.empty()) {
    fail(Fault::Forbidden, "the data directory's owner creates the first token: run `wadi token create` on it");
  }
  http::Arguments members;
  members.add_members(request.json_body());
  const http::Caller holder{.role = role_named(members.required("role")),
                            .name = label(members, "name"),
                            .application = label(members, "application")};
  if (!holder.application.empty() && holder.role != Role::Agent) {
    fail(Fault::Invalid, "only an agent's token can be limited to one application");
  }
  const auto [token, text] = tokens.create(holder);
  request.audit_note = "created " + token.holder.id;
  json::object body = token.describe();
  body["token"] = text;
  return http::json_response(body, 201);
}

json::value list_tokens(const TokenStore& tokens) {
  json::array list;
  std::ranges::transform(tokens.list(), std::back_inserter(list), &Token::describe);
  return list;
}

json::value list_endpoints(const http::Router& router) {
  json::array list;
  for (const http::Route& route : router.routes()) {
    list.push_back(
        json::object{{"method", route.method}, {"path", route.path}, {"role", name_of(route.needed_role())}});
  }
  return list;
}

}  // namespace

void add_access_routes(http::Router& router, TokenStore& tokens, SignIns& sign_ins) {
  router.add_types(api_types);
  router.add_api({.method = "GET",
                  .path = "/session",
                  .summary = "Access: Who is calling",
                  .response = "Session",
                  .lane = http::Lane::Immediate,
                  .handler = http::answer(session_of)});
  router.add_api({.method = "POST",
                  .path = "/session",
                  .summary = "Access: Sign in: set a cookie that stands for the request's token",
                  .response = "Session",
                  .lane = http::Lane::Ingest,
                  .role = Role::Viewer,
                  .handler = http::answer(std::bind_front(sign_in, std::ref(sign_ins)))});
  router.add_api({.method = "DELETE",
                  .path = "/session",
                  .summary = "Access: Sign out",
                  .status = 204,
                  .lane = http::Lane::Ingest,
                  .role = Role::Viewer,
                  .handler = http::answer(std::bind_front(sign_out, std::ref(sign_ins)))});
  // Slow queries must not delay a revocation, so these stay off their lane.
  router.add_api({.method = "GET",
                  .path = "/tokens",
                  .summary = "Access: The tokens, without their secrets",
                  .response = "Token[]",
                  .lane = http::Lane::Ingest,
                  .role = Role::Admin,
                  .handler = http::answer_json([&](const auto&) { return list_tokens(tokens); })});
  router.add_api({.method = "POST",
                  .path = "/tokens",
                  .summary = "Access: Create a token",
                  .body = "TokenRequest",
                  .response = "NewToken",
                  .status = 201,
                  .lane = http::Lane::Ingest,
                  .handler = http::answer(std::bind_front(create_token, std::ref(tokens)))});
  router.add_api({.method = "DELETE",
                  .path = "/tokens/{id}",
                  .summary = "Access: Revoke a token, and sign out those who used it",
                  .status = 204,
                  .lane = http::Lane::Ingest,
                  .handler = http::answer([&](const http::Request& request) {
                    tokens.revoke(request.arguments.required("id"));
                    return http::no_content();
                  })});
  router.add_api({.method = "GET",
                  .path = "/endpoints",
                  .summary = "Access: Every endpoint, with the role that it needs",
                  .response = "Endpoint[]",
                  .lane = http::Lane::Immediate,
                  .role = Role::Admin,
                  .handler = http::answer_json([&](const auto&) { return list_endpoints(router); })});
}

}  // namespace wadi::access
