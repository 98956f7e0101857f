#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>

#include "camel/storage/owned_rows.hpp"

// Metrics, log lines and agent events: things that happen at an instant, and have no id of their own. Each has its
// encoding for the spool, and the rows that read it.
namespace wadi::camel {

struct EventHead {
  /// Of the event's content.
  std::uint64_t hash = 0;
  Millis time = 0;
  Sender sender;

  static EventHead decode(ByteReader& in) { return {in.get<std::uint64_t>(), in.get<Millis>(), Sender::decode(in)}; }
};

/// Encodes the events of one request. Identical ones in it are told apart by their order, so that each is kept and
/// yet the request can be sent again.
class EventWriter {
 public:
  void write(Bytes& output, Millis time, const Sender& sender, const auto& event) {
    const std::size_t start = output.size();
    output.put(std::uint64_t{0});
    output.put(time);
    sender.encode(output);
    event.encode(output);
    seal(output, start);
  }

 private:
  void seal(Bytes& output, std::size_t start);

  absl::flat_hash_map<std::uint64_t, std::uint64_t> occurrences_;
};

class EventRows : public SentRows {
 public:
  /// `sequence` is the event's place in its batch, which orders those of one millisecond.
  void begin_row(const Arrival& arrival, const EventHead& head, std::uint32_t sequence);

 protected:
  explicit EventRows(std::string time_column) : time_(this, std::move(time_column)) {}

 private:
  clickhouse::InstantColumn time_;
  clickhouse::NumberColumn<std::uint32_t> sequence_{this, "sequence", "UInt32", "Delta(4), ZSTD(1)"};
};

struct Metric {
  std::string_view name;
  /// NaN for no value.
  double value = 0;
  /// Names and values, as MaskingWriter::put_pair writes them.
  std::string_view tags;

  void encode(Bytes& bytes) const;
};

class MetricRows : public EventRows {
 public:
  MetricRows() : EventRows("collected_at") {}
  void add(ByteReader& in);

 private:
  clickhouse::LabelColumn metric_name_{this, "metric_name"};
  clickhouse::Column<clickhouse::Nullables<double>> metric_value_{this, "metric_value", "Nullable(Float64)", "ZSTD(1)"};
  clickhouse::TextMapColumn tags_{this, "tags"};
};

struct LogLine {
  std::string_view level;
  std::string_view logger_name;
  std::string_view thread_name;
  std::string_view message;
  std::string_view stack_trace;
  std::string_view exchange_id;
  std::string_view trace_id;
  /// Names and values, as MaskingWriter::put_pair writes them.
  std::string_view mdc;

  void encode(Bytes& bytes) const;
};

class LogRows : public EventRows {
 public:
  LogRows() : EventRows("timestamp") {}
  void add(ByteReader& in);

 private:
  clickhouse::LabelColumn level_{this, "level"};
  clickhouse::LabelColumn logger_name_{this, "logger_name"};
  clickhouse::TextColumn thread_name_{this, "thread_name"};
  clickhouse::TextColumn message_{this, "message"};
  clickhouse::TextColumn stack_trace_{this, "stack_trace"};
  clickhouse::TextColumn exchange_id_{this, "exchange_id"};
  clickhouse::TextColumn trace_id_{this, "trace_id"};
  clickhouse::TextMapColumn mdc_{this, "mdc"};
};

struct AgentEvent {
  std::string_view type;
  /// The agent's, after the event.
  std::string_view status;
  std::string_view version;
  std::string_view detail;

  void encode(Bytes& bytes) const;
};

class AgentEventRows : public EventRows {
 public:
  AgentEventRows() : EventRows("timestamp") {}
  void add(ByteReader& in);

 private:
  clickhouse::LabelColumn event_type_{this, "event_type"};
  clickhouse::LabelColumn status_{this, "status"};
  clickhouse::LabelColumn version_{this, "version"};
  clickhouse::TextColumn detail_{this, "detail"};
};

}  // namespace wadi::camel
