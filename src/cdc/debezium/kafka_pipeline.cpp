#include "cdc/debezium/kafka_pipeline.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>

#include "base/periodic.hpp"
#include "cdc/connector/capture.hpp"
#include "cdc/debezium/connect.hpp"
#include "cdc/debezium/topics.hpp"

namespace wadi::cdc {
namespace {

constexpr Millis watch_interval = second_ms;
constexpr Millis shortest_poll = 5;
constexpr Millis longest_poll = 250;
constexpr Millis wake_interval = 100;
constexpr int listing_patience_ms = 3000;
constexpr Millis key_change_patience = 5 * second_ms;
constexpr Millis restart_interval = 30 * second_ms;
/// Long enough for a new topic to be found, and for a fetch to tell its end.
constexpr Millis settling_time = 5 * second_ms;

class KafkaPipeline final : public Pipeline {
 public:
  KafkaPipeline(const Assignment& assignment, const KafkaSettings& kafka)
      : assignment_(assignment),
        file_(assignment.file),
        config_(enforced_config(file_, kafka.brokers)),
        kafka_(kafka),
        prefix_(file_.get("topic.prefix")),
        own_topics_(file_.topics, "wadi.topics") {
    kafka_.properties["auto.offset.reset"] = "error";
    if (!kafka.connect_url.empty()) connect_ = std::make_unique<Connect>(kafka.connect_url, file_.name, config_);
  }

  void run(const std::stop_token& stop) override {
    Mirror mirror(assignment_.landing, file_.target);
    mirror.recover();
    awaits_snapshot_ = awaits_snapshot(mirror);
    snapshot_ended_at_ = 0;
    Applier applier(mirror, dialect(), prefix_);
    kafka::Client client(subscription());
    Topics topics(mirror, applier, client);
    const std::jthread registrar = run_periodically(watch_interval, [this] { watch_connect(); });
    const std::jthread lister([&](const std::stop_token& stop_listing) {
      for (bool goes_on = true; goes_on; goes_on = pause(stop_listing, watch_interval)) list_topics(client);
    });

    Millis reviewed_at = 0;
    Millis woken_at = 0;
    while (!stop.stop_requested()) {
      const Millis due_in = mirror.waiting_since() + assignment_.flush_interval - now();
      const bool has_more =
          topics.read(mirror.waiting_since() == 0 ? longest_poll : std::clamp(due_in, shortest_poll, longest_poll));
      const bool is_behind = has_more || topics.unread() > Topics::backlog;
      if (is_behind && !has_more && now() - woken_at >= wake_interval) {
        topics.wake_fetcher();
        woken_at = now();
      }
      const bool is_due = mirror.is_due(assignment_.flush_interval, is_behind);
      if (is_due && (!topics.is_within_key_change() || mirror.is_due(key_change_patience, is_behind))) {
        mirror.flush();
        reviewed_at = 0;
      }
      if (now() - reviewed_at >= longest_poll) {
        review(mirror, topics, client);
        reviewed_at = now();
      }
    }
    mirror.flush();
  }

  std::vector<TableName> resync(const std::optional<TableName>& /*table*/) override {
    if (!connect_)
      fail(Fault::Conflict, "a resync needs kafka.connect-url; or have Debezium take a new snapshot yourself");
    const std::string mode = file_.get("snapshot.mode", "initial");
    if (mode != "initial" && mode != "always" && mode != "when_needed") {
      fail(Fault::Conflict, "snapshot.mode is {}, so Debezium would not read the tables again; set it to initial",
           mode);
    }
    if (!file_.get("snapshot.include.collection.list").empty()) {
      fail(Fault::Conflict, "snapshot.include.collection.list would leave tables out of the snapshot; remove it");
    }
    std::vector<TableName> names;
    try {
      connect_->stop();
      names = await_snapshot();
    } catch (const Error&) {
      connect_->resume();
      throw;
    }
    connect_->resume();
    return names;
  }

  void withdraw() override {
    if (connect_) connect_->remove();
  }

 private:
  [[nodiscard]] kafka::Subscription subscription() const {
    return {.brokers = kafka_.brokers, .properties = kafka_.properties, .group = "wadi-cdc-" + file_.name};
  }

  /// Connect is stopped, so all that comes after the topics' present ends is the new snapshot, or later than it.
  std::vector<TableName> await_snapshot() {
    Mirror mirror(assignment_.landing, file_.target);
    kafka::Client client(subscription());
    list_topics(client);
    if (broker_error_ != RD_KAFKA_RESP_ERR_NO_ERROR) {
      fail(Fault::Unavailable, "cannot use Kafka at {}: {}", kafka_.brokers, rd_kafka_err2str(broker_error_));
    }
    const auto listed = std::exchange(listed_, std::nullopt).value_or(std::map<std::string, int>());
    std::vector<TableName> names;
    const Capture capture(file_);
    for (auto& [name, table] : mirror.tables()) {
      if (!capture.includes(name)) continue;
      const std::string& topic = table.progress().identity;
      table.edit().resync_offset = listed.contains(topic) ? offsets_of(client, topic).second : 0;
      names.push_back(name);
    }
    connect_->forget_offsets();
    mirror.flush();
    return names;
  }

  [[nodiscard]] Dialect dialect() const {
    Dialect dialect{.position_fields = file_.position_fields,
                    .overrides = file_.overrides,
                    .has_decimal_text = file_.get("decimal.handling.mode") == "string"};
    dialect.placeholder = file_.get("unavailable.value.placeholder", dialect.placeholder);
    return dialect;
  }

  static bool awaits_snapshot(Mirror& mirror) {
    return std::ranges::any_of(mirror.tables(), [](const auto& entry) {
      return entry.second.progress().resync_offset >= 0 || entry.second.progress().is_loading;
    });
  }

  [[nodiscard]] bool is_own(const std::string& topic) const {
    if (!own_topics_.empty()) return own_topics_.match(topic);
    const auto is_named_by = [&](const auto& setting) {
      return setting.first.ends_with(".topic") && setting.second == topic;
    };
    return topic.starts_with(prefix_ + ".") && topic != prefix_ + ".transaction" &&
           std::ranges::none_of(config_, is_named_by);
  }

  /// On a thread of its own: the answer queues behind a fetch that waits for messages.
  void list_topics(kafka::Client& client) {
    const rd_kafka_metadata_t* answer = nullptr;
    const auto error = rd_kafka_metadata(client.get(), /*all_topics=*/1, nullptr, &answer, listing_patience_ms);
    const std::scoped_lock lock(mutex_);
    broker_error_ = error;
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return;
    listed_.emplace();
    for (const auto& topic : std::span(answer->topics, answer->topic_cnt)) {
      if (topic.partition_cnt > 0 && is_own(topic.topic)) (*listed_)[topic.topic] = topic.partition_cnt;
    }
    rd_kafka_metadata_destroy(answer);
  }

  void watch_connect() {
    if (!connect_) return;
    Connect::Status status;
    try {
      if (!std::exchange(is_configured_, false)) connect_->configure();
      status = connect_->status();
      is_configured_ = !status.state.empty();
      if (status.state == "STOPPED" && awaits_snapshot_) connect_->resume();
      if (status.state == "STOPPED" || status.state == "PAUSED")
        status.error = "it is " + status.state + " in Kafka Connect";
      if (status.state == "FAILED" && now() - restarted_at_ > restart_interval) {
        restarted_at_ = now();
        connect_->restart_failed();
      }
      if (awaits_snapshot_ && snapshot_ended_at_ == 0 && connect_->has_finished_snapshot()) snapshot_ended_at_ = now();
    } catch (const std::exception& error) {
      status.error = error.what();
    }
    const std::string error = file_.redacted(status.error);
    assignment_.health.update([&](Health& health) {
      if (!error.empty() && error != health.upstream_error) spdlog::warn("{}: {}", file_.name, error);
      health.connect_state = status.state;
      health.upstream_error = error;
    });
  }

  void review(Mirror& mirror, Topics& topics, kafka::Client& client) {
    std::unique_lock lock(mutex_);
    const auto listed = std::exchange(listed_, std::nullopt);
    const auto broker_error = broker_error_;
    lock.unlock();
    if (listed) topics.follow(*listed);

    const std::int64_t unread = topics.unread();
    const bool is_idle = unread == 0 && mirror.waiting_since() == 0;
    if (is_idle && listed && snapshot_ended_at_ != 0 && now() - snapshot_ended_at_ > settling_time)
      end_snapshot(mirror, topics);
    if (is_idle) mirror.flush();
    if (is_idle || level_at_ == 0) level_at_ = now();
    awaits_snapshot_ = awaits_snapshot(mirror);
    if (!awaits_snapshot_) snapshot_ended_at_ = 0;

    const std::string cause = client.take_connection_error();
    if (listed) assignment_.health.note_reading();
    assignment_.health.update([&](Health& health) {
      health.waiting = unread + static_cast<std::int64_t>(mirror.unflushed());
      health.lag = is_idle ? 0 : now() - std::max(level_at_, mirror.newest_stored_change());
      if (broker_error == RD_KAFKA_RESP_ERR_NO_ERROR || (cause.empty() && !health.error.empty())) return;
      health.is_reading = false;
      health.error = fmt::format("cannot use Kafka at {}: {}", kafka_.brokers,
                                 cause.empty() ? rd_kafka_err2str(broker_error) : cause);
    });
  }

  /// A snapshot has no event for a table that is empty, and none that ends a table whose rows have been flattened.
  static void end_snapshot(Mirror& mirror, const Topics& topics) {
    for (auto& [name, table] : mirror.tables()) {
      const Progress& progress = table.progress();
      if ((progress.resync_offset < 0 && !progress.is_loading) || !topics.has_read_all_of(progress.identity)) continue;
      progress.resync_offset >= 0 ? table.load_nothing() : table.finish_load();
    }
  }

  const Assignment assignment_;
  const ConnectorFile& file_;
  const std::map<std::string, std::string> config_;
  KafkaSettings kafka_;
  const std::string prefix_;
  const Patterns own_topics_;
  Millis level_at_ = 0;

  std::unique_ptr<Connect> connect_;
  bool is_configured_ = false;
  Millis restarted_at_ = 0;
  std::atomic<bool> awaits_snapshot_ = false;
  std::atomic<Millis> snapshot_ended_at_ = 0;

  std::mutex mutex_;
  std::optional<std::map<std::string, int>> listed_;
  rd_kafka_resp_err_t broker_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
};

}  // namespace

std::unique_ptr<Pipeline> make_kafka_pipeline(const Assignment& assignment, const KafkaSettings& kafka) {
  return std::make_unique<KafkaPipeline>(assignment, kafka);
}

}  // namespace wadi::cdc
