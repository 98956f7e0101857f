#pragma once

#include "base/samples.hpp"
#include "cdc/connectors.hpp"

namespace wadi::cdc {

/// How the connectors and their tables are doing, for people and for Prometheus.
class Report {
 public:
  Report(Landing& landing, Connectors& connectors) : landing_(landing), connectors_(connectors) {}

  /// The API's Connector[].
  json::array connectors(bool with_rows);

  void add_samples(Samples& samples);

 private:
  struct Count {
    Version high;
    Version floor;
    std::uint64_t loaded_rows = 0;
    std::optional<std::int64_t> rows;
    Millis is_fresh_until = 0;
  };

  void add_tables(const Target& target, bool with_rows, json::object& connector);
  json::value rows_of(const MirrorTable& table);

  Landing& landing_;
  Connectors& connectors_;
  std::mutex mutex_;
  std::map<std::string, Count> counts_;
};

}  // namespace wadi::cdc
