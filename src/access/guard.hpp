#pragma once

#include <prometheus/counter.h>
#include <prometheus/registry.h>

#include "access/audit.hpp"
#include "access/secret.hpp"
#include "access/sign_ins.hpp"
#include "access/token_store.hpp"
#include "http/router.hpp"

namespace wadi::access {

/// How the server can be reached.
struct Exposure {
  std::string address;
  bool has_certificate = false;
  bool has_tls_proxy = false;

  [[nodiscard]] bool is_encrypted() const { return has_certificate || has_tls_proxy; }
};

/// Admits every request from this machine until there is a token, and from then on each by its caller's role.
class Guard final : public http::Gate {
 public:
  Guard(const std::filesystem::path& directory, landing::SharedState* shared, Exposure exposure,
        const landing::Masker& masker, prometheus::Registry& metrics);

  /// Throws, with the remedy, unless it is safe to serve.
  void check_exposure() const;

  /// Makes this the router's gate, and adds the routes for tokens and signing in.
  void protect(http::Router& router);

  /// Stands for the data directory's owner, for as long as this process lives.
  [[nodiscard]] const std::string& owner_secret() const { return owner_secret_; }

  std::optional<http::Response> admit(const http::Route* route, http::Request& request) override;
  void record(const http::Route& route, const http::Request& request, const http::Response& response) override;

 private:
  [[nodiscard]] http::Caller identify(const http::Request& request) const;
  [[nodiscard]] std::optional<http::Response> refuse(const http::Route* route, http::Request& request);

  Exposure exposure_;
  std::string owner_secret_ = random_hex();
  TokenStore tokens_;
  SignIns sign_ins_;
  Audit audit_;
  prometheus::Family<prometheus::Counter>& refusals_;
};

void add_access_routes(http::Router& router, TokenStore& tokens, SignIns& sign_ins);

}  // namespace wadi::access
