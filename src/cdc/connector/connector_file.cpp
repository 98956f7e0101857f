#include "cdc/connector/connector_file.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.hpp"
#include "cdc/connector/capture.hpp"
#include "landing/json/text.hpp"

namespace wadi::cdc {
namespace {

constexpr std::size_t max_name_bytes = 100;
constexpr std::size_t max_position_fields = 3;

json::value parse_leniently(std::string_view text, json::error_code& error) {
  json::parse_options options;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  return json::parse(landing::without_byte_order_mark(text), error, {}, options);
}

const json::object& object_of(const json::value& value, std::string_view what) {
  if (!value.is_object()) fail(Fault::Invalid, "{} must be a JSON object", what);
  return value.get_object();
}

std::string scalar_of(const json::value& value, std::string_view what) {
  if (value.is_structured()) fail(Fault::Invalid, "{} must be a string", what);
  return value.is_string() ? text_of(value) : readable_json(value);
}

std::string with_environment(std::string text, std::string_view key) {
  constexpr std::string_view opening = "${env:";
  for (std::size_t begin = 0; (begin = text.find(opening, begin)) != std::string::npos;) {
    const std::size_t end = text.find('}', begin);
    if (end == std::string::npos) fail(Fault::Invalid, "{} has a ${{env: that is not closed", key);
    const std::string variable = text.substr(begin + opening.size(), end - begin - opening.size());
    const char* value = secure_getenv(variable.c_str());
    if (value == nullptr) fail(Fault::Invalid, "{} needs the environment variable {}, which is not set", key, variable);
    text.replace(begin, end + 1 - begin, value);
    begin += std::strlen(value);
  }
  return text;
}

Product product_of(const std::string& connector_class) {
  const std::string name = lower_ascii(connector_class);
  if (name.contains("postgres")) return Product::Postgres;
  if (name.contains("mysql") || name.contains("mariadb")) return Product::MySql;
  return name.contains("sqlserver") ? Product::SqlServer : Product::Other;
}

/// The schema that the include lists name, if they name one alone.
std::string only_schema(const ConnectorFile& file) {
  std::set<std::string> schemas;
  for (const std::string& pattern : split(file.get("table.include.list"), ",")) {
    schemas.insert(pattern.substr(0, pattern.find_first_of(".\\[")));
  }
  for (const char* key : {"schema.include.list", "database.include.list"}) {
    const auto names = split(file.get(key), ",");
    if (names.size() == 1) return names.front();
  }
  return schemas.size() == 1 ? *schemas.begin() : "";
}

void read_wadi_member(const json::object& members, ConnectorFile& file) {
  for (const auto& [key, value] : members) {
    const std::string what = fmt::format("wadi.{}", std::string_view(key));
    if (value.is_null()) continue;
    if (key == "database") {
      file.target.database = scalar_of(value, what);
    } else if (key == "mode" && (value == "kafka" || value == "direct")) {
      file.mode = value == "kafka" ? Mode::Kafka : Mode::Direct;
    } else if (key == "mode") {
      fail(Fault::Invalid, "wadi.mode must be kafka or direct");
    } else if (key == "topics") {
      file.topics = scalar_of(value, what);
    } else if (key == "position" && value.is_array() && value.get_array().size() <= max_position_fields) {
      for (const json::value& field : value.get_array()) file.position_fields.push_back(scalar_of(field, what));
    } else if (key == "position") {
      fail(Fault::Invalid, "wadi.position must list up to {} fields of an event's source", max_position_fields);
    } else if (key == "columns") {
      for (const auto& [column, type] : object_of(value, what))
        file.overrides[column] = Type::parse(scalar_of(type, what));
    } else {
      fail(Fault::Invalid, "{} is unknown; there are database, mode, columns, position and topics", what);
    }
  }
}

}  // namespace

void apply_override(const Overrides& overrides, const TableName& table, Column& column) {
  for (const std::string& name : {table.text() + "." + column.name, table.name + "." + column.name, column.name}) {
    const auto found = overrides.find(name);
    if (found == overrides.end()) continue;
    const bool is_nullable = column.declared.nullable || found->second.nullable || found->second.is_array;
    column.declared = found->second;
    column.declared.nullable = is_nullable;
    break;
  }
  column.type = column.declared;
}

std::string connector_name_in(std::string_view text) {
  json::error_code error;
  const json::value document = parse_leniently(text, error);
  const json::value* name = document.find_pointer("/name", error);
  return name != nullptr && name->is_string() ? text_of(*name) : "";
}

ConnectorFile ConnectorFile::parse(std::string_view text, const Surroundings& surroundings) {
  json::error_code error;
  json::value document = parse_leniently(text, error);
  if (error) fail(Fault::Invalid, "the file is not JSON: {}", error.message());
  json::object members = object_of(document, "the file");

  ConnectorFile file{.name = connector_name_in(text),
                     .mode = surroundings.kafka_brokers.empty() ? Mode::Direct : Mode::Kafka};
  if (file.name.empty() || file.name.size() > max_name_bytes || file.name.contains('/')) {
    fail(Fault::Invalid, "name must be a string of 1 to {} bytes, without a slash", max_name_bytes);
  }
  for (const auto& [key, value] : object_of(members["config"], "config")) {
    if (!value.is_null()) file.config[key] = with_environment(scalar_of(value, key), key);
  }
  file.product = product_of(file.required("connector.class"));
  file.target.owner = file.target.database = file.name;
  if (!members["wadi"].is_null()) read_wadi_member(object_of(members["wadi"], "wadi"), file);
  if (file.target.database.empty()) fail(Fault::Invalid, "wadi.database must not be empty");

  file.target.default_schemas = {"public", "dbo", only_schema(file)};
  if (file.product == Product::MySql) file.target.default_schemas.insert(file.target.database);
  file.target.database = surroundings.database_of(file.target.database);

  if (file.mode == Mode::Kafka && surroundings.kafka_brokers.empty()) {
    fail(Fault::Invalid, "wadi.mode is kafka, which needs the setting kafka.brokers");
  }
  if (file.mode == Mode::Direct && file.product != Product::Postgres) {
    fail(Fault::Invalid,
         "only PostgreSQL can be read directly; {} needs the setting kafka.brokers, and wadi.mode kafka",
         file.get("connector.class"));
  }
  file.target.is_direct = file.mode == Mode::Direct;
  if (file.product == Product::Postgres) file.target.slot = file.slot();
  std::ignore = Capture(file);
  return file;
}

std::string ConnectorFile::get(const std::string& key, std::string_view otherwise) const {
  const auto found = config.find(key);
  return found == config.end() || found->second.empty() ? std::string(otherwise) : found->second;
}

std::string ConnectorFile::required(const std::string& key) const {
  std::string value = get(key);
  if (value.empty()) fail(Fault::Invalid, "config lacks {}", key);
  return value;
}

std::string ConnectorFile::redacted(std::string_view text) const {
  std::vector<std::pair<std::string, std::string>> secrets;
  for (const auto& [key, value] : config) {
    const bool is_secret = key.contains("password") || key.contains("secret") || key.contains("jaas") ||
                           key.contains("token") || key.ends_with("connection.string") || key.ends_with("database.url");
    if (is_secret && !value.empty()) secrets.emplace_back(value, landing::masked_value);
  }
  return absl::StrReplaceAll(valid_utf8(text), secrets);
}

}  // namespace wadi::cdc
