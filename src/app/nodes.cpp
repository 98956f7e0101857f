#include "app/nodes.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "landing/spool/spool.hpp"

namespace wadi::app {
namespace {

constexpr std::string_view lease_kind = "lease";
constexpr const char* lease_name = "connectors";

/// The topic and its group have one name.
kafka::Subscription subscription(const Settings& settings, std::string_view purpose) {
  const std::string name = fmt::format("{}-{}", settings.database(settings.clickhouse_database), purpose);
  kafka::Properties properties = settings.kafka_properties;
  // These are meant for the call records' topic.
  for (const char* other : {"group.id", "auto.offset.reset"}) properties.erase(other);
  properties.insert(
      {{"session.timeout.ms", "10000"}, {"heartbeat.interval.ms", "1000"}, {"socket.nagle.disable", "true"}});
  return {.brokers = settings.kafka_brokers, .properties = std::move(properties), .group = name, .topics = {name}};
}

/// Refuses while records wait in the spool: they have been acknowledged, and nothing would store them.
kafka::Subscription state_subscription(const Settings& settings, const std::filesystem::path& spool) {
  if (const auto waiting = exists(spool) ? landing::Spool(spool, {}).status().used.records : 0; waiting > 0) {
    fail(Fault::Conflict, "{} records wait in {}; serve with ingestion.log=spool until they are stored", waiting,
         spool.string());
  }
  return subscription(settings, "state");
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

Nodes::Nodes(const Settings& settings, const std::filesystem::path& directory, const landing::LogOptions& options)
    : state(state_subscription(settings, directory / "spool")),
      log(subscription(settings, "log"), static_cast<int>(settings.log_partitions), options),
      lease_subscription_(subscription(settings, "state")) {
  lease_subscription_.group += "-lease";
}

std::unique_ptr<kafka::Lease> Nodes::offer_to_run(cdc::Cdc& cdc, const std::string& url) {
  const auto run = [this, &cdc, name = fmt::format("{} on {}", url, host_name())] {
    state.put(lease_kind, lease_name, json::string(name));
    spdlog::info("this node runs the connectors");
    cdc.start();
  };
  return std::make_unique<kafka::Lease>(lease_subscription_, run, [&cdc] { cdc.stop(); });
}

std::string Nodes::connectors_node() const {
  const auto leases = state.all(lease_kind);
  return leases.contains(lease_name) ? text_of(leases.at(lease_name)) : "that starts first";
}

}  // namespace wadi::app
