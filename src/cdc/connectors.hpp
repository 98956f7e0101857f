#pragma once

#include <atomic>

#include "cdc/connector.hpp"

namespace wadi::cdc {

struct Options {
  std::filesystem::path directory;
  KafkaSettings kafka;
  Millis flush_interval = 0;
  /// The tenant's database of a name.
  std::function<std::string(const std::string&)> database_of;
  /// Among several nodes, names the one that runs the connectors.
  std::function<std::string()> running_node;
};

/// The connectors of a directory's files. Safe to share between threads.
class Connectors {
 public:
  struct Entry {
    std::filesystem::path path;
    std::string text;
    /// Null if the file is wrong.
    std::shared_ptr<Connector> connector;
    std::string error;
    /// Its file has been deleted since this process read it.
    bool is_removed = false;
  };

  Connectors(Landing& landing, Options options) : landing_(landing), options_(std::move(options)) {}
  Connectors(const Connectors&) = delete;
  Connectors& operator=(const Connectors&) = delete;
  ~Connectors() { stop(); }

  /// Runs the connectors from now on, and follows the directory.
  void start();

  /// The mode of a file that names none.
  [[nodiscard]] bool is_direct_by_default() const { return options_.kafka.brokers.empty(); }
  /// Returns once none of them runs. They can be started again.
  void stop();

  [[nodiscard]] bool is_started() const { return is_started_; }

  /// Says which node to ask, if that is not this one; else it is empty.
  [[nodiscard]] std::string referral() const;

  /// By name. Unless they are running, this reads the directory.
  std::map<std::string, Entry> all();

  /// Reads the directory first. An unknown name is Fault::NotFound.
  Entry entry(const std::string& name);

  /// As `entry`; a wrong or deleted file is Fault::Conflict.
  std::shared_ptr<Connector> connector(const std::string& name);

  /// Sets the file aside, and stops its connector. It is listed as removed until it is forgotten.
  void remove(const std::string& name);
  void forget(const std::string& name);

 private:
  void read_directory();
  Entry open(const std::filesystem::path& path, const std::string& text);

  Landing& landing_;
  const Options options_;
  std::atomic<bool> is_started_ = false;
  /// Held while connectors are replaced, which can take long. Readers need only `mutex_`.
  std::mutex changing_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::jthread follower_;
};

}  // namespace wadi::cdc
