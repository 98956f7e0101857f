#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>

#include "app/commands.hpp"
#include "app/subcommands.hpp"

namespace wadi::app {
namespace {

/// The options that every command takes, before or after its name.
class CommonOptions {
 public:
  explicit CommonOptions(CLI::App& program) {
    program.add_option("--config", config_file_, "A YAML file of settings")->type_name("FILE");
    program.add_option("--data-dir", data_directory_, "The spool and the embedded database [./wadi-data]")
        ->type_name("DIR");
    program.add_option("--listen", listen_, "The address to serve at [127.0.0.1:8081]")->type_name("HOST:PORT");
    program.add_option("--clickhouse", clickhouse_, "Use this ClickHouse server, not the embedded one")
        ->type_name("URL");
    program.add_option("--set", assignments_, "Any setting; `wadi settings` lists them")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    program.add_option("--server", server_url_, "Work through this Wadi server")->type_name("URL");
    program.add_option("--token", token_, "A token for --server; the variable keeps it from other users")
        ->type_name("TOKEN")
        ->envname("WADI_TOKEN");
    program.add_option("--ca-file", ca_file_, "Certificates to trust for --server")->type_name("FILE");
  }

  [[nodiscard]] Target target() const {
    std::vector<std::string> assignments = assignments_;
    if (data_directory_) assignments.push_back("data-dir=" + *data_directory_);
    if (listen_) assignments.push_back("server.listen=" + *listen_);
    if (clickhouse_) assignments.push_back("clickhouse.url=" + *clickhouse_);
    return {.settings = Settings::load(config_file_, assignments),
            .server_url = server_url_,
            .token = token_,
            .ca_file = ca_file_};
  }

  /// The demo's directory lies beside the configured one, unless the command names one.
  [[nodiscard]] Settings settings_to_serve(bool with_demo) const {
    Settings settings = target().settings;
    if (with_demo && !data_directory_) settings.data_directory += "-demo";
    return settings;
  }

 private:
  std::optional<std::string> config_file_;
  std::optional<std::string> data_directory_;
  std::optional<std::string> listen_;
  std::optional<std::string> clickhouse_;
  std::optional<std::string> server_url_;
  std::string token_;
  std::string ca_file_;
  std::vector<std::string> assignments_;
};

void add_import_options(CLI::App& command, ImportOptions& options) {
  command.add_option("file", options.files, "CSV or JSON lines, plain, gzip or zstd; - is standard input")->required();
  command.add_option("--profile", options.profile, "The layout: asterisk, freeswitch or a profile's file");
  command.add_option("--region", options.region, "The country of national numbers, such as DE [cdr.region]");
  command.add_option("--timezone", options.timezone, "The zone of times without an offset [cdr.timezone]");
  command.add_option("--date-format", options.date_format, "dmy, mdy or a strptime pattern [cdr.date-format]");
  command.add_flag("--json", options.as_json, "Print the account as JSON");
}

}  // namespace

int run_command_line(int argc, char** argv) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("wadi"));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
  // A command's one line says what went wrong; only the server keeps a log.
  spdlog::set_level(spdlog::level::off);

  CLI::App program("Wadi lands event streams in ClickHouse exactly once, and lets you search and chart them.", "wadi");
  program.set_version_flag("--version", "wadi " WADI_VERSION);
  program.require_subcommand(1)->fallthrough();
  program.footer("Every command takes --config, --data-dir, --set and the other options of `wadi --help`.\n");
  const auto options = std::make_unique<CommonOptions>(program);

  bool with_demo = false;
  auto* serving = program.add_subcommand("serve", "Run the server")->callback([&] {
    spdlog::set_level(spdlog::level::info);
    serve(options->settings_to_serve(with_demo), with_demo);
  });
  serving->add_flag("--demo", with_demo, "Send made-up traffic, into a data directory of its own");

  std::string query;
  std::optional<std::string> format;
  auto* sql = program.add_subcommand("sql", "Run one read-only query")->callback([&] {
    run_sql(options->target(), query, format);
  });
  sql->add_option("query", query, "The query")->required();
  sql->add_option("--format", format, "A ClickHouse output format [a table on a terminal, TSV in a pipe]");

  program.add_subcommand("init", "Create, migrate and verify the schema")->callback([&] { init(options->target()); });

  bool as_json = false;
  program.add_subcommand("status", "Show each feed's counts, lag and last error")
      ->callback([&] { show_status(options->target(), as_json); })
      ->add_flag("--json", as_json, "As JSON");

  bool confirmed = false;
  program.add_subcommand("retention", "Change how long data is kept")
      ->require_subcommand(1)
      ->add_subcommand("apply", "Say what the configured retention would delete, and apply it once confirmed")
      ->callback([&] { apply_retention(options->target(), confirmed); })
      ->add_flag("-y,--yes", confirmed, "Do not ask");

  ImportOptions import_options;
  add_import_options(*program.add_subcommand("cdr", "Work with call records")
                          ->require_subcommand(1)
                          ->add_subcommand("import", "Load files of call records")
                          ->callback([&] { import_call_records(options->target(), import_options); }),
                     import_options);

  add_cdc_commands(program, [&] { return options->target(); });
  add_token_commands(program, [&] { return options->target(); });
  add_backup_commands(program, [&] { return options->target(); });

  program.add_subcommand("settings", "List the settings")->callback([] { std::cout << settings_reference(); });

  try {
    program.parse(argc, argv);
    return EXIT_SUCCESS;
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto unknown = program.remaining();
    std::cerr << "wadi: " << (unknown.empty() ? error.what() : "unknown argument " + unknown.front())
              << "; see `wadi --help`\n";
  } catch (const std::exception& error) {
    std::cerr << "wadi: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}

}  // namespace wadi::app
