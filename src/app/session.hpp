#pragma once

#include "app/commands.hpp"
#include "app/service.hpp"
#include "http/api_client.hpp"

namespace wadi::app {

/// The API of a target, wherever that runs.
class Session {
 public:
  explicit Session(const Target& target);

  [[nodiscard]] http::ApiClient& api() { return *api_; }

  void leave_retention_alone() {
    if (!service_) return;
    service_->database.leave_retention_alone();
    service_->cdr.database().leave_retention_alone();
  }

  /// Throws if this works on a data directory whose server had its tables elsewhere.
  void require_served_tables() const {
    if (service_) service_->directory->require_tables(service_->place_of_tables());
  }

  std::string get(std::string_view path) { return api_->call("GET", path); }
  std::string post(std::string_view path, const json::object& body) {
    return api_->call("POST", path, json::serialize(body));
  }

 private:
  std::optional<Service> service_;
  std::unique_ptr<http::ApiClient> api_;
};

}  // namespace wadi::app
