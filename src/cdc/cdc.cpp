#include "cdc/cdc.hpp"

#include "cdc/actions.hpp"
#include "cdc/import.hpp"

namespace wadi::cdc {
namespace {

constexpr std::string_view api_types =
#include "cdc/api_types.yaml.inc"
    ;

}  // namespace

Cdc::Cdc(clickhouse::Engine& engine, landing::Intake& intake, const std::string& tenant, Landing::Hooks hooks,
         Options options)
    : options_(std::move(options)),
      landing_(engine, intake, tenant, std::move(hooks)),
      connectors_(landing_, options_),
      report_(landing_, connectors_) {}

void Cdc::add_routes(http::Router& router) {
  router.add_types(api_types);
  router.add_api(
      {.method = "GET",
       .path = "/cdc/connectors",
       .summary = "Change data capture: Each connector and its tables",
       .response = "Connector[]",
       .handler = http::answer_json([this](const auto&) { return report_.connectors(/*with_rows=*/true); })});

  const auto add_action = [&](std::string_view name, std::string_view summary, const std::string& body,
                              const std::string& response, auto act) {
    router.add_api({.method = "POST",
                    .path = fmt::format("/cdc/connectors/{{name}}/{}", name),
                    .summary = fmt::format("Change data capture: {}", summary),
                    .body = body,
                    .response = response,
                    .handler = http::answer_json(std::move(act))});
  };
  const auto bound = [this](auto action) {
    return [this, action](const http::Arguments& arguments) {
      if (const std::string referral = connectors_.referral(); !referral.empty())
        throw Error(Fault::Conflict, referral);
      return action(landing_, connectors_, arguments);
    };
  };
  add_action("check", "Test the source's settings, privileges and tables", "", "SourceCheck",
             std::bind_front(check, std::ref(connectors_)));
  add_action("verify", "Compare the copy with its source", "TableChoice", "Verification", bound(verify));
  add_action("resync", "Load tables again; the old copy stays readable meanwhile", "TableChoice", "Resync",
             bound(resync));
  add_action("remove", "Stop a connector for good, and set its file aside; its tables stay", "RemovalRequest",
             "Removal", bound(cdc::remove));

  router.add_api({.method = "POST",
                  .path = "/cdc/events",
                  .summary = "Change data capture: Apply Debezium events, one a line, to one table",
                  .query = "EventImport",
                  .body = "text/plain",
                  .response = "ImportAccount",
                  .handler = http::answer([this](http::Request& request) {
                    return http::json_response(import_events(landing_, options_, request));
                  })});
}

std::optional<Cdc::Backlog> Cdc::backlog() {
  Backlog backlog{.tally = landing_.tally()};
  bool is_in_use = backlog.tally.received > 0;
  for (const auto& [name, entry] : connectors_.all()) {
    if (!entry.connector || entry.is_removed || !connectors_.referral().empty()) continue;
    const Health health = entry.connector->health();
    backlog.waiting += health.waiting;
    backlog.lag = std::max(backlog.lag, health.lag);
    is_in_use = true;
  }
  return is_in_use ? std::optional(backlog) : std::nullopt;
}

}  // namespace wadi::cdc
