#pragma once

#include "cdc/connector/pipeline.hpp"
#include "cdc/debezium/applier.hpp"
#include "kafka/client.hpp"

namespace wadi::cdc {

/// Asks the broker for a topic's first offset, and for the one after its last.
std::pair<std::int64_t, std::int64_t> offsets_of(kafka::Client& client, const std::string& topic);

/// Reads a connector's topics into its mirror. It joins no consumer group: the offsets are kept with the rows, so that
/// a restored or an empty copy reads what it lacks, and a restart waits for no rebalance.
class Topics {
 public:
  /// With more unread messages than this, the copy is behind, and no longer merely between two fetches.
  static constexpr std::int64_t backlog = 10'000;

  Topics(Mirror& mirror, Applier& applier, kafka::Client& client)
      : mirror_(mirror), applier_(applier), client_(client) {}

  /// Reads those of these topics that have one partition, and refuses the others.
  void follow(const std::map<std::string, int>& partitions_by_topic);

  /// Applies some messages, waiting for the first. False if there are no more at the moment.
  bool read(Millis patience);

  /// Whether the second half of a change of key is still to come. The row's values can be found only before a flush.
  [[nodiscard]] bool is_within_key_change() const { return open_key_changes_ > 0; }

  /// Messages that the brokers are known to have, and that have not been applied.
  [[nodiscard]] std::int64_t unread() const;

  /// librdkafka rests for up to a second once its queue has been full. Any request to that broker ends the rest.
  void wake_fetcher() const;

  /// Asks the broker. True for a topic that it has not listed.
  [[nodiscard]] bool has_read_all_of(const std::string& name) const;

 private:
  struct Topic {
    Bookmark& bookmark;
    /// The offset to read next. Transaction markers take offsets too, so it can be past the bookmark.
    std::int64_t next = 0;
    bool is_within_key_change = false;
    bool may_have_moved = true;
  };

  [[nodiscard]] std::int64_t unread_of(const std::string& name, const Topic& topic) const;
  void assign(const std::string& name, std::int64_t offset);
  void unassign(const std::string& name);
  void take(const rd_kafka_message_t& message);
  void apply(const rd_kafka_message_t& message, const std::string& name, Topic& topic);
  void recover_range(const std::string& name, Topic& topic);
  void start_over(const std::string& name, Topic& topic, std::string_view cause);
  void note_key_change(Topic& topic, bool is_within);

  Mirror& mirror_;
  Applier& applier_;
  kafka::Client& client_;
  std::map<std::string, Topic, std::less<>> topics_;
  std::size_t open_key_changes_ = 0;
};

}  // namespace wadi::cdc
