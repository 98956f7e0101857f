#include "clickhouse/engine.hpp"

#include <map>

#include "base/text.hpp"
#include "clickhouse/user_sql.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::size_t max_report_characters = 1000;
constexpr std::int64_t max_user_result_bytes = std::int64_t{256} << 20;

Fault fault_of(std::string_view report) {
  for (const char* passing : {"(TIMEOUT_EXCEEDED)", "(MEMORY_LIMIT_EXCEEDED)", "(TOO_MANY_SIMULTANEOUS_QUERIES)",
                              "(NOT_ENOUGH_SPACE)", "(TOO_MANY_PARTS)", "(TABLE_IS_READ_ONLY)", "(KEEPER_EXCEPTION)"}) {
    if (report.contains(passing)) return Fault::Unavailable;
  }
  return Fault::Internal;
}

std::string one_line(std::string_view report) {
  const std::string line = fmt::format("{}", fmt::join(split(valid_utf8(report), "\n"), " "));
  return fmt::format("ClickHouse: {}", first_characters(line, max_report_characters));
}

}  // namespace

StatementError::StatementError(std::string_view report) : Error(fault_of(report), one_line(report)) {}

json::array Engine::rows(const Query& query, Role role) {
  const std::string output = execute(role, query, "JSONEachRow");
  json::array result;
  json::parser parser;
  for (std::string_view rest = output; !rest.empty();) {
    parser.reset();
    rest.remove_prefix(parser.write_some(rest));
    result.push_back(parser.release());
  }
  return result;
}

std::int64_t Engine::number(const Query& query, Role role) {
  return integer_of(rows(query, role).at(0).as_object().begin()->value());
}

std::map<std::string, std::string> settings_for(Role role, const Limits& limits) {
  std::map<std::string, std::string> settings{
      {"session_timezone", "UTC"},
      {"output_format_json_quote_64bit_integers", "0"},
      {"output_format_json_escape_forward_slashes", "0"},
      // Compiling takes longer than these queries do.
      {"compile_expressions", "0"},
      {"compile_aggregate_expressions", "0"},
      {"compile_sort_description", "0"},
      // Each of these costs a look-up more than it saves: parts are pruned by time and by Bloom filters alone.
      {"use_skip_indexes_on_data_read", "0"},
      {"use_statistics", "0"},
      {"use_statistics_for_part_pruning", "0"},
      {"use_query_condition_cache", "0"},
      {"local_filesystem_read_method", "pread"},
  };
  if (limits.spans_shards) {
    settings.insert({{"skip_unavailable_shards", "0"},
                     // A subquery must see every shard's rows.
                     {"distributed_product_mode", "global"},
                     // An INSERT SELECT must return after the rows are on disk, and on the shard that their key names.
                     {"distributed_foreground_insert", "1"},
                     {"parallel_distributed_insert_select", "0"}});
  }
  if (role == Role::Writer) {
    // One block must become one part, at once, and deduplication tokens can drop a block that was never stored.
    settings.insert({{"async_insert", "0"},
                     {"insert_deduplicate", "0"},
                     {"deduplicate_insert", "disable"},
                     {"max_insert_block_size", "1000000000"},
                     {"max_insert_threads", "1"},
                     {"optimize_on_insert", "0"},
                     {"max_query_size", "1000000000"},
                     {"mutations_sync", "2"},
                     {"allow_nondeterministic_mutations", "1"}});
  }
  if (role == Role::Reader || role == Role::User) {
    settings.insert({{"max_execution_time", fmt::format("{}", static_cast<double>(limits.query_time) / second_ms)},
                     {"max_memory_usage", std::to_string(limits.query_memory)},
                     {"os_thread_priority", "5"}});
  }
  if (role == Role::Reader)
    settings.insert(
        {{"date_time_output_format", "iso"}, {"optimize_use_projections", "0"}, {"max_query_size", "16000000"}});
  if (role == Role::User) {
    settings.insert({{"max_result_bytes", std::to_string(max_user_result_bytes)},
                     {"output_format_json_validate_utf8", "1"},
                     {"output_format_pretty_color", "0"},
                     {"additional_table_filters", system_table_filters(limits.own_databases)},
                     {"readonly", "1"}});
  }
  return settings;
}

}  // namespace wadi::clickhouse
