#pragma once

#include <mutex>

#include "backup/snapshot.hpp"
#include "http/router.hpp"

namespace wadi::backup {

/// The backups that are being taken. `wadi backup` begins one, fetches its pieces, and ends it; so the file is written
/// where the command runs, and neither side holds more than a piece.
class Backups {
 public:
  Backups(clickhouse::Engine& engine, Subject subject) : engine_(engine), subject_(std::move(subject)) {}

  void add_routes(http::Router& router);

  /// Ends those that their commands have abandoned, and drops what they or a crash left behind. Call it regularly.
  void tidy();

 private:
  struct Open {
    std::shared_ptr<const Snapshot> snapshot;
    Millis last_used = 0;
  };

  http::Response begin();
  http::Response piece(const http::Arguments& arguments);
  http::Response end(const http::Arguments& arguments);

  clickhouse::Engine& engine_;
  const Subject subject_;
  std::mutex mutex_;
  std::map<std::string, Open> open_;
  bool may_have_leftovers_ = true;
};

}  // namespace wadi::backup
