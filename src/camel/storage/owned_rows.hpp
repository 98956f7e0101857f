#pragma once

#include "camel/owner.hpp"
#include "landing/rows.hpp"

namespace wadi::camel {

/// The columns that say whose a row is.
class OwnerColumns {
 public:
  explicit OwnerColumns(clickhouse::Block* block)
      : environment_(block, "environment"),
        application_id_(block, "application_id"),
        generation_(block, "generation", "Int64") {}

  /// `generation` is the time of the application's last dismissal, or 0.
  void add(std::string_view environment, std::string_view application, Millis generation) {
    environment_.add(environment);
    application_id_.add(application);
    generation_.add(generation);
  }

 private:
  clickhouse::LabelColumn environment_;
  clickhouse::LabelColumn application_id_;
  clickhouse::NumberColumn<Millis> generation_;
};

/// What the writer knows of a record besides its content.
struct Arrival {
  const landing::Landing& landing;
  Millis received_at = 0;
  Millis generation = 0;
  std::uint64_t identity = 0;
};

/// Rows that each come from one record of one instance.
class SentRows : public landing::Rows {
 public:
  void begin_row(const Arrival& arrival, const Sender& sender) {
    Rows::begin_row(arrival.landing, arrival.received_at);
    owner_.add(sender.environment, sender.application, arrival.generation);
    instance_id_.add(sender.instance);
    identity_.add(arrival.identity);
  }

 private:
  OwnerColumns owner_{this};
  clickhouse::LabelColumn instance_id_{this, "instance_id"};
  clickhouse::NumberColumn<std::uint64_t> identity_{this, "identity", "UInt64", "NONE"};
};

}  // namespace wadi::camel
