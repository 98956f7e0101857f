#include "cdc/debezium/topics.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace wadi::cdc {
namespace {

constexpr int messages_between_clock_readings = 256;
constexpr int broker_patience_ms = 5000;
constexpr int wake_patience_ms = 200;
constexpr std::string_view unreadable = "the topic cannot be read: ";

std::optional<std::string_view> bytes_at(const void* data, std::size_t size) {
  return data == nullptr ? std::nullopt : std::optional<std::string_view>({static_cast<const char*>(data), size});
}

std::optional<std::string_view> header_of(const rd_kafka_message_t& message, const char* name) {
  rd_kafka_headers_t* headers = nullptr;
  const void* value = nullptr;
  std::size_t size = 0;
  if (rd_kafka_message_headers(&message, &headers) == RD_KAFKA_RESP_ERR_NO_ERROR)
    rd_kafka_header_get_last(headers, name, &value, &size);
  return bytes_at(value, size);
}

void require(rd_kafka_error_t* raw) {
  const std::unique_ptr<rd_kafka_error_t, void (*)(rd_kafka_error_t*)> error(raw, rd_kafka_error_destroy);
  if (error) fail(Fault::Unavailable, "Kafka: {}", rd_kafka_error_string(raw));
}

}  // namespace

std::pair<std::int64_t, std::int64_t> offsets_of(kafka::Client& client, const std::string& topic) {
  std::int64_t first = 0;
  std::int64_t end = 0;
  if (const auto error =
          rd_kafka_query_watermark_offsets(client.get(), topic.c_str(), 0, &first, &end, broker_patience_ms)) {
    fail(Fault::Unavailable, "cannot read the Kafka topic {}: {}", topic, rd_kafka_err2str(error));
  }
  return {first, end};
}

bool Topics::has_read_all_of(const std::string& name) const {
  const auto topic = topics_.find(name);
  if (topic == topics_.end()) return mirror_.bookmark(name).error.empty();
  return topic->second.bookmark.error.empty() && topic->second.next >= offsets_of(client_, name).second;
}

void Topics::follow(const std::map<std::string, int>& partitions_by_topic) {
  for (const auto& [name, partitions] : partitions_by_topic) {
    Bookmark& bookmark = mirror_.bookmark(name);
    if (partitions != 1) {
      const std::string refusal = fmt::format(
          "the topic has {} partitions, and a table's changes keep their order only in one; delete it, create it with "
          "one partition, and run `wadi cdc resync`",
          partitions);
      if (std::exchange(bookmark.error, refusal) != refusal) spdlog::warn("{}: {}", name, refusal);
      for (MirrorTable* table : mirror_.tables_of(name)) table->halt(refusal);
      if (topics_.contains(name)) unassign(name);
      topics_.erase(name);
    } else if (topics_.try_emplace(name, bookmark, static_cast<std::int64_t>(bookmark.position)).second) {
      if (bookmark.error.contains(" partitions")) bookmark.error.clear();
      // The last message that was applied is read again, to see that this is still the same topic.
      assign(name, std::max<std::int64_t>(0, static_cast<std::int64_t>(bookmark.position) - 1));
    }
  }
}

void Topics::assign(const std::string& name, std::int64_t offset) {
  kafka::PartitionList partition;
  partition.add(name, 0, offset);
  require(rd_kafka_incremental_assign(client_.get(), partition.get()));
}

void Topics::unassign(const std::string& name) {
  note_key_change(topics_.at(name), false);
  kafka::PartitionList partition;
  partition.add(name, 0);
  require(rd_kafka_incremental_unassign(client_.get(), partition.get()));
}

bool Topics::read(Millis patience) {
  for (int count = 0; count < messages_between_clock_readings; ++count) {
    const std::unique_ptr<rd_kafka_message_t, void (*)(rd_kafka_message_t*)> message(
        rd_kafka_consumer_poll(client_.get(), count == 0 ? static_cast<int>(patience) : 0), rd_kafka_message_destroy);
    if (!message) return false;
    take(*message);
    if (mirror_.is_full()) break;
  }
  return true;
}

void Topics::take(const rd_kafka_message_t& message) {
  const auto found = topics_.find(message.rkt == nullptr ? "" : rd_kafka_topic_name(message.rkt));
  if (found == topics_.end()) return;
  auto& [name, topic] = *found;
  if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    topic.next = std::max(topic.next, message.offset);
    if (topic.bookmark.error.starts_with(unreadable)) topic.bookmark.error.clear();
  } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
    recover_range(name, topic);
  } else if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    // librdkafka tries again by itself, and the other topics go on.
    topic.bookmark.error = fmt::format("{}{}", unreadable, rd_kafka_message_errstr(&message));
  } else if (const fmt::format_int produced_at(rd_kafka_message_timestamp(&message, nullptr));
             std::cmp_greater_equal(message.offset, topic.bookmark.position)) {
    apply(message, name, topic);
    topic.bookmark.position = topic.next = message.offset + 1;
    topic.bookmark.identity = produced_at.c_str();
  } else if (std::cmp_equal(message.offset + 1, topic.bookmark.position) &&
             topic.bookmark.identity != produced_at.c_str()) {
    start_over(name, topic, "was created again");
  }
}

void Topics::apply(const rd_kafka_message_t& message, const std::string& name, Topic& topic) {
  Message given{.key = bytes_at(message.key, message.key_len),
                .value = bytes_at(message.payload, message.len),
                .topic = name,
                .number = static_cast<std::uint64_t>(message.offset),
                .header = [&message](const char* header) { return header_of(message, header); }};
  if (given.value && given.value->starts_with('\0')) {
    constexpr std::string_view refusal =
        "the topic holds Avro or Protobuf, which Wadi does not read; set key.converter and value.converter to "
        "org.apache.kafka.connect.json.JsonConverter, and run `wadi cdc resync`";
    const std::string reason = fmt::format("topic {}, offset {}: {}", name, message.offset, refusal);
    if (std::exchange(topic.bookmark.error, refusal) == refusal) {
      mirror_.drop();
    } else {
      mirror_.reject({.position = given.number, .code = "malformed", .reason = reason});
      for (MirrorTable* table : mirror_.tables_of(name)) table->doubt(reason);
    }
    topic.bookmark.is_after_gap = true;
    return;
  }
  if (given.value) topic.bookmark.error.clear();
  // Headers are costly to parse, and only what comes after a delete can need them.
  given.has_moved = topic.may_have_moved && given.value && header_of(message, "__debezium.oldkey");
  const std::string refusal = applier_.apply(given, topic.bookmark);
  if (topic.bookmark.is_after_gap && !refusal.empty()) topic.bookmark.error = refusal;
  if (!given.value) return;
  topic.may_have_moved = topic.bookmark.is_after_delete;
  note_key_change(topic, topic.may_have_moved && header_of(message, "__debezium.newkey"));
}

void Topics::note_key_change(Topic& topic, bool is_within) {
  open_key_changes_ += static_cast<std::size_t>(is_within);
  open_key_changes_ -= static_cast<std::size_t>(std::exchange(topic.is_within_key_change, is_within));
}

void Topics::recover_range(const std::string& name, Topic& topic) {
  const auto [first, end] = offsets_of(client_, name);
  if (topic.next < first || topic.next > end) {
    start_over(name, topic, topic.next > end ? "was created again" : "has lost events that were not yet read");
    return;
  }
  unassign(name);
  assign(name, topic.next);
}

void Topics::start_over(const std::string& name, Topic& topic, std::string_view cause) {
  for (MirrorTable* table : mirror_.tables_of(name)) table->doubt(fmt::format("the topic {} {}", name, cause));
  topic.bookmark = {.is_after_gap = true};
  topic.next = 0;
  unassign(name);
  assign(name, RD_KAFKA_OFFSET_BEGINNING);
}

std::int64_t Topics::unread_of(const std::string& name, const Topic& topic) const {
  std::int64_t first = 0;
  std::int64_t end = 0;
  rd_kafka_get_watermark_offsets(client_.get(), name.c_str(), 0, &first, &end);
  return std::max<std::int64_t>(0, end - std::max(first, topic.next));
}

std::int64_t Topics::unread() const {
  std::int64_t messages = 0;
  for (const auto& [name, topic] : topics_) messages += unread_of(name, topic);
  return messages;
}

void Topics::wake_fetcher() const {
  const auto behind =
      std::ranges::find_if(topics_, [&](const auto& entry) { return unread_of(entry.first, entry.second) > backlog; });
  std::int64_t ignored = 0;
  if (behind != topics_.end())
    rd_kafka_query_watermark_offsets(client_.get(), behind->first.c_str(), 0, &ignored, &ignored, wake_patience_ms);
}

}  // namespace wadi::cdc
