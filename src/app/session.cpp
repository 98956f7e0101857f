#include "app/session.hpp"

namespace wadi::app {
namespace {

/// How long a directory's holder may take to serve, or to let go.
constexpr std::chrono::seconds holder_patience{30};

}  // namespace

Session::Session(const Target& target) {
  std::optional<http::ApiAddress> server;
  if (target.server_url) server = {.url = *target.server_url, .token = target.token, .ca_file = target.ca_file};
  const std::string& path = target.settings.data_directory;
  const auto deadline = std::chrono::steady_clock::now() + holder_patience;
  while (!server) {
    if (auto directory = DataDirectory::try_hold(path)) {
      api_ = std::make_unique<http::ApiClient>(service_.emplace(target.settings, std::move(directory)).router);
      return;
    }
    server = DataDirectory::owner_access(path);
    if (!server) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (std::chrono::steady_clock::now() > deadline) {
      fail(Fault::Unavailable, "another Wadi process is using {} and does not serve; try again later", path);
    }
  }
  api_ = std::make_unique<http::ApiClient>(*server, hour_ms);
}

}  // namespace wadi::app
