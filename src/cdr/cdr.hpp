#pragma once

#include "cdr/normalise/normaliser.hpp"
#include "cdr/storage/feed.hpp"
#include "clickhouse/database.hpp"
#include "kafka/consumer.hpp"
#include "landing/intake.hpp"

namespace wadi::cdr {

/// The call-record feed as the server sees it: what it stores, and what it answers.
class Cdr {
 public:
  struct Options {
    std::string database;
    int ttl_days = 0;
    Conventions conventions;
  };

  /// Makes one attempt at a batch.
  using Store = std::function<void(const landing::Batch&)>;

  Cdr(clickhouse::Engine& engine, landing::Intake& intake, const Options& options);

  /// Its first statement creates the telecom database.
  [[nodiscard]] clickhouse::Database& database() { return database_; }
  [[nodiscard]] const clickhouse::Retention& retention() const { return tables_.retention; }
  [[nodiscard]] landing::Feed& direct_feed() { return direct_feed_; }
  [[nodiscard]] landing::Feed& kafka_feed() { return kafka_feed_; }

  /// Verifies the table if there is one, and creates nothing otherwise.
  void prepare_if_present();

  void add_routes(http::Router& router, Store store);

  /// For a topic whose messages are what `POST /data/cdr` takes.
  [[nodiscard]] kafka::Consumer::Decode message_decoder();

 private:
  http::Response store_imported(const Store& store, const http::Request& request);

  clickhouse::Engine& engine_;
  landing::Intake& intake_;
  Conventions conventions_;
  Tables tables_;
  clickhouse::Database database_;
  Normaliser normaliser_;
  CallFeed direct_feed_;
  CallFeed kafka_feed_;
};

}  // namespace wadi::cdr
