#pragma once

#include <optional>
#include <string>

#include "app/settings.hpp"

namespace wadi::app {

/// Where a command works: through the given server; else on the data directory, or through the server that holds it.
struct Target {
  Settings settings;
  std::optional<std::string> server_url;
  /// For that server.
  std::string token;
  std::string ca_file;
};

struct ImportOptions {
  std::vector<std::string> files;
  std::optional<std::string> profile;
  std::string region;
  std::string timezone;
  std::string date_format;
  bool as_json = false;
};

/// Runs until SIGTERM or SIGINT.
void serve(Settings settings, bool with_demo);

void init(const Target& target);
void run_sql(const Target& target, const std::string& query, const std::optional<std::string>& format);
void show_status(const Target& target, bool as_json);
void apply_retention(const Target& target, bool confirmed);
void import_call_records(const Target& target, const ImportOptions& options);

/// Parses the arguments and runs the command. Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace wadi::app
