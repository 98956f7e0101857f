#include "cdc/sources/comparison.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace wadi::cdc {
namespace {

using clickhouse::Role;

constexpr std::uint64_t rows_per_range = 16;
constexpr std::uint64_t fewest_ranges = 1024;
constexpr std::uint64_t most_ranges = 1 << 22;
/// Bounds the memory. If these hold a difference, the other ranges are not looked into.
constexpr std::uint64_t max_rows_at_once = 1'000'000;
constexpr int steady_rounds = 2;
constexpr int max_rounds = 6;
constexpr std::size_t max_listed_keys = 100;

/// Of a range, or of a key. A table without a key has all of a row as its key, and may have it several times.
struct Checksum {
  std::uint64_t sum = 0;
  std::uint64_t rows = 0;

  void add(std::uint64_t hash) {
    sum += hash;
    ++rows;
  }
  bool operator==(const Checksum&) const = default;
};

using ByKey = absl::flat_hash_map<std::string, Checksum>;

struct Suspect {
  Checksum source;
  Checksum copy;
  int steady = 0;
};

class Comparison {
 public:
  Comparison(clickhouse::Engine& engine, const MirrorTable& table, Scan& scan, const CatchUp& catch_up)
      : engine_(engine),
        layout_(table.layout()),
        scan_(scan),
        catch_up_(catch_up),
        key_(layout_.key.empty() ? scan.compared : layout_.key),
        copy_sql_(fmt::format("SELECT formatRowNoNewline('RowBinary', {}) AS key, xxh3(formatRowNoNewline('RowBinary', "
                              "{})) AS hash FROM ({})",
                              names_sql(layout_, key_), names_sql(layout_, scan.compared),
                              table.storage().current_rows_sql())) {
    const auto is_compared = [&](std::size_t place) { return std::ranges::count(scan.compared, place) > 0; };
    if (key_.empty() || !std::ranges::all_of(key_, is_compared)) {
      fail(Fault::Conflict,
           "its key cannot be compared: the source lacks it, or it is masked or came without a schema");
    }
    const auto stored = engine.number({"SELECT count() FROM " + table.storage().table_sql()}, Role::Writer);
    ranges_ =
        std::clamp(std::bit_ceil(static_cast<std::uint64_t>(stored) / rows_per_range), fewest_ranges, most_ranges);
  }

  json::object run() {
    std::vector<Checksum> source(ranges_);
    std::vector<Checksum> copy(ranges_);
    std::uint64_t rows = 0;
    scan_source([&](std::string_view key, std::uint64_t hash) {
      source[range_of(key)].add(hash);
      ++rows;
    });
    catch_up_(0);
    const std::string sums = execute(
        fmt::format("SELECT toUInt64(xxh3(key) % {}), sum(hash), count() FROM ({}) GROUP BY 1", ranges_, copy_sql_));
    for (ByteReader in(sums); !in.done();) {
      const auto range = in.get<std::uint64_t>();
      copy.at(range) = in.get<Checksum>();
    }

    std::uint64_t range = 0;
    while (range < ranges_ && differences_.empty()) {
      std::vector<bool> chosen(ranges_);
      std::uint64_t chosen_rows = 0;
      for (; range < ranges_ && chosen_rows < max_rows_at_once; ++range) {
        chosen[range] = source[range] != copy[range];
        if (chosen[range]) chosen_rows += std::max(source[range].rows, copy[range].rows);
      }
      if (chosen_rows > 0) look_into(std::move(chosen));
    }
    return {{"rows", rows},
            {"differences", differences_.size()},
            {"mayHaveMore", !std::equal(source.begin() + range, source.end(), copy.begin() + range)},
            {"keys", listed_keys()},
            {"busyKeys", busy_keys_}};
  }

 private:
  [[nodiscard]] std::uint64_t range_of(std::string_view key) const { return hash64(key) & (ranges_ - 1); }

  std::string execute(const std::string& sql) { return engine_.execute(Role::Writer, {sql}, "RowBinary"); }

  /// False if a value is one that the copy's column cannot hold yet.
  bool encode(const Image& row, std::span<const std::size_t> places, Bytes& cells) {
    bool fits = true;
    cells.truncate(0);
    for (const std::size_t place : places) {
      const std::size_t size = cells.size();
      try {
        Cell cell(layout_.columns[place], cells, stand_ins_);
        row.presence(place) == Presence::Value ? row.write(place, cell) : cell.null();
      } catch (const std::exception&) {
        cells.truncate(size);
        layout_.columns[place].type.put_blank(cells);
        fits = false;
      }
    }
    return fits;
  }

  void scan_source(const std::function<void(std::string_view key, std::uint64_t hash)>& take,
                   const std::vector<bool>& chosen = {}) {
    Bytes key;
    Bytes cells;
    scan_.rows([&](const Image& row) {
      encode(row, key_, key);
      if (!chosen.empty() && !chosen[range_of(key.view())]) return;
      const bool fits = encode(row, scan_.compared, cells);
      take(key.view(), hash64(cells.view()) + (fits ? 0 : 1));
    });
  }

  ByKey copy_keys(const std::vector<bool>& chosen) {
    Bytes numbers;
    for (std::uint32_t range = 0; range < ranges_; ++range) {
      if (chosen[range]) numbers.put(range);
    }
    const std::string rows = execute(fmt::format("SELECT key, hash FROM ({}) WHERE xxh3(key) % {} IN ({})", copy_sql_,
                                                 ranges_, rows_sql("range UInt32", numbers.view())));
    ByKey keys;
    for (ByteReader in(rows); !in.done();) {
      const std::string key(in.string());
      keys[key].add(in.get<std::uint64_t>());
    }
    return keys;
  }

  void look_into(std::vector<bool> chosen) {
    absl::flat_hash_map<std::string, Suspect> suspects;
    const auto is_steady = [](const auto& entry) { return entry.second.steady >= steady_rounds; };
    for (int round = 1; round <= max_rounds && (round == 1 || !std::ranges::all_of(suspects, is_steady)); ++round) {
      ByKey source;
      scan_source([&](std::string_view key, std::uint64_t hash) { source[std::string(key)].add(hash); }, chosen);
      catch_up_(round);
      ByKey copy = copy_keys(chosen);
      if (round == 1) {
        for (const ByKey* side : {&source, &copy}) {
          for (const auto& [key, checksum] : *side) suspects[key].steady = -1;
        }
      }
      chosen.assign(ranges_, false);
      absl::erase_if(suspects, [&](auto& entry) {
        const bool is_cleared = update(entry.second, source[entry.first], copy[entry.first]);
        if (!is_cleared) chosen[range_of(entry.first)] = true;
        return is_cleared;
      });
    }
    for (const auto& entry : suspects) is_steady(entry) ? void(differences_.insert(entry)) : void(++busy_keys_);
  }

  /// True if the key is cleared.
  static bool update(Suspect& suspect, const Checksum& source, const Checksum& copy) {
    const bool is_first = suspect.steady < 0;
    if (copy == source || (!is_first && (copy == suspect.source || source == suspect.copy))) return true;
    const bool is_same = !is_first && source == suspect.source && copy == suspect.copy;
    suspect = {source, copy, is_same ? suspect.steady + 1 : 0};
    return false;
  }

  json::array listed_keys() {
    Bytes rows;
    for (const auto& [key, suspect] : differences_) {
      rows.append(key);
      const bool is_changed = suspect.source.rows == suspect.copy.rows;
      const std::string_view uneven = suspect.source.rows > suspect.copy.rows ? "missing" : "extra";
      rows.put_string(is_changed ? "changed" : uneven);
    }
    json::array keys;
    if (differences_.empty()) return keys;
    const std::string sql =
        fmt::format("{} ORDER BY ALL LIMIT {} SETTINGS output_format_json_validate_utf8 = 1",
                    rows_sql(structure_sql(layout_, key_) + ", kind String", rows.view()), max_listed_keys);
    for (const json::value& row : engine_.rows({sql}, Role::Writer)) {
      json::object key;
      for (const std::size_t place : key_)
        key[layout_.columns[place].name] = row.at(layout_.columns[place].stored_name());
      keys.push_back(json::object{{"key", std::move(key)}, {"kind", row.at("kind")}});
    }
    return keys;
  }

  clickhouse::Engine& engine_;
  const Layout& layout_;
  Scan& scan_;
  const CatchUp& catch_up_;
  const std::vector<std::size_t> key_;
  const std::string copy_sql_;
  std::uint64_t ranges_ = 0;
  std::uint64_t stand_ins_ = 0;
  absl::flat_hash_map<std::string, Suspect> differences_;
  std::uint64_t busy_keys_ = 0;
};

}  // namespace

json::object compare(clickhouse::Engine& engine, const MirrorTable& table, Scan& scan, const CatchUp& catch_up) {
  return Comparison(engine, table, scan, catch_up).run();
}

}  // namespace wadi::cdc
