#pragma once

#include <absl/container/flat_hash_map.h>

#include "cdc/postgres/loader.hpp"
#include "cdc/postgres/pgoutput.hpp"

namespace wadi::cdc::postgres {

/// Decides, from the catalog, which tables take the stream's changes and which have to be loaded; and applies changes.
class FollowedTables {
 public:
  /// Tables whose copy has failed, and when they may be tried again.
  using Retries = std::map<TableName, Millis>;

  FollowedTables(const ConnectorFile& file, Connection& connection, Mirror& mirror, Retries& retries);

  /// Reads the catalog, and marks or halts the tables that it has overtaken.
  void review();

  /// Follows an ALTER that no change has come after, once the stream is past it.
  void follow_idle(Lsn streamed);

  /// The tables to be loaded, which are then left alone.
  std::set<TableName> hand_over();

  void describe(Relation relation);
  void change(std::uint32_t relation, const Position& position, TextImage* before, TextImage* after,
              Millis committed_at);
  void truncate(std::uint32_t relation, const Position& position);

 private:
  struct Route {
    Relation relation;
    bool is_resolved = false;
    /// Null if its changes are passed over.
    MirrorTable* table = nullptr;
    bool is_bound = false;
    bool is_partition = false;
    std::vector<TextImage::Source> sources;
  };

  void review_table(const SourceTable& source);
  void overtake(MirrorTable& table, std::string_view reason);
  /// Null if the change is not to be applied.
  Route* route_for(std::uint32_t relation, const Position& position);
  void bind(Route& route);
  bool take_sources(Route& route, const Layout& layout);

  const bool copies_rows_;
  Connection& connection_;
  Mirror& mirror_;
  Retries& retries_;
  Catalog catalog_;
  /// The log's end before and after the catalog was last found changed.
  Lsn read_from_ = 0;
  Lsn read_until_ = 0;
  std::set<TableName> altered_;
  std::set<TableName> handed_over_;
  absl::flat_hash_map<std::uint32_t, Route> routes_;
};

}  // namespace wadi::cdc::postgres
