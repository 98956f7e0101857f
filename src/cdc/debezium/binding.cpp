#include "cdc/debezium/binding.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "base/short_text.hpp"
#include "landing/json/text.hpp"

namespace wadi::cdc {
namespace {

using Form = Spelling::Form;
using landing::Field;
using landing::JsonElement;

constexpr std::size_t max_inferred_columns = 4096;

/// What Debezium puts in an array of UUIDs for its default placeholder.
constexpr std::string_view uuid_placeholder = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

/// Debezium reports a default that is a function, such as now(), as the type's zero.
bool may_be_computed(const Event& event, const FieldShape& field) {
  const std::string text = readable_json(field.default_value);
  const bool is_zero = text == "0" || text == R"("")" || text == R"("AA==")" || text.starts_with(R"("1970-01-01)") ||
                       text.starts_with(R"("00000000-)") || text.starts_with(R"("00:00:00)") ||
                       field.default_value.is_object();
  return is_zero && (field.type.is_temporal() || event.source("connector") != "mysql");
}

/// MySQL's schema leaves out a default that is an expression. The first event after the change may give it away: by an
/// old row that has a value, or by a new one with an instant.
bool hints_at_default(const Event& event, const FieldShape& field) {
  if (event.source("file").empty()) return false;
  const auto& row = event.before ? event.before : event.after;
  JsonElement value;
  const bool has_value = row && (*row)[field.name].get(value) == simdjson::SUCCESS && !value.is_null();
  return has_value && (event.before || field.type.kind == Kind::Instant);
}

void take_default(const Event& event, const FieldShape& field, const Spelling& spelling, Column& column) {
  column.is_fill_known = field.default_value.is_null() ? field.type.nullable && !hints_at_default(event, field)
                                                       : !may_be_computed(event, field);
  if (field.default_value.is_null()) return;
  set_fill(column, [&](Cell& cell) {
    // The event is still being read, so this needs a parser of its own.
    simdjson::dom::parser parser;
    const JsonElement value = parser.parse(landing::repair_json(readable_json(field.default_value)));
    landing::JsonScratch scratch{.repaired = true};
    write_value(Field(&value, field.name, scratch), spelling, cell);
  });
}

Spelling spelling_of(const Event& event, const FieldShape& field) {
  const bool is_verbatim =
      (field.spelling.form == Form::Json || field.spelling.form == Form::Enum) && event.source("connector") != "mysql";
  return is_verbatim ? Spelling() : field.spelling;
}

void add_inferred(const Event& event, const TableName& table, const Dialect& dialect, Layout& layout) {
  for (const auto& row : {event.after, event.before}) {
    if (!row) continue;
    for (const auto member : *row) {
      if (!event.is_column(member.key) || layout.place_of(member.key) < layout.columns.size()) continue;
      if (layout.columns.size() == max_inferred_columns) {
        landing::reject("too-long", "the table would have more than {} columns", max_inferred_columns);
      }
      Column& column = layout.columns.emplace_back(Column{.name = std::string(member.key), .is_fill_known = false});
      column.declared.nullable = true;
      apply_override(dialect.overrides, table, column);
      if (column.declared.kind == Kind::Unknown && !member.value.is_null()) {
        column.type = column.type.with_values_of(inferred_type(Field(&member.value, member.key, event.scratch)));
      }
    }
  }
}

/// The placeholder is given as text, as base64, in a map, or as the element or the bytes of an array.
bool is_placeholder(JsonElement value, std::string_view placeholder) {
  if (std::string_view text; value.get(text) == simdjson::SUCCESS) {
    if (text.size() < placeholder.size() || text.size() > (2 * placeholder.size()) + 7) return false;
    if (text == placeholder || text == uuid_placeholder) return true;
    const absl::string_view bytes(placeholder.data(), placeholder.size());
    return text.ends_with("\"}") ? text == fmt::format(R"({{"{0}":"{0}"}})", placeholder)
                                 : text == absl::Base64Escape(bytes) || text == absl::BytesToHexString(bytes);
  }
  simdjson::dom::array elements;
  if (value.get(elements) != simdjson::SUCCESS) return false;
  if (elements.size() == 1) return is_placeholder(*elements.begin(), placeholder);
  if (elements.size() != placeholder.size()) return false;
  const auto* expected = placeholder.begin();
  for (const JsonElement element : elements) {
    if (std::int64_t byte = 0; element.get(byte) != simdjson::SUCCESS || byte != *expected++) return false;
  }
  return true;
}

}  // namespace

Layout layout_of(const Event& event, const Shape& shape, const MirrorTable& table, const Layout& earlier,
                 const std::vector<std::string>& key, const Dialect& dialect) {
  Layout layout;
  if (shape) {
    for (const FieldShape& field : *shape) {
      if (!event.is_column(field.name)) continue;
      if (layout.place_of(field.name) < layout.columns.size()) {
        landing::reject("invalid", "the schema has two columns named {}", field.name);
      }
      Column& column = layout.columns.emplace_back(Column{.name = field.name, .declared = field.type});
      apply_override(dialect.overrides, table.source(), column);
      if (earlier.place_of(field.name) == earlier.columns.size())
        take_default(event, field, spelling_of(event, field), column);
    }
  } else {
    layout.columns = earlier.columns;
    add_inferred(event, table.source(), dialect, layout);
  }
  if (layout.columns.empty()) landing::reject("invalid", "the event has no columns");

  for (const std::string& name : key) {
    layout.key.push_back(layout.place_of(name));
    if (layout.key.back() == layout.columns.size())
      landing::reject("missing", "the event has no column {}, its key", name);
    Column& column = layout.columns[layout.key.back()];
    if (!shape && layout.key.back() >= earlier.columns.size()) column.declared.nullable = column.type.nullable = false;
  }
  return layout;
}

std::vector<Spelling> spellings_of(const Event& event, const Shape& shape, const Layout& layout,
                                   const Dialect& dialect) {
  std::vector<Spelling> spellings(layout.columns.size());
  for (std::size_t place = 0; place < spellings.size(); ++place) {
    const Column& column = layout.columns[place];
    if (shape) {
      const auto field = std::ranges::find(*shape, column.name, &FieldShape::name);
      if (field != shape->end()) spellings[place] = spelling_of(event, *field);
    } else if (column.declared.kind == Kind::Decimal && !dialect.has_decimal_text) {
      spellings[place] = {Form::Decimal, column.declared.scale};
    }
  }
  return spellings;
}

bool JsonImage::read(const Event& event, simdjson::dom::object row, const Layout& layout) {
  const std::size_t count = layout.columns.size();
  scratch_ = &event.scratch;
  values_.resize(count);
  presences_.assign(count, Presence::Null);
  given_ = 0;
  stranger_ = {};
  std::size_t place = 0;
  for (const auto member : row) {
    if (place == count || !same_text(layout.columns[place].name, member.key)) {
      if (!event.is_column(member.key)) continue;
      place = layout.place_of(member.key);
      if (place == count) {
        stranger_ = member.key;
        return false;
      }
    }
    values_[place] = member.value;
    if (!member.value.is_null()) presences_[place] = Presence::Value;
    ++given_;
    ++place;
  }
  return true;
}

void JsonImage::find_unchanged(std::string_view placeholder) {
  for (std::size_t place = 0; place < presences_.size(); ++place) {
    if (presences_[place] == Presence::Value && is_placeholder(values_[place], placeholder)) {
      presences_[place] = Presence::Unchanged;
    }
  }
}

void JsonImage::write(std::size_t place, Cell& cell) const {
  write_value(Field(&values_[place], cell.column().name, *scratch_), (*spellings_)[place], cell);
}

}  // namespace wadi::cdc
