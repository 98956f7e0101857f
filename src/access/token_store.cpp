#include "access/token_store.hpp"

#include <algorithm>

#include "access/secret.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/periodic.hpp"

namespace wadi::access {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::string_view text_prefix = "wadi_";
constexpr std::size_t id_bytes = 6;
constexpr std::string_view token_kind = "token";

json::value or_null(const std::string& text) { return text.empty() ? nullptr : json::value(text); }

Token read_token(const json::value& stored) {
  const auto text = [&](std::string_view name) { return stored.at(name).is_null() ? "" : text_of(stored.at(name)); };
  const auto instant = [&](std::string_view name) {
    if (const auto time = parse_instant(text(name))) return *time;
    fail(Fault::Invalid, "{} is not an instant", name);
  };
  Token token{.holder = {role_named(text("role")), text("id"), text("name"), text("application")},
              .hash = text("sha256"),
              .created_at = instant("createdAt")};
  if (!stored.at("revokedAt").is_null()) token.revoked_at = instant("revokedAt");
  return token;
}

auto with_id(auto& tokens, std::string_view id) {
  return std::ranges::find_if(tokens, [&](const Token& token) { return token.holder.id == id; });
}

json::object stored_form(const Token& token) {
  json::object stored = token.describe();
  stored["sha256"] = token.hash;
  return stored;
}

void write_file(const std::filesystem::path& path, const std::vector<Token>& tokens) {
  json::array stored;
  std::ranges::transform(tokens, std::back_inserter(stored), stored_form);
  replace_file(path, json::serialize(json::object{{"version", format_version}, {"tokens", stored}}) + "\n");
}

void add_or_replace(std::vector<Token>& tokens, const Token& token) {
  if (const auto known = with_id(tokens, token.holder.id); known != tokens.end()) {
    *known = token;
  } else {
    tokens.insert(std::ranges::upper_bound(tokens, token.created_at, {}, &Token::created_at), token);
  }
}

}  // namespace

json::object Token::describe() const {
  return {{"id", holder.id},
          {"role", name_of(holder.role)},
          {"name", or_null(holder.name)},
          {"application", or_null(holder.application)},
          {"createdAt", format_instant(created_at)},
          {"revokedAt", or_null(revoked_at ? format_instant(*revoked_at) : "")}};
}

std::string_view id_in(std::string_view text) {
  return text.starts_with(text_prefix) ? text.substr(text_prefix.size(), 2 * id_bytes) : text;
}

http::Role role_named(std::string_view name) {
  for (const auto role : {http::Role::Agent, http::Role::Viewer, http::Role::Admin}) {
    if (name == name_of(role)) return role;
  }
  fail(Fault::Invalid, "role must be agent, viewer or admin, not '{}'", name);
}

TokenStore::TokenStore(const std::filesystem::path& directory, landing::SharedState* shared)
    : path_(directory / file_name), shared_(shared) {
  read_own_file();
  if (shared_ == nullptr) return;
  const auto known = shared_->all(token_kind);
  for (const Token& token : std::exchange(tokens_, {})) {
    if (!known.contains(token.holder.id)) save(token);
  }
  watch_.emplace(shared_, token_kind, [this](const std::string&, const json::value& stored) {
    const Token token = read_token(stored);
    const std::scoped_lock lock(tokens_mutex_);
    add_or_replace(tokens_, token);
    // Else it would work again on a node that goes back to its own file.
    if (token.revoked_at && exists(path_)) write_file(path_, tokens_);
  });
}

void TokenStore::read_own_file() {
  if (!exists(path_)) return;
  const std::string content = read_file(path_);
  std::int64_t version = 0;
  try {
    const json::value stored = json::parse(content);
    version = integer_of(stored.at("version"));
    if (version == format_version) {
      std::ranges::transform(stored.at("tokens").as_array(), back_inserter(tokens_), read_token);
    }
  } catch (const std::exception&) {
    fail(Fault::Conflict, "{} is damaged; restore it, or delete it and create new tokens", path_.string());
  }
  if (version != format_version) {
    fail(Fault::Conflict, "{} has format version {}; run a newer Wadi", path_.string(), version);
  }
}

std::pair<Token, std::string> TokenStore::create(http::Caller holder) {
  const std::scoped_lock lock(file_mutex_);
  holder.id = random_hex(id_bytes);
  const std::string text = fmt::format("{}{}_{}", text_prefix, holder.id, random_hex());
  const Token token{.holder = std::move(holder), .hash = sha256(text), .created_at = now()};
  save(token);
  return {token, text};
}

void TokenStore::revoke(std::string_view id) {
  const std::scoped_lock lock(file_mutex_);
  std::vector<Token> tokens = list();
  const auto token = with_id(tokens, id);
  if (token == tokens.end()) fail(Fault::NotFound, "there is no such token; `wadi token list` gives their ids");
  if (token->revoked_at) return;
  token->revoked_at = now();
  save(*token);
}

std::vector<Token> TokenStore::list() const {
  const std::scoped_lock lock(tokens_mutex_);
  return tokens_;
}

bool TokenStore::empty() const {
  const std::scoped_lock lock(tokens_mutex_);
  return tokens_.empty();
}

std::optional<Token> TokenStore::find(std::string_view id) const {
  const std::scoped_lock lock(tokens_mutex_);
  const auto token = with_id(tokens_, id);
  return token == tokens_.end() || token->revoked_at ? std::nullopt : std::optional(*token);
}

void TokenStore::save(const Token& token) {
  if (shared_ != nullptr) {
    shared_->put(token_kind, token.holder.id, stored_form(token));
    pause({}, landing::SharedState::spreading_time);
    return;
  }
  std::vector<Token> tokens = list();
  add_or_replace(tokens, token);
  write_file(path_, tokens);
  const std::scoped_lock lock(tokens_mutex_);
  tokens_ = std::move(tokens);
}

}  // namespace wadi::access
