#pragma once

#include "base/http_client.hpp"
#include "cdc/connector/connector_file.hpp"

namespace wadi::cdc {

/// A file's configuration with the settings that the copy's correctness rests on. One that contradicts them is a
/// Fault::Invalid that says why.
std::map<std::string, std::string> enforced_config(const ConnectorFile& file, const std::string& kafka_brokers);

/// One connector in Kafka Connect, through its REST API. Failures are Fault::Unavailable, with Connect's message.
class Connect {
 public:
  struct Status {
    /// The connector's state, or that of a task that is not running.
    std::string state;
    std::string error;
  };

  Connect(std::string url, const std::string& name, std::map<std::string, std::string> config);

  /// Registers the connector, unless Connect already has this configuration.
  void configure();
  Status status();
  void restart_failed();
  void resume();
  void remove();

  /// Returns once its tasks have ended.
  void stop();
  /// It must be stopped. It then begins with a snapshot.
  void forget_offsets();

  /// Whether Kafka has all of its snapshot.
  bool has_finished_snapshot();

 private:
  /// What Connect's validation finds wrong with the configuration; empty if nothing.
  std::string objections();
  /// Null for 404.
  json::value call(const std::string& method, std::string_view path, const json::value& body = nullptr);

  std::string url_;
  std::string path_;
  std::string shown_url_;
  json::object config_;
  HttpClient client_;
};

}  // namespace wadi::cdc
