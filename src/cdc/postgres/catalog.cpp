#include "cdc/postgres/catalog.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace wadi::cdc::postgres {
namespace {

constexpr std::string_view catalog_sql =
#include "cdc/postgres/catalog.sql.inc"
    ;

constexpr std::string_view every_table = R"(
    SELECT n.nspname AS schemaname, c.relname AS tablename, '{}'::jsonb AS listing
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence = 'p' AND c.oid >= 16384)";

std::string listing_sql(const ConnectorFile& file, bool all_tables) {
  const std::string publication = quote_text(file.publication());
  const std::string published =
      "SELECT schemaname, tablename, to_jsonb(t) AS listing FROM pg_publication_tables t WHERE pubname = " +
      publication;
  return fmt::format(catalog_sql, fmt::arg("listed", all_tables ? every_table : published),
                     fmt::arg("publication", publication));
}

TableName name_in(const json::value& listing) { return {text_of(listing.at("schema")), text_of(listing.at("name"))}; }

void refuse(SourceTable& table, std::string problem, std::string remedy) {
  table.problems.emplace_back(std::move(problem), std::move(remedy));
}

void add_member(const json::value& member, const std::string& user, SourceTable& table) {
  const TableName name = name_in(member);
  const std::string filter = member.at("filter").is_null() ? "" : " WHERE " + text_of(member.at("filter"));
  table.row_sources.push_back((member.at("isPartitioned").as_bool() ? "" : "ONLY ") + quote_name(name) + filter);
  if (!member.at("isReadable").as_bool()) {
    refuse(table, user + " may not read it",
           fmt::format("GRANT USAGE ON SCHEMA {0} TO {2}; GRANT SELECT ON {1} TO {2};", quote_name(name.schema),
                       quote_name(name), quote_name(user)));
  }
  if (member.at("hidesRows").as_bool()) {
    refuse(table, "row-level security would hide rows from the copy",
           fmt::format("ALTER ROLE {} BYPASSRLS;", quote_name(user)));
  }
}

}  // namespace

std::string SourceTable::copy_sql(const std::string& row_source) const {
  std::vector<std::string> names;
  names.reserve(layout.columns.size());
  for (const Column& column : layout.columns) names.push_back(quote_name(column.name));
  return fmt::format("COPY (SELECT {} FROM {}) TO STDOUT", fmt::join(names, ", "), row_source);
}

Catalog::Catalog(Connection& connection, const ConnectorFile& file, bool all_tables)
    : connection_(connection), file_(file), capture_(file), sql_(listing_sql(file, all_tables)), types_(connection) {}

bool Catalog::refresh() {
  Connection::Rows listings = connection_.query(sql_);
  if (listings == listings_) return false;
  by_relation_.clear();
  tables_.clear();
  listings_.clear();
  for (const auto& row : listings) {
    const json::value listing = json::parse(row.front());
    const TableName name = name_in(listing);
    const SourceTable* table = capture_.includes(name) ? &(tables_[name] = describe(listing)) : nullptr;
    for (const json::value& member : listing.at("members").as_array())
      by_relation_[integer_of(member.at("oid"))] = table;
  }
  listings_ = std::move(listings);
  return true;
}

const SourceTable* Catalog::table_of(std::uint32_t relation) const {
  const auto found = by_relation_.find(relation);
  return found == by_relation_.end() ? nullptr : found->second;
}

SourceTable Catalog::describe(const json::value& listing) {
  SourceTable table{.name = name_in(listing),
                    .oid = static_cast<std::uint32_t>(integer_of(listing.at("oid"))),
                    .is_partitioned = listing.at("isPartitioned").as_bool(),
                    .estimated_rows = integer_of(listing.at("rows")),
                    .last_origin = static_cast<int>(integer_of(listing.at("lastOrigin")))};
  for (const json::value& member : listing.at("members").as_array())
    add_member(member, file_.get("database.user"), table);
  for (const json::value& leaf : listing.at("leaves").as_array()) table.files.push_back(text_of(leaf.at("file")));
  std::ranges::sort(table.files);

  const json::value& first_member = listing.at("members").at(0);
  table.identity = text_of(listing.at("identity"));
  if (!first_member.at("filter").is_null()) table.identity += " " + text_of(first_member.at("filter"));
  const json::array* published = first_member.at("published").if_array();
  if (const json::array* columns = listing.at("columns").if_array()) {
    for (const json::value& column : *columns) {
      const bool is_published = published == nullptr || std::ranges::count(*published, column.at("name")) > 0;
      if (is_published && capture_.includes(table.name, text_of(column.at("name")))) add_column(column, table);
    }
  }
  std::ranges::sort(table.labels);
  table.labels.erase(std::ranges::unique(table.labels).begin(), table.labels.end());
  table.column_filter = hash64(file_.get("column.include.list"), hash64(file_.get("column.exclude.list")));
  table.misses_changes = !listing.at("hasEveryOperation").as_bool();
  table.column_edits = fmt::format("{:x}", hash64(table.column_edits));
  if (table.layout.columns.empty())
    refuse(table, "none of its columns is captured", "-- Exclude it with table.exclude.list");
  choose_key(listing, table);
  return table;
}

std::pair<Column, Reading> Catalog::column_of(const TableName& table, const std::string& name, std::uint32_t type,
                                              int modifier) {
  Types::Mapping mapping = types_.of(type, modifier);
  Column column{.name = name, .declared = mapping.type};
  apply_override(file_.overrides, table, column);
  if (mapping.type.is_array && !column.type.is_array) mapping.reading = {};
  mapping.reading.mask = capture_.mask_of(table, name);
  return {std::move(column), mapping.reading};
}

void Catalog::add_column(const json::value& listing, SourceTable& table) {
  const auto [oid, modifier] =
      table.type_ids.emplace_back(integer_of(listing.at("type")), integer_of(listing.at("modifier")));
  Column column;
  Reading reading;
  std::tie(column, reading) = column_of(table.name, text_of(listing.at("name")), oid, modifier);
  column.origin = static_cast<int>(integer_of(listing.at("number")));
  column.type.nullable = column.declared.nullable |= listing.at("isNullable").as_bool();

  if (reading.mask) {
    if (file_.mode == Mode::Direct &&
        (column.type.kind != Kind::Text || column.type.is_array || reading.form != Reading::Form::Plain)) {
      refuse(table, fmt::format("column {} is to be masked or cut, and is not text", column.name),
             "-- Exclude the column with column.exclude.list");
    }
    table.identity +=
        fmt::format(" {}:{}:{}", column.origin, std::to_underlying(reading.mask->way), reading.mask->characters);
  }

  const auto missing = listing.at("missing").is_null()
                           ? std::nullopt
                           : array_elements(listing.at("missing").as_string(), reading.delimiter);
  if (missing && missing->size() == 1 && missing->front()) {
    set_fill(column, [&](Cell& cell) { write_value(missing->front().value_or(""), reading, cell); });
  } else {
    column.is_fill_known =
        !listing.at("hasDefault").as_bool() && listing.at("missing").is_null() && column.type.nullable;
  }
  if (const json::array* labels = listing.at("labels").if_array()) {
    for (const json::value& label : *labels) table.labels.push_back(hash64(label.as_string()));
  }
  table.column_edits += text_of(listing.at("edit")) + " ";
  table.sources.push_back({.index = table.sources.size(), .reading = reading});
  table.layout.columns.push_back(std::move(column));
}

void Catalog::choose_key(const json::value& listing, SourceTable& table) const {
  const json::array* key = listing.at("key").if_array();
  std::string remedy;
  for (const json::value& leaf : listing.at("leaves").as_array()) {
    const bool is_identified = leaf.at("identity") == "f" || (key != nullptr && leaf.at("identity") != "n");
    if (!is_identified) remedy += fmt::format("ALTER TABLE {} REPLICA IDENTITY FULL; ", text_of(leaf.at("name")));
  }
  if (!remedy.empty()) {
    remedy.pop_back();
    table.lacks_identity = true;
    refuse(table, "it has neither a primary key nor a replica identity, so the log cannot say which row has changed",
           remedy);
  }
  if (key == nullptr) return;
  for (const json::value& number : *key) {
    const auto column = std::ranges::find(table.layout.columns, integer_of(number), &Column::origin);
    const std::size_t place = column - table.layout.columns.begin();
    if (column == table.layout.columns.end() || (table.sources[place].reading.mask && file_.mode == Mode::Direct)) {
      refuse(table, "a column of its key is excluded, masked or generated, so rows could not be told apart",
             "-- Capture all of the key, or exclude the table with table.exclude.list");
      table.layout.key.clear();
      return;
    }
    table.layout.key.push_back(place);
  }
}

}  // namespace wadi::cdc::postgres
