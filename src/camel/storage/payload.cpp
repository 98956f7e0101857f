#include "camel/storage/payload.hpp"

#include <array>
#include <utility>

#include "base/text.hpp"

namespace wadi::camel {
namespace {

constexpr std::size_t first_map = std::to_underlying(Part::Attributes);
constexpr std::size_t error_kind_characters = 200;

using Texts = std::array<std::string_view, first_map>;

Texts read_payload(std::string_view payload, const auto& visit_pair) {
  Texts texts;
  for (ByteReader in(payload); !in.done();) {
    const std::size_t part = in.get<std::uint8_t>();
    const std::string_view text = in.string();
    if (part < first_map) {
      texts.at(part) = text;
    } else {
      visit_pair(part - first_map, text, in.string());
    }
  }
  return texts;
}

}  // namespace

std::string_view error_kind(std::string_view payload) {
  const Texts texts = read_payload(payload, [](auto&&...) {});
  const std::string_view type = texts[std::to_underlying(Part::ErrorType)];
  const std::string_view message = texts[std::to_underlying(Part::ErrorMessage)];
  if (!type.empty()) return type;
  return message.empty() ? "Unknown" : first_characters(message, error_kind_characters);
}

PayloadColumns::PayloadColumns(clickhouse::Block* block)
    : texts_{{{block, "error_type"},
              {block, "error_message"},
              {block, "error_stack_trace"},
              {block, "input_body"},
              {block, "output_body"}}},
      maps_{{{block, "attributes"}, {block, "input_headers"}, {block, "output_headers"}}} {}

void PayloadColumns::add(std::string_view payload) {
  const Texts texts = read_payload(payload, [&](std::size_t map, std::string_view name, std::string_view value) {
    maps_.at(map).items.add(name, value);
  });
  for (std::size_t part = 0; part < first_map; ++part) texts_.at(part).add(texts.at(part));
  for (auto& map : maps_) map.end_row();
}

}  // namespace wadi::camel
