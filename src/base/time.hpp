#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wadi {

/// Milliseconds: a length of time, or an instant counted from 1970-01-01 UTC.
using Millis = std::int64_t;

inline constexpr Millis second_ms = 1000;
inline constexpr Millis minute_ms = 60 * second_ms;
inline constexpr Millis hour_ms = 60 * minute_ms;
inline constexpr Millis day_ms = 24 * hour_ms;

/// 2100-01-01. Instants from 1970 up to here fit every ClickHouse time type.
inline constexpr Millis end_of_time = 4'102'444'800'000;

Millis now();

constexpr Millis floor_to(Millis time, Millis unit) { return time - (((time % unit) + unit) % unit); }
constexpr Millis ceil_to(Millis time, Millis unit) { return floor_to(time + unit - 1, unit); }

/// Reads ISO 8601 with an offset, or epoch milliseconds. Digits below a millisecond are dropped.
std::optional<Millis> parse_instant(std::string_view text);

/// ISO 8601 in UTC, as 2026-01-31T08:30:00.000Z.
std::string format_instant(Millis time);

}  // namespace wadi
