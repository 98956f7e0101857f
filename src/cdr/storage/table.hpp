#pragma once

#include "cdr/storage/call_record.hpp"
#include "clickhouse/schema.hpp"
#include "landing/rows.hpp"

namespace wadi::cdr {

/// XXH3-64 of `raw_id`, which ClickHouse calls xxh3. Replays are recognised by it, so the rule can never change.
std::uint64_t cdr_id_of(std::string_view raw_id);

class CallRows : public clickhouse::Block {
 public:
  void add(const CallRecord& record, Millis received_at);

  /// It needs no test for an earlier attempt: the table's engine collapses a replay.
  void store(const landing::Landing& landing, const clickhouse::Table& table, Millis time) const;

 private:
  /// Merges rewrite every column several times, and LZ4 costs a fraction of what ZSTD does on these digits.
  struct Text : clickhouse::Column<clickhouse::Strings> {
    Text(Block* block, std::string name) : Column(block, std::move(name), "String", "LZ4") {}
  };
  struct Instant : clickhouse::NumberColumn<Millis> {
    Instant(Block* block, std::string name) : Column(block, std::move(name), "DateTime64(3, 'UTC')", "LZ4") {}
  };

  clickhouse::NumberColumn<std::uint64_t> cdr_id_{this, "cdr_id", "UInt64", "NONE"};
  Text raw_id_{this, "raw_id"};
  Text msisdn_{this, "msisdn"};
  Text imsi_{this, "imsi"};
  Text imei_{this, "imei"};
  Text called_number_{this, "called_number"};
  clickhouse::LabelColumn direction_{this, "direction"};
  clickhouse::LabelColumn service_type_{this, "service_type"};
  clickhouse::LabelColumn radio_access_type_{this, "radio_access_type"};
  Text cell_id_{this, "cell_id"};
  Instant session_start_time_{this, "session_start_time"};
  Instant session_end_time_{this, "session_end_time"};
  clickhouse::NumberColumn<std::uint32_t> duration_seconds_{this, "duration_seconds", "UInt32", "LZ4"};
  clickhouse::NumberColumn<std::uint64_t> bytes_uplink_{this, "bytes_uplink", "UInt64", "LZ4"};
  clickhouse::NumberColumn<std::uint64_t> bytes_downlink_{this, "bytes_downlink", "UInt64", "LZ4"};
  clickhouse::NumberColumn<std::uint32_t> source_ip_{this, "source_ip", "IPv4", "LZ4"};
  Text source_ip_other_{this, "source_ip_other"};
  clickhouse::LabelColumn termination_cause_{this, "termination_cause"};
  Instant processed_at_{this, "processed_at"};
};

/// The tenant's telecom database.
struct Tables {
  Tables(const std::string& database, int ttl_days);

  [[nodiscard]] clickhouse::Schema schema() const;

  clickhouse::Retention retention;
  const clickhouse::Table records;
};

}  // namespace wadi::cdr
