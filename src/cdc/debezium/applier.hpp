#pragma once

#include <absl/container/flat_hash_map.h>

#include "cdc/debezium/binding.hpp"
#include "landing/json/records.hpp"

namespace wadi::cdc {

/// A Kafka message, or a line of a file.
struct Message {
  std::optional<std::string_view> key;
  /// A tombstone has none.
  std::optional<std::string_view> value;
  std::string_view topic;
  /// Its offset, or its line.
  std::uint64_t number = 0;
  /// A header says that it is the second half of a change of key.
  bool has_moved = false;
  std::function<std::optional<std::string_view>(const char* name)> header = [](const char*) { return std::nullopt; };
};

/// Applies Debezium's events to a mirror, in whichever form they come.
class Applier {
 public:
  /// For a file, whose events all go to one table.
  struct Import {
    TableName table;
    std::vector<std::string> key;
  };

  /// `prefix` is the connector's, and begins its topics' names.
  Applier(Mirror& mirror, Dialect dialect, std::string prefix, std::optional<Import> import = std::nullopt);

  /// Gives the reason if it rejects the message; its table is then marked. `bookmark` is its topic's.
  std::string apply(const Message& message, Bookmark& bookmark);

 private:
  /// What the last messages of a topic looked like. Nearly all look like the one before.
  struct Topic {
    std::string wrapper;
    Shape shape;
    MirrorTable* table = nullptr;
  };

  /// The form of event that a table's layout was last compared with.
  struct Binding {
    bool is_bound = false;
    Shape shape;
    std::string key_wrapper;
    std::vector<Spelling> spellings;
  };

  std::string_view unwrap(std::string_view value);
  Shape shape_for(std::string_view schema);
  void read(std::string_view text);
  void take(const landing::Field& root);
  void take_event(const Event& event);
  void take_tombstone(const Event& key);
  MirrorTable* table_of(const Event& event);
  [[nodiscard]] std::vector<std::string> key_names() const;

  void load(const Event& event, MirrorTable& table, std::string_view marker);
  void change(const Event& event, MirrorTable& table, bool is_incremental);
  Version version_in(const Event& event, MirrorTable& table, bool is_incremental);
  /// Reads the event's rows, following a change of layout. False if the event is a replay from before one.
  bool bind(const Event& event, MirrorTable& table, const Version& version);
  bool read_images(const Event& event, const Layout& layout);
  void take_key(MirrorTable& table, const Version& version, Millis committed_at);

  Mirror& mirror_;
  const Dialect dialect_;
  const std::string prefix_;
  const std::optional<Import> import_;
  absl::flat_hash_map<std::string, Topic> topics_;
  absl::flat_hash_map<std::string, Shape> shapes_;
  std::map<const MirrorTable*, Binding> bindings_;
  const landing::RecordVisitor visitor_;
  Bytes body_;
  JsonImage before_;
  JsonImage after_;

  // Of the message under way.
  const Message* message_ = nullptr;
  Bookmark* bookmark_ = nullptr;
  Topic* topic_ = nullptr;
  Shape shape_;
  MirrorTable* table_ = nullptr;
  std::optional<landing::Rejection> rejection_;
  bool is_delete_ = false;
};

}  // namespace wadi::cdc
