#include "access/sign_ins.hpp"

#include "access/secret.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace wadi::access {
namespace {

constexpr std::string_view cookie_start = "wadi_session=";
constexpr Millis sign_in_lifetime = 12 * hour_ms;
constexpr std::size_t most_for_a_token = 100;

std::string hash_of_cookie(const http::Request& request) {
  for (const std::string& cookie : split(request.header("cookie"), ";")) {
    if (cookie.starts_with(cookie_start)) return sha256(cookie.substr(cookie_start.size()));
  }
  return "";
}

}  // namespace

std::string SignIns::begin(const std::string& token_id) {
  const std::string secret = random_hex();
  const Millis time = now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(sign_ins_, [&](const auto& entry) { return entry.second.ends_at <= time; });
  std::multimap<Millis, std::string> own;
  for (const auto& [hash, sign_in] : sign_ins_) {
    if (sign_in.token_id == token_id) own.emplace(sign_in.ends_at, hash);
  }
  if (own.size() >= most_for_a_token) sign_ins_.erase(own.begin()->second);
  sign_ins_[sha256(secret)] = {.token_id = token_id, .ends_at = time + sign_in_lifetime};
  return cookie(secret, sign_in_lifetime);
}

std::string SignIns::end(const http::Request& request) {
  const std::scoped_lock lock(mutex_);
  sign_ins_.erase(hash_of_cookie(request));
  return cookie("", 0);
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
