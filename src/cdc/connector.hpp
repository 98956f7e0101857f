#pragma once

#include <thread>

#include "cdc/connector/pipeline.hpp"
#include "cdc/debezium/kafka_pipeline.hpp"

namespace wadi::cdc {

/// A connector whose file is sound: its pipeline, which is run again after each failure, and a watch on its slot.
class Connector {
 public:
  /// What its mode does not allow in the file is a Fault::Invalid.
  Connector(ConnectorFile file, Landing& landing, const KafkaSettings& kafka, Millis flush_interval);

  [[nodiscard]] const ConnectorFile& file() const { return file_; }
  [[nodiscard]] Health health() const { return health_.get(); }

  void start();
  /// Stores what is waiting, and returns once nothing runs any more.
  void stop();

  std::vector<TableName> resync(const std::optional<TableName>& table);
  void withdraw();

 private:
  void run(const std::stop_token& stop);
  void watch_slot(const std::stop_token& stop);

  const ConnectorFile file_;
  SharedHealth health_;
  std::unique_ptr<Pipeline> pipeline_;
  /// Held while the threads are started or stopped, and while the pipeline is used without them.
  std::recursive_mutex control_;
  std::jthread runner_;
  std::jthread slot_watcher_;
};

}  // namespace wadi::cdc
