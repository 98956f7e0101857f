#pragma once

#include <functional>

#include "app/commands.hpp"
#include "base/json.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

// Groups of commands that declare their own options.
namespace wadi::app {

/// Call it once the arguments are parsed.
using FindTarget = std::function<Target()>;

void add_backup_commands(CLI::App& program, const FindTarget& target);
void add_token_commands(CLI::App& program, const FindTarget& target);
void add_cdc_commands(CLI::App& program, const FindTarget& target);
void add_cdc_import_command(CLI::App& cdc, const FindTarget& target);

/// The connectors' part of `wadi status`.
void print_connectors(const json::array& connectors);

}  // namespace wadi::app
