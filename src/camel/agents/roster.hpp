#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "base/file.hpp"
#include "camel/agents/registry.hpp"
#include "landing/shared_state.hpp"

namespace wadi::camel {

/// What each instance said when it last registered, in a file of JSON lines beside the spool.
///
/// A record that names only its instance takes its application from here, and that is part of its identity. So this
/// must be known from the first request after a crash, with or without ClickHouse.
class Roster {
 public:
  /// With a `shared` state, the file is only read, and what the nodes record is adopted.
  Roster(std::filesystem::path path, landing::SharedState* shared);

  /// Makes sure that an instance is known if any node had registered it at `time`.
  void look_for(std::string_view instance, Millis time) const;

  void adopt(const std::string& instance, const std::optional<Agent>& agent);

  [[nodiscard]] bool knows(std::string_view instance) const;

  /// The default owner for an unknown instance.
  [[nodiscard]] Owner owner_of(std::string_view instance) const;

  /// Gives an agent the routes and the start time that it registered with.
  void complete(Agent& agent) const;

  /// Returns once it is on disk.
  void put(const Agent& agent);

  void forget(const Owner& owner);

 private:
  struct Entry {
    Owner owner;
    std::vector<std::string> routes;
    Millis started_at = 0;
    /// Rises with each change, so that the oldest can go.
    std::uint64_t turn = 0;
  };

  static std::string line_of(const std::string& instance, const Entry& entry);
  void rewrite();

  std::filesystem::path path_;
  landing::SharedState* shared_;
  /// Held while the file changes. Decoders never wait for it.
  std::mutex file_mutex_;
  std::uint64_t turns_ = 0;
  std::size_t lines_ = 0;
  mutable std::mutex entries_mutex_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace wadi::camel
