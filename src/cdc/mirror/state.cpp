#include "cdc/mirror/state.hpp"

#include <algorithm>
#include <bit>
#include <boost/describe/class.hpp>
#include <mutex>

namespace wadi::cdc {

// These names are the stored format.
BOOST_DESCRIBE_STRUCT(TableName, (), (schema, name))
BOOST_DESCRIBE_STRUCT(Column, (), (name, declared, type, id, origin, fill))
BOOST_DESCRIBE_STRUCT(Layout, (), (columns, key, last_id))
BOOST_DESCRIBE_STRUCT(Definition, (), (source, view, layout, copy, shown_copy, is_settled))
BOOST_DESCRIBE_STRUCT(Origin, (), (name, high, transaction))
BOOST_DESCRIBE_STRUCT(Progress, (),
                      (generation, floor, high, is_loading, wants_reload, is_halted, error, last_change_at, lag,
                       loaded_rows, expected_rows, stand_ins, identity, snapshot, last, last_run, origins,
                       resync_offset, loaded_at_offset, labels, files, column_edits, last_origin, column_filter))
BOOST_DESCRIBE_STRUCT(Listing, (), (database, is_direct, slot))
BOOST_DESCRIBE_STRUCT(Bookmark, (), (position, identity, error, is_after_delete, is_after_gap))

using VersionWords = std::array<std::uint64_t, 4>;

// NOLINTBEGIN(misc-use-internal-linkage): Boost.JSON finds these by their arguments
void tag_invoke(json::value_from_tag /*tag*/, json::value& out, const Type& type) { out = type.name(); }

Type tag_invoke(json::value_to_tag<Type> /*tag*/, const json::value& in) { return Type::parse(in.as_string()); }

void tag_invoke(json::value_from_tag /*tag*/, json::value& out, const Version& version) {
  out = json::value_from(std::bit_cast<VersionWords>(version));
}

Version tag_invoke(json::value_to_tag<Version> /*tag*/, const json::value& in) {
  return std::bit_cast<Version>(json::value_to<VersionWords>(in));
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

using clickhouse::Query;
using clickhouse::Role;

/// Above every revision that this process has read or written, so that a clock that is set back loses nothing.
std::uint64_t revision_after(std::uint64_t seen) {
  static std::mutex mutex;
  static std::uint64_t last = 0;
  const std::scoped_lock lock(mutex);
  return last = std::max({last, seen, static_cast<std::uint64_t>(now()) * 1000}) + 1;
}

std::string as_json(const auto& value) { return json::serialize(json::value_from(value)); }

template <typename Value>
Value from_json(const json::value& text) {
  return json::value_to<Value>(json::parse(text.as_string()));
}

}  // namespace

State State::load(clickhouse::Engine& engine, const std::string& owner) {
  Query query;
  query.sql = fmt::format("SELECT kind, name, value, revision FROM {} FINAL WHERE owner = {}",
                          StateUpdate::table().sql_name(), query.bind(owner));
  State state;
  for (const json::value& row : engine.rows(query, Role::Writer)) {
    revision_after(integer_of(row.at("revision")));
    const json::value& kind = row.at("kind");
    if (kind == "bookmark") {
      state.bookmarks[text_of(row.at("name"))] = from_json<Bookmark>(row.at("value"));
    } else if (kind == "definition") {
      state.tables[from_json<TableName>(row.at("name"))].first = from_json<Definition>(row.at("value"));
    } else if (kind == "progress") {
      state.tables[from_json<TableName>(row.at("name"))].second = from_json<Progress>(row.at("value"));
    }
  }
  for (auto& [name, table] : state.tables) table.first.source = name;
  return state;
}

const clickhouse::Table& StateUpdate::table() {
  static const clickhouse::Table table{.name = "cdc_state",
                                       .columns = StateUpdate().definitions(),
                                       .engine = "ReplacingMergeTree(revision)",
                                       .order_by = "owner, kind, name"};
  return table;
}

std::string StateUpdate::databases_sql(const std::vector<std::string>& fixed) {
  std::vector<std::string> names;
  std::ranges::transform(fixed, std::back_inserter(names), clickhouse::quote_string);
  return fmt::format("SELECT arrayJoin(arrayUnion([{}], groupArray(name))) AS own FROM {}.{} WHERE kind = 'database'",
                     fmt::join(names, ", "), clickhouse::quote_identifier(fixed.front()), table().sql_name());
}

std::map<std::string, Listing> StateUpdate::listings(clickhouse::Engine& engine) {
  std::map<std::string, Listing> by_owner;
  const Query query{fmt::format("SELECT owner, value FROM {} FINAL WHERE kind = 'listing'", table().sql_name())};
  for (const json::value& row : engine.rows(query)) {
    auto listing = from_json<Listing>(row.at("value"));
    if (!listing.database.empty()) by_owner[text_of(row.at("owner"))] = std::move(listing);
  }
  return by_owner;
}

void StateUpdate::set(const Listing& listing) {
  add("listing", "", as_json(listing));
  if (!listing.database.empty()) add("database", listing.database, "");
}

void StateUpdate::set(const Definition& definition) {
  add("definition", as_json(definition.source), as_json(definition));
}

void StateUpdate::set(const TableName& table, const Progress& progress) {
  add("progress", as_json(table), as_json(progress));
}

void StateUpdate::set(const std::string& name, const Bookmark& bookmark) { add("bookmark", name, as_json(bookmark)); }

void StateUpdate::store(clickhouse::Engine& engine) const { insert_into(engine, {.table = table().sql_name()}); }

void StateUpdate::add(std::string_view kind, std::string_view name, std::string_view value) {
  owner_.add(owner_name_);
  kind_.add(kind);
  name_.add(name);
  value_.add(value);
  revision_.add(revision_after(0));
}

}  // namespace wadi::cdc
