#pragma once

#include <array>
#include <boost/asio/ssl/context.hpp>
#include <filesystem>
#include <string>

namespace wadi::http {

/// The server's certificate and key, read again when their files change, so that a renewal needs no restart.
class Certificate {
 public:
  Certificate(std::string chain_file, std::string key_file);

  /// For a new connection. Files that have become unusable are logged once, and the last good pair stays.
  boost::asio::ssl::context& context();

 private:
  using ChangeTimes = std::array<std::filesystem::file_time_type, 2>;

  [[nodiscard]] ChangeTimes change_times() const;
  [[nodiscard]] boost::asio::ssl::context load() const;

  std::string chain_file_;
  std::string key_file_;
  ChangeTimes loaded_;
  boost::asio::ssl::context context_;
};

}  // namespace wadi::http
