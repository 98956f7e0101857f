#include "cdr/normalise/fields.hpp"

#include <charconv>

#include "base/text.hpp"
#include "landing/json/field.hpp"

namespace wadi::cdr {
namespace {

constexpr auto known_members = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return landing::MemberNames<Member>{{member_names[Index], static_cast<Member>(Index)}...};
}(std::make_index_sequence<member_names.size()>());

}  // namespace

Fields JsonFields::read(const landing::Field& record) {
  Fields fields{};
  record.for_each_member([&](const landing::Field& member) {
    const auto* known = known_members.find(member.name());
    if (known == nullptr) return;
    if (std::uint64_t number = 0; member.element().is_uint64() && member.element().get(number) == simdjson::SUCCESS) {
      auto& digits = digits_[known->slot];
      fields[known->slot] = {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr};
    } else {
      fields[known->slot] = trim(member.label());
    }
  });
  return fields;
}

}  // namespace wadi::cdr
