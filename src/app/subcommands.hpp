#pragma once

#include <functional>

#include "app/commands.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

// Groups of commands that declare their own options.
namespace wadi::app {

/// Call it once the arguments are parsed.
using FindTarget = std::function<Target()>;

void add_backup_commands(CLI::App& program, const FindTarget& target);
void add_token_commands(CLI::App& program, const FindTarget& target);

}  // namespace wadi::app
