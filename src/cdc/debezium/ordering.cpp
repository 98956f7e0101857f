#include "cdc/debezium/ordering.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wadi::cdc {
namespace {

constexpr std::size_t max_origins = 64;

std::optional<Position> from_fields(const Event& event, std::span<const std::string_view> names) {
  std::array<Wide, 3> numbers{};
  bool has_any = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto number = event.source_number(names[i]);
    has_any |= number.has_value();
    numbers.at(i) = number.value_or(0);
  }
  if ((numbers[2] >> Position::step_bits) != 0) {
    landing::reject("invalid", "source.{} is a third position field, which has {} bits", names[2], Position::step_bits);
  }
  return has_any ? std::optional(Position{numbers[0], numbers[1], static_cast<std::uint64_t>(numbers[2])})
                 : std::nullopt;
}

/// `sequence` is ["the commit before this transaction", "this change"], which puts transactions in commit order.
std::optional<Position> from_postgres(const Event& event, const Position& high) {
  const auto lsn = event.source_number("lsn");
  if (!lsn) return std::nullopt;
  const std::string_view sequence = event.source("sequence");
  const auto commit =
      sequence.starts_with("[\"") ? parse_integer(sequence.substr(2, sequence.find('"', 2) - 2)) : std::nullopt;
  if (commit && *commit >= 0) return Position{.major = static_cast<Wide>(*commit), .minor = *lsn};
  // The first transaction after a snapshot names no commit. Only a replay of it lies before what is known.
  return Position{.major = *lsn >= std::max(high.major, high.minor) ? high.major : 0, .minor = *lsn};
}

}  // namespace

std::optional<Position> position_of(const Event& event, const std::vector<std::string>& named, const Position& high) {
  if (!named.empty()) return from_fields(event, std::vector<std::string_view>(named.begin(), named.end()));
  const std::string_view connector = event.source("connector");
  const auto may_be = [&](std::string_view name) { return connector.empty() || connector == name; };
  std::optional<Position> position;
  if (may_be("postgresql")) position = from_postgres(event, high);
  if (!position && (may_be("mysql") || may_be("mariadb"))) {
    position = from_fields(event, std::to_array<std::string_view>({"file", "pos", "row"}));
  }
  if (!position && may_be("sqlserver")) {
    position = from_fields(event, std::to_array<std::string_view>({"commit_lsn", "change_lsn", "event_serial_no"}));
  }
  return position;
}

Version version_of(const Event& event, const Position& position, Progress& progress) {
  const std::string_view file = event.source("file");
  if (file.empty()) return Version(progress.generation, position);

  // A GTID is "server:number" in MySQL and "domain-server-number" in MariaDB.
  const std::string_view gtid = event.source("gtid");
  const std::size_t number_at = gtid.find_last_of(":-") + 1;
  const auto transaction = static_cast<std::uint64_t>(parse_integer(gtid.substr(number_at)).value_or(0));
  const std::string name = fmt::format("{} {} {}", event.source_number("server_id").value_or(0),
                                       file.substr(0, file.rfind('.')), gtid.substr(0, number_at));

  for (Origin& origin : progress.origins) {
    const bool is_known = transaction == 0 ? position <= origin.high.position() : transaction <= origin.transaction;
    if (origin.name != name || !is_known) continue;
    const Version version(origin.high.generation(), position);
    origin.high = std::max(origin.high, version);
    return version;
  }

  // No replay, yet lower than what came before it: this is another log.
  const bool had_changes =
      !progress.origins.empty() && progress.origins.back().high.generation() == progress.generation;
  if (had_changes && Version(progress.generation, position) < progress.high) ++progress.generation;
  const Version version(progress.generation, position);
  std::erase_if(progress.origins, [&](const Origin& origin) {
    return origin.name == name && origin.high.generation() == progress.generation;
  });
  if (progress.origins.size() == max_origins) progress.origins.erase(progress.origins.begin());
  progress.origins.push_back({.name = name, .high = version, .transaction = transaction});
  return version;
}

}  // namespace wadi::cdc
