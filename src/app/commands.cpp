#include "app/commands.hpp"

#include <unistd.h>

#include <array>
#include <iostream>

#include "app/console.hpp"
#include "app/session.hpp"
#include "app/subcommands.hpp"
#include "base/text.hpp"

namespace wadi::app {

void init(const Target& target) {
  Session(target).post("/schema", {});
  std::cout << "The schema is ready.\n";
}

void run_sql(const Target& target, const std::string& query, const std::optional<std::string>& format) {
  const std::string usual = isatty(STDOUT_FILENO) != 0 ? "PrettyCompact" : "TSV";
  Session session(target);
  session.leave_retention_alone();
  std::cout << session.post("/sql", {{"query", valid_utf8(query)}, {"format", format.value_or(usual)}});
}

void show_status(const Target& target, bool as_json) {
  Session session(target);
  session.leave_retention_alone();
  json::object status = json::parse(session.get("/status")).as_object();
  const json::array connectors = json::parse(session.get("/cdc/connectors")).as_array();
  if (as_json) {
    if (!connectors.empty()) status["connectors"] = connectors;
    std::cout << readable_json(status) << '\n';
    return;
  }
  constexpr std::array counts{"received", "stored", "duplicate", "rejected", "waiting"};
  std::cout << fmt::format("{:<14}{:>12}{:>12}\n", "feed", fmt::join(counts, ""), "lag");
  for (const auto& feed : status.at("feeds").as_array()) {
    std::cout << fmt::format("{:<14}", text_of(feed.at("name")));
    for (const char* count : counts) std::cout << fmt::format("{:>12}", integer_of(feed.at(count)));
    std::cout << fmt::format("{:>9} ms\n", integer_of(feed.at("lagMs")));
  }
  std::cout << "\nlast error: " << (status.at("lastError").is_null() ? "none" : text_of(status.at("lastError")))
            << '\n';
  if (const auto damaged = integer_of(status.at("damagedBytes")); damaged > 0) {
    std::cout << damaged << " bytes of the spool were damaged; the table `rejects` says where\n";
  }
  print_connectors(connectors);
}

void apply_retention(const Target& target, bool confirmed) {
  Session session(target);
  const json::object wanted{{"clickhouse.ttl-days", target.settings.ttl_days},
                            {"clickhouse.stats-ttl-days", target.settings.stats_ttl_days},
                            {"cdr.ttl-days", target.settings.cdr_ttl_days}};
  const json::array plan = json::parse(session.post("/retention/plan", wanted)).as_array();
  if (plan.empty()) {
    std::cout << "No table keeps data for longer than is configured; nothing to do.\n";
    return;
  }
  for (const auto& change : plan) {
    std::cout << fmt::format("{:<20} from {} to {} days, which deletes {} rows\n", text_of(change.at("table")),
                             integer_of(change.at("fromDays")), integer_of(change.at("toDays")),
                             integer_of(change.at("expiringRows")));
  }
  if (!confirmed && !confirm("Delete them for good?"))
    fail(Fault::Invalid, "nothing was changed; confirm, or pass --yes");
  session.post("/retention/apply", wanted);
  std::cout << "The retention is applied.\n";
}

}  // namespace wadi::app
