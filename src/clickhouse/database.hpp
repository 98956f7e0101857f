#pragma once

#include <atomic>
#include <mutex>

#include "clickhouse/schema.hpp"

namespace wadi::clickhouse {

/// An engine whose schema is prepared before its first statement, however late ClickHouse comes up.
class Database final : public Engine {
 public:
  Database(Engine& engine, Schema schema) : engine_(engine), schema_(std::move(schema)) {}

  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// For a command that only reads, and may have been run without the settings that chose the retention.
  void leave_retention_alone() { schema_.lengthens_retention = false; }

  /// Does its work once; throws for as long as that cannot be done.
  void prepare();

  std::string execute(Role role, const Query& query, std::string_view format) override;
  void insert(const Insert& insert) override;
  const Cluster* cluster() override;

  /// Asks whether ClickHouse answers. One thread calls it, regularly.
  void check();

  /// Why the last check failed or has not come back; empty if all is well. It never waits.
  [[nodiscard]] std::string problem() const;

 private:
  Engine& prepared_engine();
  [[nodiscard]] bool is_stalled() const;

  Engine& engine_;
  Schema schema_;
  std::mutex preparing_;
  std::atomic<bool> prepared_ = false;

  /// 0 between checks.
  std::atomic<Millis> checking_since_ = 0;
  mutable std::mutex problem_mutex_;
  std::string problem_ = "ClickHouse has not been reached yet";
};

}  // namespace wadi::clickhouse
