#pragma once

#include <spdlog/logger.h>

#include <filesystem>
#include <mutex>
#include <optional>

#include "http/message.hpp"
#include "landing/masking.hpp"

namespace wadi::access {

/// Says who did what, as a line of JSON in the server's log and in the data directory's audit.log. The file is for
/// commands too, which keep no log.
class Audit {
 public:
  Audit(const std::filesystem::path& directory, const landing::Masker& masker)
      : path_(directory / "audit.log"), masker_(masker) {}

  void record(const http::Request& request, unsigned status);

 private:
  [[nodiscard]] std::string excerpt(std::string_view text) const;

  std::filesystem::path path_;
  const landing::Masker& masker_;
  std::mutex mutex_;
  /// Opened at the first act, so that a full disk does not keep Wadi from starting.
  std::optional<spdlog::logger> file_;
};

}  // namespace wadi::access
