#include "cdc/debezium/applier.hpp"

#include <algorithm>

#include "base/text.hpp"

// From a message's bytes to an Event and its table.

namespace wadi::cdc {
namespace {

using landing::Field;
using landing::JsonElement;
using landing::Rejection;

constexpr std::size_t max_remembered_shapes = 10'000;

/// The key's columns and values, without the wrapper that has its schema.
json::object key_payload(std::string_view text) {
  json::error_code error;
  json::value key = json::parse(text, error);
  if (key.is_object() && key.get_object().size() == 2 && key.get_object().contains("schema") &&
      key.get_object().contains("payload")) {
    key = json::value(key.at("payload"));
  }
  if (key.is_null() && !error) return {};
  if (!key.is_object())
    landing::reject("invalid", "the message's key is not a JSON object; use the JsonConverter for keys");
  return key.get_object();
}

}  // namespace

Applier::Applier(Mirror& mirror, Dialect dialect, std::string prefix, std::optional<Import> import)
    : mirror_(mirror),
      dialect_(std::move(dialect)),
      prefix_(std::move(prefix)),
      import_(std::move(import)),
      visitor_{
          .take = std::bind_front(&Applier::take, this),
          .reject = [this](std::size_t, const Rejection& rejection, std::string_view) { rejection_ = rejection; }} {}

std::string Applier::apply(const Message& message, Bookmark& bookmark) {
  message_ = &message;
  bookmark_ = &bookmark;
  topic_ = &topics_[absl::string_view(message.topic.data(), message.topic.size())];
  table_ = nullptr;
  shape_ = nullptr;
  is_delete_ = false;
  rejection_.reset();

  std::string_view text = message.value.value_or("");
  try {
    if (message.value) {
      read(text = unwrap(text));
    } else if (bookmark.is_after_delete || !message.key || (import_ && !message.key->starts_with('{'))) {
      mirror_.skip();
    } else {
      read(*message.key);
    }
  } catch (const Rejection& rejection) {
    rejection_ = rejection;
  }
  bookmark.is_after_delete = is_delete_;
  if (!rejection_) return "";

  const std::string place =
      import_ ? fmt::format("{}, line", message.topic) : fmt::format("topic {}, offset", message.topic);
  const std::string reason = mirror_.masked(fmt::format("{} {}: {}", place, message.number, rejection_->what()));
  mirror_.reject({.position = message.number, .code = rejection_->code(), .reason = reason, .payload = text});
  if (import_) return reason;
  if (table_ != nullptr) {
    table_->exists() ? table_->doubt(reason) : table_->halt(reason);
    return reason;
  }
  bookmark.is_after_gap = true;
  for (MirrorTable* table : mirror_.tables_of(message.topic)) table->doubt(reason);
  return reason;
}

/// A schema is several times the size of its payload, so one that is known is not parsed again.
std::string_view Applier::unwrap(std::string_view value) {
  constexpr std::string_view opening = R"({"schema":)";
  constexpr std::string_view between = R"(},"payload":)";
  if (!value.starts_with(opening) || !value.ends_with("}}")) return value;
  if (topic_->wrapper.empty() || !value.starts_with(topic_->wrapper)) {
    const std::size_t end = value.find(between);
    if (end == std::string_view::npos || value[end + between.size()] != '{') return value;
    topic_->shape = shape_for(value.substr(opening.size(), end + 1 - opening.size()));
    topic_->wrapper = value.substr(0, end + between.size());
  }
  shape_ = topic_->shape;
  return value.substr(topic_->wrapper.size(), value.size() - topic_->wrapper.size() - 1);
}

Shape Applier::shape_for(std::string_view schema) {
  if (shapes_.size() == max_remembered_shapes) shapes_.clear();
  Shape& shape = shapes_[absl::string_view(schema.data(), schema.size())];
  if (shape) return shape;
  json::error_code error;
  const json::value parsed = json::parse(schema, error);
  if (error) landing::reject("malformed", "the schema is not JSON: {}", error.message());
  return shape = std::make_shared<const std::vector<FieldShape>>(shape_of(parsed));
}

void Applier::read(std::string_view text) {
  if (!trim(text).starts_with('{')) landing::reject("malformed", "not a JSON object, as a Debezium event is");
  body_.truncate(0);
  body_.append(text);
  landing::read_json_records(body_, visitor_);
}

void Applier::take(const Field& root) {
  JsonElement schema;
  JsonElement payload;
  const simdjson::dom::object members = root.element().get_object().value_unsafe();
  if (members.size() != 2 || members["schema"].get(schema) != simdjson::SUCCESS ||
      members["payload"].get(payload) != simdjson::SUCCESS) {
    take_event(Event(root));
  } else if (payload.is_null()) {
    mirror_.skip();
  } else {
    if (!schema.is_null()) shape_ = shape_for(Field(&schema, "schema", root.scratch()).text());
    take_event(Event(Field(&payload, "payload", root.scratch())));
  }
}

void Applier::take_event(const Event& event) {
  using enum Event::Operation;
  table_ = event.operation == None ? nullptr : table_of(event);
  if (table_ == nullptr) {
    mirror_.skip();
    return;
  }
  if (table_->progress().identity != message_->topic && !import_) table_->edit().identity = message_->topic;
  if (std::exchange(bookmark_->is_after_gap, false)) {
    table_->doubt(
        fmt::format("events of topic {} before offset {} could not be read", message_->topic, message_->number));
  }
  if (!message_->value) {
    take_tombstone(event);
    return;
  }
  is_delete_ = event.operation == Delete;
  const std::string marker = event.operation <= Create ? lower_ascii(event.source("snapshot")) : "";
  const bool is_incremental = marker == "incremental";
  if (!is_incremental && (event.operation == Read || (!marker.empty() && marker != "false"))) {
    load(event, *table_, marker);
  } else {
    change(event, *table_, is_incremental);
  }
}

MirrorTable* Applier::table_of(const Event& event) {
  std::string_view schema = event.source("schema");
  if (schema.empty()) schema = event.source("db");
  const std::string_view name = event.source("table");
  if (import_) {
    MirrorTable& table = mirror_.table(import_->table);
    const std::string identity = name.empty() ? "" : fmt::format("{}.{}", schema, name);
    const std::string& known = table.progress().identity;
    if (identity.empty() || identity == known) return &table;
    if (!known.empty() && table.exists()) {
      landing::reject("invalid", "the event is of {}, and this table holds {}; import it into another", identity,
                      known);
    }
    table.edit().identity = identity;
    return &table;
  }

  // One connector's prefix can begin another's.
  if (const std::string_view sender = event.source("name"); !event.is_flat && sender.size() > prefix_.size() &&
                                                            sender.starts_with(prefix_) &&
                                                            sender[prefix_.size()] == '.') {
    return nullptr;
  }
  if (!event.is_flat && !name.empty()) {
    if (topic_->table == nullptr || topic_->table->source().name != name || topic_->table->source().schema != schema) {
      topic_->table = &mirror_.table({std::string(schema), std::string(name)});
    }
    return topic_->table;
  }
  if (topic_->table != nullptr) return topic_->table;
  if (const auto known = mirror_.tables_of(message_->topic); !known.empty()) return topic_->table = known.front();
  if (!message_->value) return nullptr;
  const auto parts =
      split(message_->topic.substr(message_->topic.starts_with(prefix_ + ".") ? prefix_.size() : 0), ".");
  return topic_->table =
             &mirror_.table({parts.size() > 1 ? parts[parts.size() - 2] : "", parts.empty() ? "" : parts.back()});
}

std::vector<std::string> Applier::key_names() const {
  if (import_) return import_->key;
  std::vector<std::string> names;
  for (const auto& member : key_payload(message_->key.value_or("null"))) {
    // A transform that routes several tables to one topic adds this.
    if (member.key() != "__dbz__physicalTableIdentifier") names.emplace_back(member.key());
  }
  return names;
}

}  // namespace wadi::cdc
