#pragma once

#include <map>
#include <memory>
#include <string>

#include "clickhouse/table.hpp"
#include "landing/source.hpp"

namespace wadi::landing {

/// One attempt at storing a batch.
struct Landing {
  clickhouse::Engine& engine;
  std::string_view tenant;
  const Batch& batch;

  /// Holds for the Rows that earlier attempts at this batch stored.
  [[nodiscard]] std::string in_this_batch() const;
};

/// A block whose rows name their batch, so that a table can be asked whether it has them.
class BatchBlock : public clickhouse::Block {
 public:
  /// Stores these rows, all of one partition, unless an earlier attempt did. `time` is that of one of them.
  void store(const Landing& landing, const clickhouse::Table& table, Millis time) const;

 private:
  [[nodiscard]] virtual std::string has_batch(const Landing& landing) const = 0;
};

/// Rows that stay as they were written.
class Rows : public BatchBlock {
 public:
  static constexpr std::string_view batch_index = "by_batch batch TYPE minmax GRANULARITY 1";

  /// Fills the columns that every row has.
  void begin_row(const Landing& landing, Millis received_at) {
    tenant_id_.add(landing.tenant);
    server_received_at_.add(received_at);
    source_.add(landing.batch.source);
    batch_.add(landing.batch.number);
  }

 private:
  [[nodiscard]] std::string has_batch(const Landing& landing) const override { return landing.in_this_batch(); }

  clickhouse::LabelColumn tenant_id_{this, "tenant_id"};
  clickhouse::InstantColumn server_received_at_{this, "server_received_at"};
  clickhouse::NumberColumn<std::uint64_t> source_{this, "source", "UInt64"};
  clickhouse::NumberColumn<std::uint64_t> batch_{this, "batch", "UInt64"};
};

/// Rows of an AggregatingMergeTree. Merged, each still knows the highest batch of each source that it includes.
class SumRows : public BatchBlock {
 public:
  void begin_row(const Landing& landing);

 private:
  using Ids = clickhouse::Numbers<std::uint64_t>;

  [[nodiscard]] std::string has_batch(const Landing& landing) const override;

  clickhouse::LabelColumn tenant_id_{this, "tenant_id"};
  clickhouse::AggregateColumn<clickhouse::Numbers<Millis>> server_received_at_{this, "server_received_at", "max",
                                                                               "DateTime64(3, 'UTC')"};
  clickhouse::AggregateColumn<clickhouse::Maps<Ids, Ids>> batches_{this, "batches", "maxMap", "Map(UInt64, UInt64)"};
};

/// A batch's rows for one table, kept apart by partition: only an insert into a single partition is atomic.
template <typename Block>
class Partitioned {
 public:
  Partitioned(const Landing& landing, const clickhouse::Table& table) : landing_(landing), table_(table) {}

  /// The block for a row whose time column will hold `time`. The caller adds that row.
  Block& at(Millis time) {
    if (current_ == nullptr || time < range_.first || time >= range_.second) [[unlikely]] {
      range_ = table_.partition_around(time);
      auto& [first_time, block] = partitions_[range_.first];
      if (!block) std::tie(first_time, block) = std::pair(time, std::make_unique<Block>());
      current_ = block.get();
    }
    return *current_;
  }

  /// Stores every block, and frees each as it goes.
  void store() {
    current_ = nullptr;
    for (; !partitions_.empty(); partitions_.erase(partitions_.begin())) {
      const auto& [first_time, block] = partitions_.begin()->second;
      block->store(landing_, table_, first_time);
    }
  }

 private:
  const Landing& landing_;
  const clickhouse::Table& table_;
  std::map<Millis, std::pair<Millis, std::unique_ptr<Block>>> partitions_;
  std::pair<Millis, Millis> range_;
  Block* current_ = nullptr;
};

}  // namespace wadi::landing
