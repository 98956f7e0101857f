#pragma once

#include "cdr/normalise/fields.hpp"
#include "cdr/normalise/phone_numbers.hpp"
#include "cdr/normalise/times.hpp"
#include "cdr/storage/call_record.hpp"
#include "clickhouse/table.hpp"

namespace wadi::cdr {

/// What a record does not say about itself. Each may be empty.
struct Conventions {
  std::string region;
  std::string timezone;
  std::string date_format;

  /// These, with the gaps filled from `others`.
  [[nodiscard]] Conventions or_else(const Conventions& others) const;
};

/// The one way from what HTTP, Kafka or a file gave to what is stored. Safe to share between threads.
class Normaliser {
 public:
  Normaliser(const Conventions& conventions, const clickhouse::Retention& retention);

  /// Appends an encoded CallRecord, or throws a Rejection.
  void encode(const Fields& fields, Millis received_at, Bytes& output) const;

  [[nodiscard]] const PhoneNumbers& phone_numbers() const { return phone_numbers_; }

 private:
  [[nodiscard]] CallRecord::Numbers numbers_of(const Fields& fields, Millis received_at) const;

  PhoneNumbers phone_numbers_;
  TimeReader times_;
  const clickhouse::Retention& retention_;
};

/// VOICE, SMS, MMS or DATA; empty if `text` is none of their spellings.
std::string_view service_type_of(std::string_view text);

/// 2G to 5G, or else `text`.
std::string_view radio_access_type_of(std::string_view text);

}  // namespace wadi::cdr
