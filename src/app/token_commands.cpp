#include <CLI/App.hpp>
#include <iostream>

#include "app/session.hpp"
#include "app/subcommands.hpp"
#include "base/text.hpp"

namespace wadi::app {
namespace {

struct TokenOptions {
  std::string role;
  std::string name;
  std::string application;
  std::string id;
  bool as_json = false;
};

void create_token(const Target& target, const TokenOptions& options) {
  const json::object wanted{{"role", valid_utf8(options.role)},
                            {"name", valid_utf8(options.name)},
                            {"application", valid_utf8(options.application)}};
  std::cout << text_of(json::parse(Session(target).post("/tokens", wanted)).at("token")) << '\n';
}

void list_tokens(const Target& target, bool as_json) {
  const std::string text = Session(target).get("/tokens");
  if (as_json) {
    std::cout << text << '\n';
    return;
  }
  constexpr std::string_view row = "{:<14}{:<8}{:<26}{:<26}{:<19} {}\n";
  std::cout << fmt::format(row, "id", "role", "created", "revoked", "application", "name");
  const json::value tokens = json::parse(text);
  for (const auto& token : tokens.as_array()) {
    const auto cell = [&](std::string_view name) { return token.at(name).is_null() ? "-" : text_of(token.at(name)); };
    std::cout << fmt::format(row, cell("id"), cell("role"), cell("createdAt"), cell("revokedAt"), cell("application"),
                             cell("name"));
  }
}

void revoke_token(const Target& target, std::string_view id) {
  Session(target).api().call("DELETE", "/tokens/" + url_encode(id));
  std::cout << "The token " << id << " is revoked.\n";
}

}  // namespace

void add_token_commands(CLI::App& program, const FindTarget& target) {
  const auto options = std::make_shared<TokenOptions>();
  auto* token = program.add_subcommand("token", "Manage credentials; once a token exists, every request needs one");
  token->require_subcommand(1);

  auto* create = token->add_subcommand("create", "Print a new token; it is shown this once");
  create->callback([=] { create_token(target(), *options); });
  create->add_option("--role", options->role, "An agent sends data, a viewer reads, an admin does everything")
      ->type_name("agent|viewer|admin")
      ->required();
  create->add_option("--name", options->name, "Who or what holds it, for the list and the audit log");
  create->add_option("--application", options->application, "The only application that an agent may send for")
      ->check([](const std::string& name) { return name.empty() ? "must not be empty" : ""; });

  token->add_subcommand("list", "List the tokens, without their secrets")
      ->callback([=] { list_tokens(target(), options->as_json); })
      ->add_flag("--json", options->as_json, "As JSON");

  token->add_subcommand("revoke", "End a token at once, and sign out those who used it")
      ->callback([=] { revoke_token(target(), access::id_in(options->id)); })
      ->add_option("id", options->id, "Its id from `wadi token list`, or the token itself")
      ->required();
}

}  // namespace wadi::app
