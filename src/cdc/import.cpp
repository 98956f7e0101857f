#include "cdc/import.hpp"

#include "base/text.hpp"
#include "cdc/debezium/applier.hpp"
#include "landing/json/text.hpp"

namespace wadi::cdc {
namespace {

constexpr std::size_t max_listed_rejects = 100;
constexpr std::size_t max_rejects = 10'000;

/// Kafka's console tools can print a message's key before its value, with a separator between.
Message message_in(std::string_view line) {
  if (line == "null") return {};
  constexpr std::string_view separators = "\t^|";
  std::size_t key_end = line.find_first_of(separators);
  if (line.starts_with('{') && key_end != std::string_view::npos) {
    int depth = 0;
    bool is_quoted = false;
    for (key_end = 0; key_end < line.size() && (key_end == 0 || depth > 0); ++key_end) {
      const char c = line[key_end];
      if (c == '\\') ++key_end;
      if (c == '"') is_quoted = !is_quoted;
      if (!is_quoted) depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    }
  }
  if (key_end >= line.size() || !separators.contains(line[key_end])) return {.value = line};
  const std::string_view value = trim(line.substr(key_end + 1));
  if (value.empty() || value == "null") return {.key = line.substr(0, key_end)};
  return value.starts_with('{') ? Message{.key = line.substr(0, key_end), .value = value} : Message{.value = line};
}

Dialect dialect_of(const http::Arguments& arguments) {
  Dialect dialect;
  for (const std::string& column : arguments.all("column")) {
    const std::size_t equals = column.rfind('=');
    if (equals == std::string::npos) fail(Fault::Invalid, "a column's type is given as NAME=TYPE, not '{}'", column);
    dialect.overrides[column.substr(0, equals)] = Type::parse(column.substr(equals + 1));
  }
  return dialect;
}

void check_table(const MirrorTable& table, const std::vector<std::string>& key) {
  const std::string& name = table.source().name;
  if (!table.exists()) {
    if (table.storage().free_view_name(name) == name) return;
    fail(Fault::Conflict, "the name {} is too long, or belongs to a table that was not imported; choose another", name);
  }
  std::vector<std::string> known;
  for (const std::size_t place : table.layout().key) known.push_back(table.layout().columns[place].name);
  if (known != key)
    fail(Fault::Conflict, "the key of {} is {}; import with that, or into another table", name, fmt::join(known, ","));
}

}  // namespace

json::value import_events(Landing& landing, const Options& options, http::Request& request) {
  const http::Arguments& arguments = request.arguments;
  const std::string table = arguments.required("table");
  const std::size_t dot = table.find('.');
  if (dot == 0 || dot >= table.size() - 1) fail(Fault::Invalid, "table must be DATABASE.TABLE, not '{}'", table);
  const Applier::Import import{.table = {.name = table.substr(dot + 1)}, .key = arguments.list("key")};
  if (import.key.empty() || std::set(import.key.begin(), import.key.end()).size() != import.key.size()) {
    fail(Fault::Invalid, "key must name the table's key columns, each once");
  }
  const std::string origin = arguments.text("origin").value_or("the request");
  auto line = static_cast<std::uint64_t>(arguments.integer("firstLine", 1, std::int64_t{1} << 39).value_or(1));
  Dialect dialect = dialect_of(arguments);
  request.decompress();

  static std::mutex importing;
  const std::scoped_lock lock(importing);
  Target target;
  target.database = options.database_of(table.substr(0, dot));
  target.owner = "/" + target.database;
  Mirror mirror(landing, target);
  mirror.recover();
  check_table(mirror.table(import.table), import.key);
  Applier applier(mirror, std::move(dialect), "", import);
  Bookmark& bookmark = mirror.bookmark(import.table.name);

  json::array rejects;
  std::size_t rejected = 0;
  for (std::string_view rest = landing::without_byte_order_mark(request.body.view()); !rest.empty(); ++line) {
    const std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    if (trim(text).empty()) continue;
    Message message = message_in(text.ends_with('\t') ? text : trim(text));
    message.topic = origin;
    message.number = line;
    const std::string reason = applier.apply(message, bookmark);
    if (!reason.empty() && ++rejected <= max_listed_rejects) rejects.emplace_back(reason);
    if (mirror.is_full() || rejected > max_rejects) mirror.flush();
    if (rejected > max_rejects) {
      fail(Fault::Invalid, "stopped at line {}, after {} rejects. The first: {}", line, max_rejects,
           text_of(rejects.front()));
    }
  }
  MirrorTable& imported = mirror.table(import.table);
  mirror.flush();
  // Nothing can be loaded again here, so a doubt is told once.
  const std::string warning = imported.progress().error;
  if (!warning.empty()) imported.edit().error.clear();
  if (imported.progress().is_halted) imported.edit().is_halted = false;
  mirror.flush();

  const landing::Tally& tally = mirror.tally();
  return json::object{{"applied", tally.stored},
                      {"skipped", tally.duplicate},
                      {"rejected", tally.rejected},
                      {"reasons", std::move(rejects)},
                      {"warning", warning.empty() ? json::value() : json::value(warning)}};
}

}  // namespace wadi::cdc
