#pragma once

#include "cdc/report.hpp"
#include "http/router.hpp"

namespace wadi::cdc {

/// Change data capture as the server sees it.
class Cdc {
 public:
  struct Backlog {
    landing::Tally tally;
    std::uint64_t waiting = 0;
    Millis lag = 0;
  };

  Cdc(clickhouse::Engine& engine, landing::Intake& intake, const std::string& tenant, Landing::Hooks hooks,
      Options options);

  void add_routes(http::Router& router);
  void start() { connectors_.start(); }
  void stop() { connectors_.stop(); }

  /// From memory. Nothing if there is no connector, and nothing has been imported.
  std::optional<Backlog> backlog();
  void add_samples(Samples& samples) { report_.add_samples(samples); }

 private:
  const Options options_;
  Landing landing_;
  Connectors connectors_;
  Report report_;
};

}  // namespace wadi::cdc
