#include "base/json.hpp"

#include <fmt/format.h>

#include <array>

namespace wadi {
namespace {

class Printer {
 public:
  void print(const json::value& value) {
    if (const auto* object = value.if_object()) {
      print_all('{', *object, '}');
    } else if (const auto* array = value.if_array()) {
      print_all('[', *array, ']');
    } else if (value.is_double()) {
      fmt::format_to(std::back_inserter(text), "{}", value.get_double());
    } else {
      serialize(&value);
    }
  }

  std::string text;

 private:
  void print(const json::key_value_pair& member) {
    serialize(member.key());
    text += ':';
    print(member.value());
  }

  void print_all(char opening, const auto& items, char closing) {
    text += opening;
    for (const auto& item : items) {
      if (&item != items.begin()) text += ',';
      print(item);
    }
    text += closing;
  }

  void serialize(auto leaf) {
    for (serializer_.reset(leaf); !serializer_.done();) text += serializer_.read(buffer_.data(), buffer_.size());
  }

  json::serializer serializer_;
  std::array<char, 1024> buffer_{};
};

}  // namespace

std::string readable_json(const json::value& value) {
  Printer printer;
  printer.print(value);
  return std::move(printer.text);
}

}  // namespace wadi
