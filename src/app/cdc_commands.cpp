#include <CLI/App.hpp>
#include <iostream>

#include "app/console.hpp"
#include "app/session.hpp"
#include "app/subcommands.hpp"
#include "base/text.hpp"

namespace wadi::app {
namespace {

struct CdcOptions {
  std::string name;
  std::string table;
  bool as_json = false;
  bool drops_slot = false;
  bool keeps_slot = false;

  [[nodiscard]] json::value post(Session& session, std::string_view action, const json::object& body) const {
    session.leave_retention_alone();
    return json::parse(session.post(fmt::format("/cdc/connectors/{}/{}", url_encode(name), action), body));
  }
};

void check_source(Session& session, const CdcOptions& options) {
  const json::value answer = options.post(session, "check", {});
  const json::array& findings = answer.at("findings").as_array();
  if (options.as_json) {
    std::cout << readable_json(answer) << '\n';
  } else if (findings.empty()) {
    std::cout << options.name << " is ready.\n";
  } else {
    // The whole of it can be run as a script, so no name in a comment may end its line.
    for (const json::value& finding : findings) {
      std::cout << fmt::format("-- {}\n{}\n\n", printable(finding.at("problem").as_string()),
                               text_of(finding.at("remedy")));
    }
  }
  if (!findings.empty())
    fail(Fault::Invalid, "{} is not ready: {}", options.name, printable(findings.front().at("problem").as_string()));
}

void print_comparison(const json::value& table) {
  const std::string name = printable(table.at("source").as_string());
  if (!table.at("error").is_null()) {
    std::cout << fmt::format("{}: not compared, because {}\n", name, printable(table.at("error").as_string()));
    return;
  }
  const auto differences = integer_of(table.at("differences"));
  std::cout << fmt::format("{}: {} rows, {}{} differ\n", name, integer_of(table.at("rows")),
                           table.at("mayHaveMore").as_bool() ? "at least " : "",
                           differences == 0 ? "none" : std::to_string(differences));
  for (const json::value& entry : table.at("keys").as_array()) {
    std::cout << fmt::format("  {:<8} {}\n", text_of(entry.at("kind")), readable_json(entry.at("key")));
  }
  if (const auto busy = integer_of(table.at("busyKeys")); busy > 0)
    std::cout << "  " << busy << " keys changed too fast to be compared\n";
  if (const json::value& skipped = table.at("skippedColumns"); !skipped.as_array().empty()) {
    std::cout << "  columns not compared: " << readable_json(skipped) << '\n';
  }
}

void verify_copy(Session& session, const CdcOptions& options) {
  const json::value answer = options.post(session, "verify", {{"table", options.table}});
  if (options.as_json) std::cout << readable_json(answer) << '\n';
  std::int64_t differences = 0;
  std::int64_t not_compared = 0;
  for (const json::value& table : answer.at("tables").as_array()) {
    if (!options.as_json) print_comparison(table);
    differences += integer_of(table.at("differences"));
    not_compared += table.at("error").is_null() ? 0 : 1;
  }
  if (differences > 0 && answer.at("isBehind").as_bool()) {
    fail(Fault::Invalid, "{} keys differ, and the connector is not running or is far behind; see `wadi status`",
         differences);
  }
  if (differences > 0)
    fail(Fault::Invalid, "{} keys differ; `wadi cdc resync {}` loads the copy again", differences, options.name);
  if (not_compared > 0) fail(Fault::Invalid, "{} tables could not be compared; see `wadi status`", not_compared);
}

void resync_copy(Session& session, const CdcOptions& options) {
  const json::value answer = options.post(session, "resync", {{"table", options.table}});
  for (const json::value& table : answer.at("tables").as_array()) std::cout << printable(table.as_string()) << '\n';
  std::cout << "The server loads these again, and the old copy stays readable meanwhile. `wadi status` shows how far "
               "it is.\n";
}

void remove_connector(Session& session, const CdcOptions& options) {
  bool drops_slot = options.drops_slot;
  const json::value connectors = json::parse(session.get("/cdc/connectors"));
  for (const json::value& connector : connectors.as_array()) {
    if (connector.at("name") != options.name.c_str() || connector.at("slot").is_null() || drops_slot ||
        options.keeps_slot)
      continue;
    drops_slot =
        confirm(fmt::format("Its replication slot {} keeps PostgreSQL's log for as long as it exists. Drop it?",
                            printable(connector.at("slot").as_string())));
  }
  const json::value answer = options.post(session, "remove", {{"dropSlot", drops_slot}});
  std::cout << options.name << " is removed. Its tables stay as they are.\n";
  if (answer.at("slot").is_null()) return;
  const std::string slot = printable(answer.at("slot").as_string());
  if (answer.at("dropped").as_bool()) {
    std::cout << "The replication slot " << slot << " is dropped.\n";
    return;
  }
  std::cout << fmt::format(
      "The replication slot {0} is left, and keeps PostgreSQL's log until you run:\n"
      "SELECT pg_drop_replication_slot('{0}');\n",
      slot);
  if (drops_slot)
    fail(Fault::Conflict, "the slot is not dropped: without the connector's file, Wadi cannot reach its database");
}

std::string cell_of(const json::value& value) { return value.is_null() ? "-" : readable_json(value); }

}  // namespace

void print_connectors(const json::array& connectors) {
  for (const json::value& connector : connectors) {
    std::cout << fmt::format("\nconnector {} ({}): {}, lag {} ms", printable(connector.at("name").as_string()),
                             text_of(connector.at("mode")), text_of(connector.at("state")),
                             cell_of(connector.at("lagMs")));
    if (!connector.at("retainedWalBytes").is_null())
      std::cout << ", retained WAL " << cell_of(connector.at("retainedWalBytes")) << " bytes";
    if (!connector.at("confirmedLsn").is_null())
      std::cout << ", confirmed LSN " << text_of(connector.at("confirmedLsn"));
    std::cout << '\n';
    if (!connector.at("error").is_null()) std::cout << "  " << printable(connector.at("error").as_string()) << '\n';
    for (const json::value& table : connector.at("tables").as_array()) {
      std::cout << fmt::format("  {:<36} {:<13}{:>12} rows{:>9} ms", printable(table.at("source").as_string()),
                               text_of(table.at("state")), cell_of(table.at("rows")), cell_of(table.at("lagMs")));
      if (table.at("state") == "loading") {
        std::cout << fmt::format(", {} of about {} loaded", cell_of(table.at("loadedRows")),
                                 cell_of(table.at("expectedRows")));
      }
      if (table.at("standIns") != 0) std::cout << ", " << cell_of(table.at("standIns")) << " stand-ins";
      std::cout << '\n';
      if (!table.at("error").is_null()) std::cout << "    " << printable(table.at("error").as_string()) << '\n';
    }
  }
}

void add_cdc_commands(CLI::App& program, const FindTarget& target) {
  CLI::App* cdc = program.add_subcommand("cdc", "Work with copies of other databases' tables")->require_subcommand(1);
  const auto options = std::make_shared<CdcOptions>();
  const auto add = [&](const char* name, const char* help, void (*act)(Session&, const CdcOptions&)) {
    CLI::App* command = cdc->add_subcommand(name, help)->callback([=] {
      Session session(target());
      act(session, *options);
    });
    command->add_option("name", options->name, "The connector's name, as its file has it")->required();
    return command;
  };
  const auto add_table = [&](CLI::App* command) {
    command->add_option("--table", options->table, "This table alone, as SCHEMA.TABLE");
  };

  add("check", "Test a connector's source, and print the SQL that mends each finding", check_source)
      ->add_flag("--json", options->as_json, "As JSON");
  CLI::App* verifying =
      add("verify", "Compare a connector's copy with its source, and name the keys that differ", verify_copy);
  add_table(verifying);
  verifying->add_flag("--json", options->as_json, "As JSON");
  add_table(add("resync", "Load a connector's tables again, while the old copy stays readable", resync_copy));
  CLI::App* removing =
      add("remove", "Stop a connector for good, and offer to drop its replication slot", remove_connector);
  removing->add_flag("--drop-slot", options->drops_slot, "Drop it without asking")
      ->excludes(removing->add_flag("--keep-slot", options->keeps_slot, "Keep it without asking"));
  add_cdc_import_command(*cdc, target);
}

}  // namespace wadi::app
