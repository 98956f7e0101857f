#include "cdc/debezium/event.hpp"

#include "base/text.hpp"

namespace wadi::cdc {
namespace {

using landing::JsonElement;
using simdjson::SUCCESS;
using simdjson::dom::object;

Event::Operation operation_of(std::string_view code) {
  constexpr std::string_view codes = "rcudtm";
  if (code.size() != 1 || !codes.contains(code.front())) {
    landing::reject("invalid", "op must be c, u, d, r or t, not '{}'", first_characters(code, 20));
  }
  return static_cast<Event::Operation>(codes.find(code.front()));
}

std::optional<object> row_of(JsonElement value, std::string_view name) {
  if (value.is_null()) return std::nullopt;
  if (!value.is_object())
    landing::reject("invalid", "{} must be an object: only events of tables can be mirrored", name);
  return value.get_object().value_unsafe();
}

bool has(object members, std::string_view name) { return members[name].error() == SUCCESS; }

/// Decimal digits; hexadecimal ones between colons or slashes, as log sequence numbers are; or a file's name that ends
/// in a number.
Wide number_in(std::string_view text, std::string_view name) {
  const bool is_hexadecimal = text.find_first_of(":/") != std::string_view::npos;
  const std::string_view digits = is_hexadecimal ? text : text.substr(text.rfind('.') + 1);
  Wide number = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const char c = digits[i];
    if (c == '/') number <<= 4 * (8 - std::min<std::size_t>(8, digits.size() - i - 1));
    if (c == ':' || c == '/') continue;
    const int digit = is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10;
    const int base = is_hexadecimal ? 16 : 10;
    number = (number * base) + digit;
    if (!is_alphanumeric(c) || digit >= base || (number >> Position::wide_bits) != 0) {
      landing::reject("invalid", "source.{} must be a position of up to {} bits, not '{}'", name, Position::wide_bits,
                      first_characters(text, 60));
    }
  }
  return number;
}

}  // namespace

Event::Event(const landing::Field& payload) : scratch(payload.scratch()) {
  object members;
  if (payload.element().get(members) != SUCCESS) landing::reject("invalid", "an event must be a JSON object");
  std::optional<std::string_view> code;
  std::array<JsonElement, 2> rows;
  std::array<bool, 2> has_row{};
  for (const auto [name, value] : members) {
    if (name == "before" || name == "after") {
      rows.at(name == "after" ? 1 : 0) = value;
      has_row.at(name == "after" ? 1 : 0) = true;
    } else if (name == "source" && value.is_object()) {
      source_ = value.get_object().value_unsafe();
    } else if (name == "op" && value.is_string()) {
      code = value.get_string().value_unsafe();
    }
  }
  if (!source_ && !(code && (has_row[0] || has_row[1]))) {
    read_flat(members);
    return;
  }
  if (!code) {
    if (has_row[0] || has_row[1]) landing::reject("missing", "the event has no op");
    return;
  }
  operation = operation_of(*code);
  if (has_row[0]) before = row_of(rows[0], "before");
  if (has_row[1]) after = row_of(rows[1], "after");
  if (!after && operation <= Operation::Update) landing::reject("missing", "an event with op {} needs after", *code);
}

void Event::read_flat(object row) {
  const bool is_heartbeat = row.size() == 1 && has(row, "ts_ms");
  const bool marks_transaction = has(row, "status") && has(row, "event_count") && has(row, "data_collections");
  if (is_heartbeat || marks_transaction) return;
  is_flat = true;
  source_ = row;
  const std::string_view code = source("op");
  operation = code.empty() ? Operation::Update : operation_of(code);
  if (source("deleted") == "true") operation = Operation::Delete;
  (operation == Operation::Delete ? before : after) = row;
}

std::optional<JsonElement> Event::find(std::string_view name) const {
  JsonElement value;
  if (!source_) return std::nullopt;
  const bool is_found = is_flat ? (*source_)[fmt::format("__source_{}", name)].get(value) == SUCCESS ||
                                      (*source_)[fmt::format("__{}", name)].get(value) == SUCCESS
                                : (*source_)[name].get(value) == SUCCESS;
  return is_found && !value.is_null() ? std::optional(value) : std::nullopt;
}

std::string_view Event::source(std::string_view name) const {
  const auto value = find(name);
  return value ? landing::Field(&*value, name, scratch).text() : std::string_view();
}

Millis Event::committed_at() const {
  const auto value = find("ts_ms");
  Millis time = 0;
  return value && value->get(time) == SUCCESS ? time : 0;
}

std::optional<Wide> Event::source_number(std::string_view name) const {
  const auto value = find(name);
  if (!value) return std::nullopt;
  if (std::uint64_t number = 0; value->get(number) == SUCCESS) return number;
  const std::string_view text = landing::Field(&*value, name, scratch).text();
  return text.empty() || text == "NULL" ? std::nullopt : std::optional(number_in(text, name));
}

}  // namespace wadi::cdc
