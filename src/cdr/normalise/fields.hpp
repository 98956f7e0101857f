#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace wadi::landing {
class Field;
}

namespace wadi::cdr {

enum class Member : std::uint8_t {
  RawId,
  Msisdn,
  ServiceType,
  Start,
  Imsi,
  Imei,
  CalledNumber,
  Direction,
  RadioAccessType,
  CellId,
  End,
  Duration,
  BytesUplink,
  BytesDownlink,
  SourceIp,
  TerminationCause
};

inline constexpr auto member_names = std::to_array<std::string_view>(
    {"raw_id", "msisdn", "service_type", "session_start_time", "imsi", "imei", "called_number", "direction",
     "radio_access_type", "cell_id", "session_end_time", "duration_seconds", "bytes_uplink", "bytes_downlink",
     "source_ip", "termination_cause"});

inline constexpr std::array required_members{Member::RawId, Member::Msisdn, Member::ServiceType, Member::Start};

/// One value for each member.
template <typename Value>
struct ByMember : std::array<Value, member_names.size()> {
  using std::array<Value, member_names.size()>::operator[];
  Value& operator[](Member member) { return (*this)[std::to_underlying(member)]; }
  const Value& operator[](Member member) const { return (*this)[std::to_underlying(member)]; }
};

constexpr std::string_view name_of(Member member) { return member_names.at(std::to_underlying(member)); }

/// A record as it was given, whichever way it came: trimmed texts, empty where absent.
using Fields = ByMember<std::string_view>;

/// Reads JSON records. What it gives lasts until the next one.
class JsonFields {
 public:
  Fields read(const landing::Field& record);

 private:
  ByMember<std::array<char, 20>> digits_{};
};

}  // namespace wadi::cdr
