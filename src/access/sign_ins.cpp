#include "access/sign_ins.hpp"

#include <functional>
#include <ranges>

#include "access/secret.hpp"
#include "base/hash.hpp"
#include "base/periodic.hpp"
#include "base/text.hpp"

namespace wadi::access {
namespace {

constexpr std::string_view cookie_start = "wadi_session=";
constexpr Millis sign_in_lifetime = 12 * hour_ms;
constexpr std::size_t most_for_a_token = 100;
constexpr std::string_view sign_in_kind = "sign-in";

std::string hash_of_cookie(const http::Request& request) {
  for (const std::string& cookie : split(request.header("cookie"), ";")) {
    if (cookie.starts_with(cookie_start)) return sha256(cookie.substr(cookie_start.size()));
  }
  return "";
}

}  // namespace

SignIns::SignIns(bool over_tls, landing::SharedState* shared)
    : over_tls_(over_tls), shared_(shared), watch_(shared, sign_in_kind, std::bind_front(&SignIns::apply, this)) {}

std::string SignIns::begin(const std::string& token_id) {
  const std::string secret = random_hex();
  const Millis time = now();
  std::vector<std::string> ended;
  {
    const std::scoped_lock lock(mutex_);
    std::multimap<Millis, std::string, std::greater<>> own;
    for (const auto& [hash, sign_in] : sign_ins_) {
      if (sign_in.ends_at <= time) {
        ended.push_back(hash);
      } else if (sign_in.token_id == token_id) {
        own.emplace(sign_in.ends_at, hash);
      }
    }
    for (const auto& [ends_at, hash] : own | std::views::drop(most_for_a_token - 1)) ended.push_back(hash);
  }
  for (const std::string& hash : ended) save(hash, nullptr);
  save(sha256(secret), json::object{{"token", token_id}, {"endsAt", time + sign_in_lifetime}});
  let_spread();
  return cookie(secret, sign_in_lifetime);
}

std::string SignIns::end(const http::Request& request) {
  if (token_id(request)) {
    save(hash_of_cookie(request), nullptr);
    let_spread();
  }
  return cookie("", 0);
}

void SignIns::save(const std::string& hash, const json::value& sign_in) {
  shared_ != nullptr ? shared_->put(sign_in_kind, hash, sign_in) : apply(hash, sign_in);
}

void SignIns::apply(const std::string& hash, const json::value& sign_in) {
  const std::scoped_lock lock(mutex_);
  if (sign_in.is_null()) {
    sign_ins_.erase(hash);
  } else {
    sign_ins_[hash] = {.token_id = text_of(sign_in.at("token")), .ends_at = integer_of(sign_in.at("endsAt"))};
  }
}

void SignIns::let_spread() const {
  if (shared_ != nullptr) pause({}, landing::SharedState::spreading_time);
}

std::optional<std::string> SignIns::token_id(const http::Request& request) const {
  const std::scoped_lock lock(mutex_);
  const auto found = sign_ins_.find(hash_of_cookie(request));
  if (found == sign_ins_.end() || found->second.ends_at <= now()) return std::nullopt;
  return found->second.token_id;
}

std::string SignIns::cookie(std::string_view secret, Millis lifetime) const {
  return fmt::format("{}{}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_start, secret,
                     lifetime / second_ms, over_tls_ ? "; Secure" : "");
}

}  // namespace wadi::access
