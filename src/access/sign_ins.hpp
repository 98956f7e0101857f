#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "http/message.hpp"
#include "landing/shared_state.hpp"

namespace wadi::access {

/// The browsers that are signed in, in memory and in the state that nodes share. A cookie holds a secret of its own,
/// and never the token.
class SignIns {
 public:
  /// `over_tls` keeps browsers from sending the cookie in the clear.
  SignIns(bool over_tls, landing::SharedState* shared);

  /// Each returns the value of a Set-Cookie header.
  std::string begin(const std::string& token_id);
  std::string end(const http::Request& request);

  /// The id of the token that the request's cookie stands for.
  [[nodiscard]] std::optional<std::string> token_id(const http::Request& request) const;

 private:
  struct SignIn {
    std::string token_id;
    Millis ends_at = 0;
  };

  /// A null `sign_in` ends it.
  void save(const std::string& hash, const json::value& sign_in);
  void apply(const std::string& hash, const json::value& sign_in);
  void let_spread() const;
  [[nodiscard]] std::string cookie(std::string_view secret, Millis lifetime) const;

  bool over_tls_;
  landing::SharedState* shared_;
  mutable std::mutex mutex_;
  /// By the secret's hash, so that the time of a look-up says nothing of a secret.
  std::map<std::string, SignIn> sign_ins_;
  landing::Watch watch_;
};

}  // namespace wadi::access
