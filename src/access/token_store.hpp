#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "base/json.hpp"
#include "base/time.hpp"
#include "http/caller.hpp"
#include "landing/shared_state.hpp"

namespace wadi::access {

struct Token {
  http::Caller holder;
  /// The SHA-256 of its text, which is kept nowhere.
  std::string hash;
  Millis created_at = 0;
  std::optional<Millis> revoked_at;

  /// All but the hash.
  [[nodiscard]] json::object describe() const;
};

/// The id in a token's text, `wadi_ID_SECRET`. Any other text is given back as it is.
std::string_view id_in(std::string_view text);

/// Throws Fault::Invalid unless it is a role that a token can have.
http::Role role_named(std::string_view name);

/// The tokens, in a file of the data directory or in the state that nodes share. Look-ups come from memory, so they
/// need neither disk nor ClickHouse.
class TokenStore {
 public:
  static constexpr std::string_view file_name = "tokens";

  /// With a `shared` state, the file's tokens are added to it, so that joining other nodes never opens a server.
  TokenStore(const std::filesystem::path& directory, landing::SharedState* shared);

  /// Returns it and its text, once it is on disk.
  std::pair<Token, std::string> create(http::Caller holder);

  /// A revoked token stays listed, so revoking the last one does not open the server to all.
  void revoke(std::string_view id);

  [[nodiscard]] std::vector<Token> list() const;
  [[nodiscard]] bool empty() const;

  /// Unless it is unknown or revoked.
  [[nodiscard]] std::optional<Token> find(std::string_view id) const;

 private:
  void read_own_file();
  void save(const Token& token);

  std::filesystem::path path_;
  landing::SharedState* shared_;
  /// Held while the file changes. Look-ups never wait for it.
  std::mutex file_mutex_;
  mutable std::mutex tokens_mutex_;
  std::vector<Token> tokens_;
  std::optional<landing::Watch> watch_;
};

}  // namespace wadi::access
