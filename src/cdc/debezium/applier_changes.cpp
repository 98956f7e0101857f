#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "cdc/debezium/applier.hpp"
#include "cdc/debezium/ordering.hpp"
#include "landing/json/text.hpp"

// What an Event does to its table.

namespace wadi::cdc {
namespace {

constexpr std::string_view keyless_remedy =
    "it has no key, and its changes do not carry the old row; give it a primary key, or in PostgreSQL run ALTER TABLE "
    "... REPLICA IDENTITY FULL";

/// The part of a key that is the same in every message of a table: its schema, if it has one.
std::string_view wrapper_of(const std::optional<std::string_view>& key) {
  if (!key) return "none";
  return key->starts_with(R"({"schema":)") ? key->substr(0, key->rfind(R"(,"payload":)")) : "";
}

/// Whether a row of the snapshot at `snapshot` is the first that its table gets of it.
bool begins_snapshot(const MirrorTable& table, const Version& snapshot, bool is_first, bool is_last, bool is_import) {
  const Progress& progress = table.progress();
  if (!table.exists() || (!progress.is_loading && snapshot.position() == Position())) return true;
  // A file can be imported twice. In a topic, each message is read once.
  if (is_import) return snapshot > progress.snapshot && (is_first || !progress.is_loading);
  if (!progress.is_loading)
    return snapshot != progress.snapshot || is_first || progress.wants_reload ||
           (is_last && table.layout().key.empty());
  // It was interrupted. At the same position the rows are the same, and with a key they do no harm twice.
  return snapshot == progress.snapshot ? is_first && table.layout().key.empty() : is_first || is_last;
}

}  // namespace

void Applier::load(const Event& event, MirrorTable& table, std::string_view marker) {
  const Progress& progress = table.progress();
  // PostgreSQL's `sequence` says nothing about a snapshot.
  Position position = position_of(event, dialect_.position_fields, {}).value_or(Position());
  if (event.source_number("lsn") && dialect_.position_fields.empty()) position.major = 0;
  const Version snapshot(1, position);
  const bool is_first = marker.starts_with("first");
  const bool is_last = marker.starts_with("last");

  const auto offset = static_cast<std::int64_t>(message_->number);
  if (!import_ && offset == progress.loaded_at_offset && snapshot == progress.snapshot) {
    mirror_.skip();
    return;
  }
  const bool is_resync = progress.resync_offset >= 0 && offset >= progress.resync_offset;
  if (is_resync || begins_snapshot(table, snapshot, is_first, is_last, import_.has_value())) {
    // Only a snapshot that is known to be whole may take away the rows that it lacks.
    const bool is_whole =
        is_first || is_resync || (!import_ && (is_last || progress.wants_reload || table.layout().key.empty()));
    if (is_whole || !table.exists()) {
      const std::int64_t awaited = is_resync ? -1 : progress.resync_offset;
      table.begin_load(layout_of(event, shape_, table, {}, key_names(), dialect_), awaited);
      bindings_.erase(&table);
    } else {
      ++table.edit().generation;
      table.edit().origins.clear();
    }
    table.edit().snapshot = snapshot;
    table.edit().is_loading = true;
  }

  const Version version(progress.generation);
  if (progress.is_halted) {
    mirror_.drop();
  } else if ((import_ && snapshot < progress.snapshot) || version < progress.floor || !bind(event, table, version)) {
    mirror_.skip();
  } else {
    table.load(after_, message_->number);
  }
  if (is_last && progress.is_loading) {
    table.edit().loaded_at_offset = offset;
    table.finish_load();
  }
}

Version Applier::version_in(const Event& event, MirrorTable& table, bool is_incremental) {
  Progress& progress = table.edit();
  const Version latest = std::max(progress.high, Version(progress.generation, {.minor = 1}));
  if (is_incremental) return latest.next();
  const auto position = position_of(event, dialect_.position_fields, progress.high.position());
  if (!position) return Version(progress.generation, {.major = latest.position().major + 1});

  const Version version = version_of(event, *position, progress);
  if (!table.exists() || !table.layout().key.empty()) return version;
  // Rows that PostgreSQL's COPY has loaded share a position, and without a key only their versions keep them apart.
  const std::uint64_t run = hash64(message_->header("__debezium.context.runId").value_or(""));
  const bool shares = std::exchange(progress.last_run, run) == run && event.operation == Event::Operation::Create &&
                      event.source_number("lsn") && version.generation() == progress.last.generation() &&
                      *position == progress.last.position();
  return shares ? progress.last.next() : version;
}

void Applier::change(const Event& event, MirrorTable& table, bool is_incremental) {
  using enum Event::Operation;
  if (const std::int64_t awaited = table.progress().resync_offset;
      awaited >= 0 && std::cmp_greater_equal(message_->number, awaited)) {
    // The snapshot had no row of it.
    table.load_nothing();
    bindings_.erase(&table);
  }
  if (table.progress().is_loading) table.finish_load();
  if (table.progress().is_halted) {
    mirror_.drop();
    return;
  }
  const Version version = version_in(event, table, is_incremental);
  const Millis committed_at = event.committed_at();
  const bool has_row = event.before || event.after;
  if (version < table.progress().floor || (event.operation != Truncate && has_row && !bind(event, table, version))) {
    table.progress().is_halted ? mirror_.drop() : mirror_.skip();
    return;
  }

  const bool is_keyless = table.exists() && table.layout().key.empty();
  if (event.operation == Truncate) {
    table.truncate(version);
  } else if (is_keyless && (event.operation == Update || event.operation == Delete) &&
             (event.is_flat || !event.before || !before_.is_whole())) {
    table.halt(keyless_remedy);
    mirror_.drop();
  } else if (event.operation == Delete && event.before) {
    table.apply(version, &before_, nullptr, committed_at);
  } else if (event.operation == Delete) {
    table.exists() ? take_key(table, version, committed_at) : mirror_.skip();
  } else {
    if (event.operation == Update || message_->has_moved || table.follows_delete(version)) {
      after_.find_unchanged(dialect_.placeholder);
    }
    // A row's old key may be unknown: under PostgreSQL's default identity, `before` has only the primary key.
    const auto has_value = [&](std::size_t place) { return before_.presence(place) == Presence::Value; };
    const bool has_before =
        event.operation == Update && event.before && std::ranges::all_of(table.layout().key, has_value);
    if (has_before) before_.find_unchanged(dialect_.placeholder);
    table.apply(version, has_before ? &before_ : nullptr, &after_, committed_at);
  }
  table.edit().last = version;
}

void Applier::take_tombstone(const Event& key) {
  if (!table_->exists() || table_->progress().is_halted || table_->layout().key.empty()) {
    mirror_.skip();
    return;
  }
  if (!key.after) landing::reject("invalid", "the tombstone's key is not a row");
  take_key(*table_, version_in(key, *table_, /*is_incremental=*/true), 0);
}

void Applier::take_key(MirrorTable& table, const Version& version, Millis committed_at) {
  if (!message_->key || !message_->key->starts_with('{')) {
    landing::reject("missing", "the delete has no before and no key, so it does not say which row it is about");
  }
  // The event is still being read, so its key needs a parser of its own.
  simdjson::dom::parser parser;
  landing::JsonElement key;
  if (parser.parse(landing::repair_json(*message_->key)).get(key) != simdjson::SUCCESS) {
    landing::reject("malformed", "the message's key is not JSON");
  }
  landing::JsonScratch scratch{.repaired = true};
  Shape shape;
  if (landing::JsonElement schema; key["schema"].get(schema) == simdjson::SUCCESS && key["payload"].is_object()) {
    if (!schema.is_null()) shape = shape_for(landing::Field(&schema, "schema", scratch).text());
    key = key["payload"].value_unsafe();
  }
  const Event row(landing::Field(&key, "the key", scratch));
  if (!row.after || !before_.read(row, *row.after, table.layout())) {
    landing::reject("invalid", "the message's key has a column that the table lacks");
  }
  const std::vector<Spelling> spellings = spellings_of(row, shape, table.layout(), dialect_);
  before_.spell_as(spellings);
  table.apply(version, &before_, nullptr, committed_at);
}

bool Applier::read_images(const Event& event, const Layout& layout) {
  return (!event.before || before_.read(event, *event.before, layout)) &&
         (!event.after || after_.read(event, *event.after, layout));
}

bool Applier::bind(const Event& event, MirrorTable& table, const Version& version) {
  Binding& binding = bindings_[&table];
  const std::string_view key_wrapper = import_ ? "" : wrapper_of(message_->key);
  const bool looks_alike = binding.is_bound && binding.shape == shape_ && binding.key_wrapper == key_wrapper;
  if (!looks_alike || !read_images(event, table.layout())) {
    Layout layout = layout_of(event, shape_, table, table.layout(), key_names(), dialect_);
    if (shape_ && table.exists() && evolve(table.layout(), layout).layout != table.layout()) {
      if (version < table.progress().high && !table.progress().is_loading) return false;
      table.edit().floor = version;
    }
    table.follow(std::move(layout));
    if (table.progress().is_halted) return false;
    binding = {true, shape_, std::string(key_wrapper), spellings_of(event, shape_, table.layout(), dialect_)};
    if (!read_images(event, table.layout())) {
      const bool is_before = event.before && !before_.stranger().empty();
      landing::reject("invalid", "the event has the column {}, and its schema does not",
                      (is_before ? before_ : after_).stranger());
    }
  }
  if (event.after && !after_.is_whole() && !import_ && version > table.progress().high) {
    table.doubt("its events no longer have all of its columns, and carry no schema that says why");
  }
  before_.spell_as(binding.spellings);
  after_.spell_as(binding.spellings);
  return true;
}

}  // namespace wadi::cdc
