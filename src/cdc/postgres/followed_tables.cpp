#include "cdc/postgres/followed_tables.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "cdc/postgres/review.hpp"

namespace wadi::cdc::postgres {
namespace {

constexpr Millis retry_interval = 10 * second_ms;

bool takes_changes(const MirrorTable& table) {
  const Progress& progress = table.progress();
  return table.exists() && !progress.wants_reload && !progress.is_loading && !progress.is_halted;
}

void adopt(const SourceTable& source, MirrorTable& table) {
  table.follow(source.layout);
  record_columns(source, table);
}

bool matches(const Relation& relation, const SourceTable& source) {
  std::size_t found = 0;
  for (const Relation::Attribute& attribute : relation.attributes) {
    const std::size_t place = source.layout.place_of(attribute.name);
    if (place == source.layout.columns.size()) continue;
    if (source.type_ids[place] != std::pair(attribute.type, attribute.modifier)) return false;
    ++found;
  }
  return found == source.layout.columns.size();
}

}  // namespace

FollowedTables::FollowedTables(const ConnectorFile& file, Connection& connection, Mirror& mirror, Retries& retries)
    : copies_rows_(copies_rows(file)),
      connection_(connection),
      mirror_(mirror),
      retries_(retries),
      catalog_(connection, file) {}

void FollowedTables::review() {
  const std::string lsn_query = fmt::format("SELECT {}", current_lsn_sql);
  const Lsn before = parse_lsn(connection_.value(lsn_query));
  if (!catalog_.refresh() && read_until_ != 0) return;
  read_from_ = before;
  read_until_ = parse_lsn(connection_.value(lsn_query));
  altered_.clear();

  for (auto& [name, table] : mirror_.tables()) {
    if (handed_over_.contains(name) || catalog_.tables().contains(name)) continue;
    retries_.erase(name);
    table.halt("it is no longer in the publication, or no longer captured; the copy keeps its last rows");
  }
  for (const auto& [name, source] : catalog_.tables()) {
    if (!handed_over_.contains(name)) review_table(source);
  }
  for (auto& [oid, route] : routes_) route.is_resolved &= route.table != nullptr;
}

void FollowedTables::review_table(const SourceTable& source) {
  MirrorTable& table = mirror_.table(source.name);
  const Progress& progress = table.progress();
  if (!source.problems.empty()) {
    retries_.erase(source.name);
    table.halt(fmt::format("{}. To mend it: {}", source.problems.front().first, source.problems.front().second));
    if (progress.wants_reload || progress.is_loading) table.edit().wants_reload = table.edit().is_loading = false;
    return;
  }
  // The stream starts again, and says what to run. Any ALTER of the publication's options gives a new identity.
  if (source.misses_changes) fail(Fault::Conflict, "the publication now leaves out some kinds of change");
  if (progress.wants_reload) return;
  if (!copies_rows_ && !progress.is_loading && (!table.exists() || progress.is_halted)) {
    if (table.exists()) {
      table.edit().is_halted = false;
    } else {
      table.begin_load(source.layout);
      table.finish_load();
    }
  } else if (!table.exists() || progress.is_loading || progress.is_halted) {
    table.edit().wants_reload = true;
    return;
  } else if (const std::string reason = reason_to_reload(source, table); !reason.empty()) {
    overtake(table, reason);
    if (progress.wants_reload) return;
  }
  record_origin(source, table);
  if (evolve(table.layout(), source.layout).layout != table.layout()) {
    altered_.insert(source.name);
  } else {
    adopt(source, table);
  }
}

void FollowedTables::overtake(MirrorTable& table, std::string_view reason) {
  if (!copies_rows_) {
    table.doubt(reason);
    return;
  }
  spdlog::info("{} will be loaded again: {}", table.source().text(), reason);
  table.edit().wants_reload = true;
}

void FollowedTables::follow_idle(Lsn streamed) {
  if (streamed < read_until_) return;
  for (const TableName& name : std::exchange(altered_, {})) {
    MirrorTable& table = mirror_.table(name);
    // A later change has brought its own layout, which may be newer than this one.
    if (!takes_changes(table) || table.progress().high.position().major >= read_from_) {
      read_until_ = 0;
      continue;
    }
    adopt(catalog_.tables().at(name), table);
    for (auto& [oid, route] : routes_) route.is_bound &= route.table != &table;
  }
}

std::set<TableName> FollowedTables::hand_over() {
  for (auto& [name, table] : mirror_.tables()) {
    const auto source = catalog_.tables().find(name);
    if (!table.progress().wants_reload || source == catalog_.tables().end() || !source->second.problems.empty())
      continue;
    // A copy that has failed leaves its table halted.
    if (table.progress().is_halted && now() < retries_[name]) continue;
    retries_[name] = now() + retry_interval;
    handed_over_.insert(name);
  }
  if (!handed_over_.empty()) mirror_.flush();
  return handed_over_;
}

void FollowedTables::describe(Relation relation) {
  const std::uint32_t oid = relation.oid;
  routes_[oid] = {.relation = std::move(relation)};
}

FollowedTables::Route* FollowedTables::route_for(std::uint32_t relation, const Position& position) {
  const auto found = routes_.find(relation);
  if (found == routes_.end())
    fail(Fault::Internal, "PostgreSQL has sent a change of a relation that it did not describe");
  Route& route = found->second;
  if (!route.is_resolved) {
    if (!catalog_.is_listed(relation)) review();
    const SourceTable* source = catalog_.table_of(relation);
    route.table = source == nullptr ? nullptr : &mirror_.table(source->name);
    route.is_partition = source != nullptr && source->oid != relation;
    route.is_resolved = true;
  }
  if (route.table == nullptr || !takes_changes(*route.table)) return nullptr;
  const Progress& progress = route.table->progress();
  const Version version(progress.generation, position);
  if (version >= progress.floor && version > progress.high) return &route;
  mirror_.skip();
  return nullptr;
}

/// False if the relation lacks one of the layout's columns, or has it with another type.
bool FollowedTables::take_sources(Route& route, const Layout& layout) {
  const TableName& name = route.table->source();
  route.sources.assign(layout.columns.size(), {});
  std::size_t found = 0;
  for (std::size_t index = 0; index < route.relation.attributes.size(); ++index) {
    const Relation::Attribute& attribute = route.relation.attributes[index];
    const std::size_t place = layout.place_of(attribute.name);
    if (place == layout.columns.size() || !catalog_.capture().includes(name, attribute.name)) continue;
    const auto [column, reading] = catalog_.column_of(name, attribute.name, attribute.type, attribute.modifier);
    if (layout.columns[place].declared != layout.columns[place].declared.with_values_of(column.declared)) continue;
    route.sources[place] = {.index = index, .reading = reading};
    ++found;
  }
  return found == layout.columns.size();
}

/// The catalog tells the present, and the stream may be in the past. A layout is taken on only from the catalog.
void FollowedTables::bind(Route& route) {
  MirrorTable& table = *route.table;
  const auto is_news = [&](const Relation::Attribute& attribute) {
    return table.layout().place_of(attribute.name) == table.layout().columns.size() &&
           catalog_.capture().includes(table.source(), attribute.name);
  };
  route.is_bound = true;
  // Columns in another order may have swapped their names.
  if (take_sources(route, table.layout()) && std::ranges::none_of(route.relation.attributes, is_news) &&
      std::ranges::is_sorted(route.sources, {}, &TextImage::Source::index)) {
    return;
  }

  review();
  const SourceTable* source = catalog_.table_of(route.relation.oid);
  if (source == nullptr || !takes_changes(table)) return;
  const bool is_current = matches(route.relation, *source);
  if (is_current) adopt(*source, table);
  altered_.erase(table.source());
  for (auto& [oid, other] : routes_) other.is_bound &= other.table != &table || &other == &route;
  if (!take_sources(route, table.layout()) || !is_current)
    overtake(table, "it was altered again before the copy had followed");
}

void FollowedTables::change(std::uint32_t relation, const Position& position, TextImage* before, TextImage* after,
                            Millis committed_at) {
  Route* route = route_for(relation, position);
  if (route == nullptr) return;
  MirrorTable& table = *route->table;
  if (!route->is_bound) {
    bind(*route);
    if (!takes_changes(table)) return;
  }
  for (TextImage* image : {before, after}) {
    if (image != nullptr) image->sources = &route->sources;
  }
  try {
    table.apply(Version(table.progress().generation, position), before, after, committed_at);
  } catch (const landing::Rejection& rejection) {
    const auto commit = static_cast<Lsn>(position.major);
    const std::string reason = fmt::format("{}, change {} of the commit at {}: {}", table.source().text(),
                                           position.step, format_lsn(commit), rejection.what());
    mirror_.reject({.position = commit, .code = rejection.code(), .reason = reason});
    table.doubt(reason);
  }
}

void FollowedTables::truncate(std::uint32_t relation, const Position& position) {
  const Route* route = route_for(relation, position);
  if (route == nullptr) return;
  if (route->is_partition) {
    overtake(*route->table, "a partition was truncated");
  } else {
    route->table->truncate(Version(route->table->progress().generation, position));
  }
}

}  // namespace wadi::cdc::postgres
