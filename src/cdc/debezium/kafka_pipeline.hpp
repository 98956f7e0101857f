#pragma once

#include "cdc/connector/pipeline.hpp"
#include "kafka/client.hpp"

namespace wadi::cdc {

struct KafkaSettings {
  std::string brokers;
  kafka::Properties properties;
  /// Without it, someone else registers the connectors.
  std::string connect_url;
};

/// Keeps a connector registered with Kafka Connect, and applies its topics. A file that contradicts the settings that
/// Wadi enforces is a Fault::Invalid.
std::unique_ptr<Pipeline> make_kafka_pipeline(const Assignment& assignment, const KafkaSettings& kafka);

}  // namespace wadi::cdc
