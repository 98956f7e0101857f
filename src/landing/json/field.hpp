#pragma once

#include <simdjson.h>

#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/time.hpp"
#include "landing/reject.hpp"

namespace wadi::landing {

using JsonElement = simdjson::dom::element;

/// Lives while one record is decoded.
struct JsonScratch {
  /// Whether the record went through `repair_json`.
  bool repaired = false;
  /// Texts that are not in the record as they stand. A list takes no memory while it is empty.
  std::list<std::string> texts;
};

/// Thrown when a number's exact digits are wanted; the record is then repaired and decoded again.
struct ExactNumbersNeeded : std::exception {};

/// A member of a record, or its absence. Reading it as something that it is not rejects the record.
class Field {
 public:
  Field(const JsonElement* value, std::string_view name, JsonScratch& scratch)
      : value_(value), name_(name), scratch_(scratch) {}

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] std::string_view name() const { return name_; }

  /// A string's content, or the JSON of any other value; empty when absent.
  [[nodiscard]] std::string_view text() const {
    std::string_view text;
    if (value_ == nullptr) return text;
    return value_->get(text) == simdjson::SUCCESS && !scratch_.repaired ? text : converted_text();
  }

  /// A name or an id: a string or number of limited length.
  [[nodiscard]] std::string_view label() const {
    const std::string_view label = text();
    if (value_ != nullptr && (label.size() > max_label_bytes || !value_->is_string())) check_label(label);
    return label;
  }

  [[nodiscard]] std::optional<std::int64_t> integer() const {
    if (value_ == nullptr) return std::nullopt;
    std::int64_t value = 0;
    return value_->get(value) == simdjson::SUCCESS ? value : converted_integer();
  }

  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::optional<Millis> instant() const {
    return value_ == nullptr ? std::nullopt : std::optional(given_instant());
  }

  /// Calls `visit` with a Field for each member that is not null.
  void for_each_member(const auto& visit) const {
    if (value_ == nullptr) return;
    simdjson::dom::object object;
    if (value_->get(object) != simdjson::SUCCESS) fail_kind("an object");
    for (const auto member : object) {
      if (!member.value.is_null()) visit(Field(&member.value, member.key, scratch_));
    }
  }

  /// Calls `visit` with a Field, of this one's name, for each element that is not null.
  void for_each_element(const auto& visit) const {
    if (value_ == nullptr) return;
    simdjson::dom::array array;
    if (value_->get(array) != simdjson::SUCCESS) fail_kind("an array");
    for (const JsonElement element : array) {
      if (!element.is_null()) visit(Field(&element, name_, scratch_));
    }
  }

  [[nodiscard]] const Field& required() const {
    if (value_ == nullptr || (value_->is_string() && value_->get_string_length().value_unsafe() == 0)) fail_missing();
    return *this;
  }

  [[noreturn]] void fail_kind(std::string_view expected) const;

  [[nodiscard]] const JsonElement& element() const { return *value_; }
  [[nodiscard]] JsonScratch& scratch() const { return scratch_; }

  static constexpr std::size_t max_label_bytes = 4096;

 private:
  [[nodiscard]] std::string_view converted_text() const;
  [[nodiscard]] std::int64_t converted_integer() const;
  [[nodiscard]] Millis given_instant() const;
  void check_label(std::string_view label) const;
  [[noreturn]] void fail_missing() const;

  const JsonElement* value_;
  std::string_view name_;
  JsonScratch& scratch_;
};

/// The member names that a decoder knows, each with its value of the enumeration `Slot`. A slot's first name is its
/// own; later ones are aliases, which count only where that is absent.
template <typename Slot>
class MemberNames {
 public:
  static constexpr std::size_t max_slots = 32;

  struct Entry {
    std::string_view name;
    Slot slot{};
    bool is_alias = false;
  };

  constexpr MemberNames(std::initializer_list<Entry> entries) { add(entries); }

  /// These names and more.
  [[nodiscard]] constexpr MemberNames with(std::initializer_list<Entry> entries) const {
    MemberNames names = *this;
    names.add(entries);
    return names;
  }

  [[nodiscard, gnu::always_inline]] const Entry* find(std::string_view name) const {
    if (name.empty()) return nullptr;
    for (std::size_t index = hash(name); !table_[index].name.empty(); index = (index + 1) % table_size) {
      if (same_text(table_[index].name, name)) return &table_[index];
    }
    return nullptr;
  }

  [[nodiscard]] std::string_view name_of(Slot slot) const { return own_names_[std::to_underlying(slot)]; }

 private:
  static constexpr std::size_t table_size = 256;
  static constexpr std::size_t hash(std::string_view name) {
    const auto at = [&](std::size_t index) { return std::size_t{static_cast<unsigned char>(name[index])}; };
    return ((name.size() * 29) + (at(0) * 7) + (at(name.size() / 2) * 3) + at(name.size() - 1)) % table_size;
  }

  constexpr void add(std::initializer_list<Entry> entries) {
    for (Entry entry : entries) {
      std::string_view& own_name = own_names_.at(std::to_underlying(entry.slot));
      entry.is_alias = !own_name.empty();
      if (!entry.is_alias) own_name = entry.name;
      std::size_t index = hash(entry.name);
      while (!table_.at(index).name.empty()) index = (index + 1) % table_size;
      table_.at(index) = entry;
    }
  }

  std::array<Entry, table_size> table_{};
  std::array<std::string_view, max_slots> own_names_{};
};

/// An object's known members, found in one pass. Unknown and null members are ignored.
template <typename Slot>
class Members {
 public:
  Members(const MemberNames<Slot>& names, const Field& object) : names_(names), scratch_(object.scratch()) {
    object.for_each_member([&](const Field& member) {
      const auto* entry = names.find(member.name());
      if (entry == nullptr || (entry->is_alias && has(entry->slot))) return;
      present_ |= 1U << std::to_underlying(entry->slot);
      std::construct_at(&values_[std::to_underlying(entry->slot)].element, member.element());
    });
  }

  Field operator[](Slot slot) const {
    return {has(slot) ? &values_[std::to_underlying(slot)].element : nullptr, names_.name_of(slot), scratch_};
  }

  [[nodiscard]] bool has(auto... slots) const { return (present_ & ((1U << std::to_underlying(slots)) | ...)) != 0; }

 private:
  /// Left uninitialised until its member is found: a record has an object for each step.
  union Value {
    Value() {}  // NOLINT(modernize-use-equals-default): the default would be deleted
    JsonElement element;
  };

  const MemberNames<Slot>& names_;
  JsonScratch& scratch_;
  std::uint32_t present_ = 0;
  std::array<Value, MemberNames<Slot>::max_slots> values_;
};

}  // namespace wadi::landing
