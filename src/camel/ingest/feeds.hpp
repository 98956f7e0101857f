#pragma once

#include "camel/catalog/dismissals.hpp"
#include "camel/storage/events.hpp"
#include "camel/storage/tables.hpp"
#include "landing/feed.hpp"
#include "landing/repeats.hpp"

namespace wadi::camel {

using landing::Landing;
using Records = std::span<const landing::Record>;

/// A feed of applications' data. A record of an application dismissed since counts as rejected, and is not kept.
class OwnedFeed : public landing::Feed {
 public:
  OwnedFeed(landing::FeedId id, std::string name, const Tables& tables, const Dismissals& dismissals)
      : Feed(id, std::move(name)), tables(tables), dismissals(dismissals) {}

  [[nodiscard]] bool keeps(const landing::Reject& reject, Millis received_at) const override {
    return dismissals.generation({reject.environment, reject.application}, received_at).has_value();
  }

  const Tables& tables;
  const Dismissals& dismissals;
};

class ExecutionFeed : public OwnedFeed {
 public:
  using OwnedFeed::OwnedFeed;
  landing::Tally land(const Landing& landing, Records records) override;
  [[nodiscard]] std::uint64_t key_of(std::string_view record) const override;
};

/// Its record is an otlp::Span. It joins them into executions.
class SpanFeed : public OwnedFeed {
 public:
  using OwnedFeed::OwnedFeed;
  landing::Tally land(const Landing& shared, Records records) override;
  [[nodiscard]] std::uint64_t key_of(std::string_view record) const override;
};

/// A diagram as it lies in the spool.
struct Diagram {
  Sender sender;
  std::string_view route_id;
  /// Canonical JSON.
  std::string_view definition;

  void encode(Bytes& bytes) const;
};

class DiagramFeed : public OwnedFeed {
 public:
  using OwnedFeed::OwnedFeed;
  landing::Tally land(const Landing& landing, Records records) override;

  /// An instance's diagrams keep their order.
  [[nodiscard]] std::uint64_t key_of(std::string_view record) const override {
    ByteReader in(record);
    return hash64(Sender::decode(in).instance);
  }
};

/// Its record is a Sender, and then the ids of the routes that the sender had when the record was received.
class SightingFeed : public OwnedFeed {
 public:
  using OwnedFeed::OwnedFeed;
  landing::Tally land(const Landing& landing, Records records) override;
};

template <typename Rows, clickhouse::Table Tables::* Table>
class EventFeed : public OwnedFeed {
 public:
  using OwnedFeed::OwnedFeed;

  /// An instance's events keep their order.
  [[nodiscard]] std::uint64_t key_of(std::string_view record) const override {
    ByteReader in(record);
    const Sender sender = EventHead::decode(in).sender;
    return hash64(sender.instance, hash64(sender.application));
  }

  landing::Tally land(const Landing& landing, Records records) override {
    std::vector<landing::KeyedRecord> keyed;
    std::vector<Millis> generations(records.size());
    for (std::uint32_t index = 0; index < records.size(); ++index) {
      ByteReader in(records[index].bytes);
      const auto head = EventHead::decode(in);
      const auto generation = dismissals.generation(head.sender, records[index].received_at);
      if (!generation) continue;
      generations[index] = *generation;
      keyed.push_back({.key = {.time = head.time, .identity = head.hash + *generation}, .index = index});
    }
    landing::Tally tally{.rejected = records.size() - keyed.size()};
    tally.duplicate = landing::drop_repeats(landing, tables.*Table, keyed);
    tally.stored = keyed.size();

    landing::Partitioned<Rows> partitions(landing, tables.*Table);
    for (const auto& [key, index] : keyed) {
      ByteReader in(records[index].bytes);
      Rows& rows = partitions.at(key.time);
      rows.begin_row({landing, records[index].received_at, generations[index], key.identity}, EventHead::decode(in),
                     index);
      rows.add(in);
    }
    partitions.store();
    return tally;
  }
};

/// The numbers are in the spool, and never change. Diagrams land first, so that an execution finds its own.
struct Feeds {
  Feeds(const Tables& tables, const Dismissals& dismissals)
      : executions(1, "executions", tables, dismissals),
        diagrams(2, "diagrams", tables, dismissals),
        metrics(3, "metrics", tables, dismissals),
        logs(4, "logs", tables, dismissals),
        agent_events(5, "agent-events", tables, dismissals),
        sightings(6, "routes", tables, dismissals),
        spans(7, "spans", tables, dismissals) {}

  std::vector<landing::Feed*> all() {
    return {&diagrams, &executions, &spans, &metrics, &logs, &agent_events, &sightings};
  }

  ExecutionFeed executions;
  DiagramFeed diagrams;
  EventFeed<MetricRows, &Tables::agent_metrics> metrics;
  EventFeed<LogRows, &Tables::logs> logs;
  EventFeed<AgentEventRows, &Tables::agent_events> agent_events;
  SightingFeed sightings;
  SpanFeed spans;
};

}  // namespace wadi::camel
