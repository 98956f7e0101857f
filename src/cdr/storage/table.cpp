#include "cdr/storage/table.hpp"

#include "base/hash.hpp"

namespace wadi::cdr {

std::uint64_t cdr_id_of(std::string_view raw_id) { return hash64(raw_id); }

void CallRows::add(const CallRecord& record, Millis received_at) {
  cdr_id_.add(cdr_id_of(record.raw_id));
  raw_id_.add(record.raw_id);
  msisdn_.add(record.msisdn);
  imsi_.add(record.imsi);
  imei_.add(record.imei);
  called_number_.add(record.called_number);
  direction_.add(record.direction);
  service_type_.add(record.service_type);
  radio_access_type_.add(record.radio_access_type);
  cell_id_.add(record.cell_id);
  session_start_time_.add(record.numbers.start);
  session_end_time_.add(record.numbers.end);
  duration_seconds_.add(record.numbers.duration_seconds);
  bytes_uplink_.add(record.numbers.bytes_uplink);
  bytes_downlink_.add(record.numbers.bytes_downlink);
  source_ip_.add(record.numbers.source_ip);
  source_ip_other_.add(record.source_ip_other);
  termination_cause_.add(record.termination_cause);
  processed_at_.add(received_at);
}

void CallRows::store(const landing::Landing& landing, const clickhouse::Table& table, Millis /*time*/) const {
  insert_into(landing.engine, {.table = table.sql_name(), .shard_key = table.shard_key});
}

Tables::Tables(const std::string& database, int ttl_days)
    : retention("cdr.ttl-days", ttl_days),
      records{.database = database,
              .name = "cdr_records",
              .columns = CallRows().definitions(),
              .engine = "ReplacingMergeTree(processed_at)",
              .order_by = "service_type, radio_access_type, cell_id, session_start_time, msisdn, cdr_id",
              .time_column = "session_start_time",
              .partitioning = clickhouse::Partitioning::Monthly,
              .retention = &retention,
              .expires_by_row = true,
              .indexes = {"by_caller msisdn TYPE bloom_filter(0.001) GRANULARITY 1",
                          "by_callee called_number TYPE bloom_filter(0.001) GRANULARITY 1"},
              .settings = {"index_granularity = 8192"},
              .shard_key = "cdr_id"} {}

clickhouse::Schema Tables::schema() const {
  return {.database = records.database,
          .tables = {&records},
          .migrations = {{.version = 1, .description = "Call records"}}};
}

}  // namespace wadi::cdr
