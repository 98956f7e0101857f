#include "cdc/postgres/catalog.hpp"
#include "cdc/sources/scan.hpp"

namespace wadi::cdc {
namespace {

using namespace postgres;

class PostgresScan final : public Scan {
 public:
  PostgresScan(Connection& connection, const SourceTable& table, const Layout& copy, Mode mode)
      : connection_(connection), table_(table), sources_(copy.columns.size()) {
    for (const Column& column : table.layout.columns) {
      if (copy.place_of(column.name) == copy.columns.size()) skipped.push_back(column.name);
    }
    for (std::size_t place = 0; place < copy.columns.size(); ++place) {
      const Column& column = copy.columns[place];
      const std::size_t index = table.layout.place_of(column.name);
      const bool is_there = index < table.layout.columns.size();
      if (is_there &&
          (mode == Mode::Direct || reads_alike(table.layout.columns[index], table.sources[index].reading, column))) {
        sources_[place] = table.sources[index];
        compared.push_back(place);
      } else {
        skipped.push_back(column.name);
      }
    }
  }

  void rows(const std::function<void(const Image&)>& take) override {
    TextImage row;
    row.sources = &sources_;
    for (const std::string& row_source : table_.row_sources) {
      connection_.copy_out(table_.copy_sql(row_source), [&](std::span<char> line) {
        row.read_copy_line(line);
        take(row);
      });
    }
  }

 private:
  /// Without schemas, Debezium's times stay numbers, and its decimals and bytes stay base64.
  static bool reads_alike(const Column& source, const Reading& reading, const Column& copy) {
    if (reading.mask || reading.differs_in_debezium || source.type.is_array != copy.type.is_array) return false;
    if (copy.declared.kind == Kind::Unknown)
      return !source.type.is_temporal() && source.type.kind != Kind::Decimal && reading.form == Reading::Form::Plain;
    return source.type.is_temporal() == copy.type.is_temporal() &&
           (reading.form != Reading::Form::Interval || copy.type.kind == Kind::Text);
  }

  Connection& connection_;
  const SourceTable& table_;
  std::vector<TextImage::Source> sources_;
};

class PostgresSource final : public Source {
 public:
  explicit PostgresSource(const ConnectorFile& file)
      : mode_(file.mode), connection_(file, Connection::Purpose::Queries), catalog_(connection_, file) {
    catalog_.refresh();
  }

  std::vector<TableName> tables() override {
    std::vector<TableName> names;
    for (const auto& [name, table] : catalog_.tables()) names.push_back(name);
    return names;
  }

  std::unique_ptr<Scan> scan(const TableName& table, const Layout& copy) override {
    const SourceTable& source = catalog_.tables().at(table);
    if (source.layout.columns.empty()) fail(Fault::Conflict, "none of its columns is captured");
    return std::make_unique<PostgresScan>(connection_, source, copy, mode_);
  }

 private:
  Mode mode_;
  Connection connection_;
  Catalog catalog_;
};

}  // namespace

std::unique_ptr<Source> open_postgres(const ConnectorFile& file) { return std::make_unique<PostgresSource>(file); }

}  // namespace wadi::cdc
