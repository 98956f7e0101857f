#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace wadi::cdr {

/// A normalised record. Its texts lie elsewhere. The spool holds its encoding, which therefore never changes.
struct CallRecord {
  struct Numbers {
    Millis start = 0;
    Millis end = 0;
    std::uint64_t bytes_uplink = 0;
    std::uint64_t bytes_downlink = 0;
    std::uint32_t duration_seconds = 0;
    /// 0 unless the source address is an IPv4 one.
    std::uint32_t source_ip = 0;
  } numbers;

  std::string_view service_type;
  std::string_view radio_access_type;
  std::string_view cell_id;
  std::string_view msisdn;
  std::string_view raw_id;
  std::string_view imsi;
  std::string_view imei;
  std::string_view called_number;
  std::string_view direction;
  std::string_view termination_cause;
  std::string_view source_ip_other;

  [[nodiscard]] std::array<std::string_view, 11> texts() const {
    return {service_type,  radio_access_type, cell_id,           msisdn,         raw_id, imsi, imei,
            called_number, direction,         termination_cause, source_ip_other};
  }

  void encode(Bytes& output) const {
    output.put(numbers);
    for (const std::string_view text : texts()) output.put_string(text);
  }

  static CallRecord decode(std::string_view bytes) {
    ByteReader in(bytes);
    return {in.get<Numbers>(), in.string(), in.string(), in.string(), in.string(), in.string(),
            in.string(),       in.string(), in.string(), in.string(), in.string(), in.string()};
  }

  /// The start of an encoded record's sorting key, without the cost of decoding the rest.
  struct Head {
    Millis start = 0;
    /// Service, radio type and cell, as they are encoded.
    std::string_view place;
  };

  static Head decode_head(std::string_view bytes) {
    ByteReader in(bytes);
    const Millis start = in.get<Numbers>().start;
    const char* place = in.rest().data();
    for (int text = 0; text < 3; ++text) in.string();
    return {.start = start, .place = {place, in.rest().data()}};
  }
};

}  // namespace wadi::cdr
