#include <algorithm>

#include "base/text.hpp"
#include "cdc/connector/capture.hpp"
#include "cdc/sources/mysql.hpp"
#include "cdc/sources/scan.hpp"

namespace wadi::cdc {
namespace {

bool is_among(std::string_view type, std::string_view types) { return std::ranges::count(split(types, " "), type) > 0; }

/// The column as the text that a Cell reads.
std::string expression_of(const std::string& name, std::string_view type) {
  if (type == "bit") return fmt::format("CAST({} AS UNSIGNED)", name);
  // A FLOAT is printed with six digits, and a DOUBLE in full.
  if (type == "float") return name + " + 0e0";
  const bool is_spatial = is_among(
      type,
      "geometry point linestring polygon multipoint multilinestring multipolygon geomcollection geometrycollection");
  // A geometry is stored as its SRID and then its WKB.
  return is_spatial ? fmt::format("SUBSTRING({}, 5)", name) : name;
}

/// Without schemas, Debezium's times stay numbers, and its decimals and bytes stay base64.
bool reads_alike(std::string_view type, const Column& copy) {
  if (copy.declared.kind == Kind::Unknown)
    return is_among(type,
                    "tinyint smallint mediumint int double char varchar tinytext text mediumtext longtext set year");
  return is_among(type, "date datetime timestamp time") == copy.type.is_temporal();
}

class MySqlScan final : public Scan, private Image {
 public:
  MySqlScan(MySql& mysql, const Capture& capture, const TableName& table, const Layout& copy)
      : mysql_(mysql), indexes_(copy.columns.size()) {
    std::map<std::string, std::string> types;
    for (const auto& row : mysql.query(fmt::format("SELECT column_name, data_type FROM information_schema.columns "
                                                   "WHERE table_schema = {} AND table_name = {}",
                                                   MySql::quote_text(table.schema), MySql::quote_text(table.name)))) {
      types[row[0]] = lower_ascii(row[1]);
      if (capture.includes(table, row[0]) && copy.place_of(row[0]) == copy.columns.size()) skipped.push_back(row[0]);
    }
    std::vector<std::string> selected{"1"};
    for (std::size_t place = 0; place < copy.columns.size(); ++place) {
      const Column& column = copy.columns[place];
      const auto type = types.find(column.name);
      if (type == types.end() || capture.mask_of(table, column.name) || !reads_alike(type->second, column)) {
        skipped.push_back(column.name);
        continue;
      }
      compared.push_back(place);
      indexes_[place] = selected.size();
      selected.push_back(expression_of(MySql::quote_name(column.name), type->second));
    }
    sql_ = fmt::format("SELECT {} FROM {}.{}", fmt::join(selected, ", "), MySql::quote_name(table.schema),
                       MySql::quote_name(table.name));
  }

  void rows(const std::function<void(const Image&)>& take) override {
    mysql_.scan(sql_, [&](MySql::Row row) {
      row_ = row;
      take(*this);
    });
  }

 private:
  [[nodiscard]] Presence presence(std::size_t place) const override {
    return row_[indexes_[place]] ? Presence::Value : Presence::Null;
  }
  void write(std::size_t place, Cell& cell) const override { cell.text(row_[indexes_[place]].value_or("")); }

  MySql& mysql_;
  std::string sql_;
  std::vector<std::size_t> indexes_;
  MySql::Row row_;
};

class MySqlSource final : public Source {
 public:
  explicit MySqlSource(const ConnectorFile& file) : mysql_(file), capture_(file) {}

  std::vector<TableName> tables() override {
    std::vector<TableName> names;
    for (const auto& row : mysql_.query(R"(
        SELECT table_schema, table_name FROM information_schema.tables
        WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('mysql', 'sys', 'performance_schema') ORDER BY 1, 2)")) {
      if (const TableName name{row[0], row[1]}; capture_.includes(name)) names.push_back(name);
    }
    return names;
  }

  std::unique_ptr<Scan> scan(const TableName& table, const Layout& copy) override {
    return std::make_unique<MySqlScan>(mysql_, capture_, table, copy);
  }

 private:
  MySql mysql_;
  Capture capture_;
};

}  // namespace

std::unique_ptr<Source> open_mysql(const ConnectorFile& file) { return std::make_unique<MySqlSource>(file); }

}  // namespace wadi::cdc
