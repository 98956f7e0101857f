#pragma once

#include "app/settings.hpp"
#include "cdc/cdc.hpp"
#include "kafka/lease.hpp"
#include "kafka/log/topic_log.hpp"
#include "kafka/state_topic.hpp"

namespace wadi::app {

/// What this node shares with the others, under `ingestion.log: kafka`.
class Nodes {
 public:
  /// Throws if the brokers do not answer, or records still wait in the spool of the `directory`.
  Nodes(const Settings& settings, const std::filesystem::path& directory, const landing::LogOptions& options);

  /// Runs the connectors whenever this node has the lease, for as long as the result lives. `url` is where it serves.
  [[nodiscard]] std::unique_ptr<kafka::Lease> offer_to_run(cdc::Cdc& cdc, const std::string& url);

  /// The node that last took the lease.
  [[nodiscard]] std::string connectors_node() const;

  kafka::StateTopic state;
  kafka::TopicLog log;

 private:
  kafka::Subscription lease_subscription_;
};

}  // namespace wadi::app
