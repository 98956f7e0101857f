#include "camel/otlp/wire.hpp"

#include <absl/strings/escaping.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"
#include "landing/reject.hpp"

namespace wadi::camel::otlp {
namespace {

/// In messages, of which a nested list takes two and a nested map three.
constexpr std::size_t max_depth = 100;

void read_message(std::string_view message, const MessageType& type, json::value& result, std::size_t depth);

void read_field(Reader& in, const FieldType& field, json::value& result, std::size_t depth) {
  switch (field.type) {
    case Type::Text:
      result = valid_utf8(in.bytes());
      break;
    case Type::Id:
      result = hex_of(in.bytes());
      break;
    case Type::Binary:
      result = absl::Base64Escape(in.get_bytes());
      break;
    case Type::Message:
      read_message(in.bytes(), *field.message, result, depth + 1);
      break;
    case Type::Messages:
      if (field.message == &pair_type) {
        const std::string_view pair = in.bytes();
        json::object& pairs = result.is_object() ? result.get_object() : result.emplace_object();
        read_message(bytes_of(pair, value_field::value), any_value_type,
                     pairs[valid_utf8(bytes_of(pair, value_field::name))], depth + 2);
      } else {
        json::array& elements = result.is_array() ? result.get_array() : result.emplace_array();
        read_message(in.bytes(), *field.message, elements.emplace_back(nullptr), depth + 1);
      }
      break;
    case Type::Bool:
      result = in.get_uint64() != 0;
      break;
    case Type::Varint:
      result = in.get_int64();
      break;
    case Type::Fixed32:
      result = in.get_fixed32();
      break;
    case Type::Fixed64:
      result = in.get_sfixed64();
      break;
    case Type::Double:
      const double number = in.get_double();
      result = std::isfinite(number) ? json::value(number) : json::value(fmt::format("{}", number));
      break;
  }
}

void read_message(std::string_view message, const MessageType& type, json::value& result, std::size_t depth) {
  if (depth > max_depth) landing::reject("too-deep", "a value nests more than {} messages deep", max_depth);
  // These three only wrap a value, and stand for it.
  const bool is_wrapper = &type == &any_value_type || &type == &array_type || &type == &pairs_type;
  if (&type == &array_type) {
    result.emplace_array();
  } else if (&type != &any_value_type) {
    result.emplace_object();
  }
  for (Reader in(message); in.next();) {
    const auto field = std::ranges::find(type.fields, in.tag_and_type(), &FieldType::key);
    if (field == type.fields.end()) {
      in.skip();
    } else {
      read_field(in, *field, is_wrapper ? result : result.get_object()[field->name], depth);
    }
  }
}

bool is_all_ascii(std::string_view bytes) {
  char all = 0;
  for (const char c : bytes) all = static_cast<char>(all | c);
  return is_ascii(all);
}

}  // namespace

void Reader::pass() {
  if (tag_and_type() == fault_field.key()) landing::reject("invalid", "{}", valid_utf8(bytes()));
  skip();
}

std::string hex_of(std::string_view bytes) { return absl::BytesToHexString({bytes.data(), bytes.size()}); }

std::string json_of(std::string_view message, const MessageType& type) {
  json::value result;
  read_message(message, type, result, 0);
  return result.is_string() ? text_of(result) : readable_json(result);
}

std::string json_of_damaged(std::string_view message, const MessageType& type) {
  json::value result;
  try {
    read_message(message, type, result, 0);
  } catch (const std::exception&) {
    result.get_object()["unreadableFromHere"] = true;
  }
  return readable_json(result);
}

std::string_view Texts::text(std::string_view bytes) {
  return is_all_ascii(bytes) || simdjson::validate_utf8(bytes) ? bytes : keep(valid_utf8(bytes));
}

std::string_view Texts::value(std::string_view any_value) {
  Reader in(any_value);
  if (!in.next()) return {};
  return in.tag_and_type() == value_field::text.key() ? text(in.bytes()) : keep(json_of(any_value, any_value_type));
}

Attribute Texts::attribute(std::string_view pair) {
  Attribute attribute;
  for (Reader in(pair); in.next();) {
    if (in.tag_and_type() == value_field::name.key()) {
      attribute.name = text(in.bytes());
    } else if (in.tag_and_type() == value_field::value.key()) {
      attribute.value = value(in.bytes());
    } else {
      in.skip();
    }
  }
  return attribute;
}

}  // namespace wadi::camel::otlp
