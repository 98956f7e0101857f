#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"

namespace wadi::http {

/// An admin may do all that the others may. An agent and a viewer share only what anyone may do.
enum class Role : std::uint8_t { Anyone, Agent, Viewer, Admin };
inline constexpr std::array<std::string_view, 4> role_names{"anyone", "agent", "viewer", "admin"};
constexpr std::string_view name_of(Role role) { return role_names.at(std::to_underlying(role)); }

/// On whose behalf a request runs.
struct Caller {
  Role role = Role::Anyone;
  /// A token's id, or that of the data directory's owner. Empty without credentials.
  std::string id;
  std::string name;
  /// The only application that it may send for; empty for all.
  std::string application;

  static Caller owner() { return {.role = Role::Admin, .id = "owner"}; }

  [[nodiscard]] bool acts_as(Role needed) const {
    return needed == Role::Anyone || role == needed || role == Role::Admin;
  }

  /// Refuses the whole request, unless it may send for that application.
  void require_application(std::string_view wanted) const {
    if (application.empty() || application == wanted) return;
    fail(Fault::Forbidden, "this token sends only for the application '{}', so nothing of this request was kept",
         application);
  }
};

}  // namespace wadi::http
