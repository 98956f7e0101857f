#include "camel/otlp/from_json.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <deque>
#include <protozero/pbf_writer.hpp>

#include "landing/json/field.hpp"
#include "landing/json/text.hpp"

namespace wadi::camel::otlp {
namespace {

using landing::Field;

std::string bytes_of_hex(const Field& field) {
  const std::string_view hex = field.text();
  if (hex.size() % 2 != 0 || !std::ranges::all_of(hex, absl::ascii_isxdigit)) field.fail_kind("hexadecimal");
  return absl::HexStringToBytes({hex.data(), hex.size()});
}

std::string bytes_of_base64(const Field& field) {
  const absl::string_view text(field.text().data(), field.text().size());
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes) && !absl::WebSafeBase64Unescape(text, &bytes)) field.fail_kind("base64");
  return bytes;
}

class Converter {
 public:
  /// The result lasts until the next message of this depth is converted.
  const std::string& convert(const Field& object, const MessageType& type, std::size_t depth) {
    if (depth == buffers_.size()) buffers_.emplace_back();
    std::string& buffer = buffers_[depth];
    buffer.clear();
    protozero::pbf_writer writer(buffer);
    const auto guarded = [&](const auto& step) {
      try {
        step();
      } catch (const landing::Rejection& rejection) {
        if (!type.is_record) throw;
        writer.add_string(fault_field.number, rejection.what());
      }
    };
    guarded([&] {
      object.for_each_member([&](const Field& member) {
        const auto field = std::ranges::find(type.fields, member.name(), &FieldType::name);
        if (field != type.fields.end()) guarded([&] { add(writer, *field, member, depth); });
      });
    });
    return buffer;
  }

 private:
  void add(protozero::pbf_writer& writer, const FieldType& field, const Field& value, std::size_t depth) {
    const auto add_message = [&](const Field& object) {
      writer.add_message(field.number, convert(object, *field.message, depth + 1));
    };
    switch (field.type) {
      case Type::Text:
        if (!value.element().is_string()) value.fail_kind("a string");
        writer.add_string(field.number, value.text().data(), value.text().size());
        break;
      case Type::Id:
        writer.add_bytes(field.number, bytes_of_hex(value));
        break;
      case Type::Binary:
        writer.add_bytes(field.number, bytes_of_base64(value));
        break;
      case Type::Message:
        add_message(value);
        break;
      case Type::Messages:
        value.for_each_element(add_message);
        break;
      case Type::Bool:
        if (!value.element().is_bool()) value.fail_kind("true or false");
        writer.add_bool(field.number, value.element().get_bool().value_unsafe());
        break;
      case Type::Varint:
        writer.add_int64(field.number, value.integer().value_or(0));
        break;
      case Type::Fixed32:
        writer.add_fixed32(field.number, static_cast<std::uint32_t>(value.integer().value_or(0)));
        break;
      case Type::Fixed64:
        writer.add_sfixed64(field.number, value.integer().value_or(0));
        break;
      case Type::Double:
        writer.add_double(field.number, value.number().value_or(0));
        break;
    }
  }

  std::deque<std::string> buffers_;
};

}  // namespace

std::string protobuf_from_json(Bytes& body, const MessageType& type) {
  body.reserve(simdjson::SIMDJSON_PADDING);
  const std::string_view text = landing::without_byte_order_mark(body.view());
  if (text.empty()) return {};
  simdjson::dom::parser parser;
  landing::JsonElement root;
  auto error = parser.parse(text.data(), text.size(), /*realloc_if_needed=*/false).get(root);
  if (error != simdjson::SUCCESS) error = parser.parse(landing::repair_json(text)).get(root);
  if (error != simdjson::SUCCESS) landing::reject("malformed", "not JSON: {}", simdjson::error_message(error));
  // No number is kept as text here, so there is never a need to go back for its digits.
  landing::JsonScratch scratch{.repaired = true};
  return Converter().convert(Field(&root, "the body", scratch), type, 0);
}

}  // namespace wadi::camel::otlp
