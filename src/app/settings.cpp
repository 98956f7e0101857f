#include "app/settings.hpp"

#include <unistd.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <variant>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "clickhouse/retention.hpp"

namespace wadi::app {
namespace {

struct Number {
  std::int64_t Settings::* member;
  std::int64_t least = 1;
  std::int64_t most = std::int64_t{1} << 50;
};

/// A setting whose key is continued by names that Wadi does not know.
using Map = std::map<std::string, std::string> Settings::*;

struct Setting {
  std::string_view key;
  std::variant<std::string Settings::*, Number, Map, bool Settings::*> target;
  std::string_view default_value;
  std::string_view meaning;
};

constexpr auto settings = std::to_array<Setting>({
    {"server.listen", &Settings::listen, "127.0.0.1:8081",
     "Beyond loopback it needs a token and TLS; port 0 takes a free one"},
    {"server.tls-cert", &Settings::tls_certificate, "", "A PEM file of the certificate and its chain, to serve HTTPS"},
    {"server.tls-key", &Settings::tls_key, "", "A PEM file of its key"},
    {"server.tls-proxy", &Settings::tls_proxy, "false", "`true` declares that a proxy in front does the TLS"},
    {"server.max-connections", Number{&Settings::max_connections}, "10000",
     "Beyond it, the longest idle one is closed"},
    {"server.read-timeout-ms", Number{&Settings::read_timeout, 1, day_ms}, "10000",
     "How long a request's headers may take, and its body may pause"},
    {"data-dir", &Settings::data_directory, "./wadi-data", "Holds the spool and the embedded database"},
    {"tenant", &Settings::tenant, "default", "Any other name is added to each database's, as in `wadi_acme`"},
    {"clickhouse.url", &Settings::clickhouse_url, "",
     "A ClickHouse server's HTTP or HTTPS address; none means embedded. For a cluster, every server's, between commas"},
    {"clickhouse.cluster", &Settings::clickhouse_cluster, "",
     "The name of a [cluster](cluster.md) in `remote_servers`"},
    {"clickhouse.user", &Settings::clickhouse_user, "", "The user on that server"},
    {"clickhouse.password", &Settings::clickhouse_password, "", "That user's password"},
    {"clickhouse.ca-file", &Settings::clickhouse_ca_file, "", "Certificates to trust instead of the system's"},
    {"clickhouse.timeout-ms", Number{&Settings::clickhouse_timeout, 1, day_ms}, "60000",
     "How long to wait for that server's answer"},
    {"clickhouse.database", &Settings::clickhouse_database, "wadi",
     "The Camel feed's database, and the default one of `wadi sql`"},
    {"clickhouse.ttl-days", Number{&Settings::ttl_days, 1, clickhouse::max_retention_days}, "30",
     "Retention of executions, metrics, logs, agent events and rejects"},
    {"clickhouse.stats-ttl-days", Number{&Settings::stats_ttl_days, 1, clickhouse::max_retention_days}, "365",
     "Retention of rollups"},
    {"query.timeout-ms", Number{&Settings::query_timeout, 1, day_ms}, "30000", "The time limit of each query"},
    {"query.memory-bytes", Number{&Settings::query_memory, 1 << 20}, "1073741824", "The memory limit of each query"},
    {"ingestion.log", &Settings::log, "spool", "Where accepted records wait: `spool`, or `kafka` for several nodes"},
    {"ingestion.partitions", Number{&Settings::log_partitions, 1, 1000}, "4",
     "The partitions of that Kafka topic: the most nodes that can store"},
    {"ingestion.buffer-capacity", Number{&Settings::buffer_capacity}, "1000000",
     "Records that may be accepted and not yet stored"},
    {"ingestion.buffer-bytes", Number{&Settings::buffer_bytes}, "1073741824", "The same in bytes, on disk"},
    {"ingestion.min-free-bytes", Number{&Settings::min_free_bytes, 0}, "536870912",
     "Senders get 503 while the data directory's disk has less room"},
    {"ingestion.batch-size", Number{&Settings::batch_size}, "200000", "Store a batch at this many records"},
    {"ingestion.flush-interval-ms", Number{&Settings::flush_interval, 0, day_ms}, "1000",
     "Or when its oldest record has waited this long"},
    {"masking.names", &Settings::masked_names,
     "authorization, cookie, password, passwd, passphrase, secret, token, api-key, access-key, private-key",
     "A name that contains one of these has its value masked"},
    {"agents.heartbeat-interval-ms", Number{&Settings::heartbeat_interval, 1, day_ms}, "30000", "What agents are told"},
    {"agents.stale-after-ms", Number{&Settings::stale_after, 1, day_ms}, "90000",
     "The silence that makes an agent STALE"},
    {"agents.dead-after-ms", Number{&Settings::dead_after, 1, day_ms}, "300000",
     "The further silence that makes it DEAD"},
    {"cdr.ttl-days", Number{&Settings::cdr_ttl_days, 1, clickhouse::max_retention_days}, "90",
     "Retention of call records"},
    {"cdr.topic", &Settings::cdr_topic, "", "A Kafka topic to read call records from"},
    {"cdr.region", &Settings::cdr_region, "", "The country of national phone numbers, such as `DE`"},
    {"cdr.timezone", &Settings::cdr_timezone, "UTC", "The zone of call records' times that have no offset"},
    {"cdr.date-format", &Settings::cdr_date_format, "",
     "`dmy` or `mdy` for dates such as 03/04/2026, or a strptime pattern"},
    {"connectors-dir", &Settings::connectors_directory, "./connectors", "One JSON file for each source database"},
    {"cdc.flush-interval-ms", Number{&Settings::cdc_flush_interval, 0, minute_ms}, "200",
     "How long a database's change may wait to be stored with others"},
    {"kafka.connect-url", &Settings::kafka_connect_url, "",
     "Kafka Connect's REST API, where connectors are registered"},
    {"kafka.brokers", &Settings::kafka_brokers, "", "`HOST:PORT` of one or more brokers"},
    {"kafka.batch-size", Number{&Settings::kafka_batch_size}, "1000000",
     "Store a batch from Kafka at this many records, or after `ingestion.flush-interval-ms`"},
    {"kafka.properties", &Settings::kafka_properties, "",
     "Settings for librdkafka, each as `kafka.properties.NAME`: SASL, TLS, `group.id`"},
});

void assign(Settings& values, std::string_view key, std::string_view text, std::string_view origin) {
  for (const Setting& setting : settings) {
    const auto* map = std::get_if<Map>(&setting.target);
    if (map == nullptr || !key.starts_with(setting.key)) continue;
    if (key == setting.key && text.empty()) return;
    const std::string_view name = key.substr(setting.key.size());
    if (!name.starts_with('.')) fail(Fault::Invalid, "{}: write each property as {}.NAME", origin, setting.key);
    (values.**map)[std::string(name.substr(1))] = text;
    return;
  }
  const auto* setting = std::ranges::find(settings, key, &Setting::key);
  if (setting == settings.end())
    fail(Fault::Invalid, "{}: unknown setting '{}'; `wadi settings` lists them", origin, key);
  if (const auto* flag = std::get_if<bool Settings::*>(&setting->target)) {
    if (text != "true" && text != "false") fail(Fault::Invalid, "{}: {} must be true or false", origin, key);
    values.** flag = text == "true";
    return;
  }
  const auto* number = std::get_if<Number>(&setting->target);
  if (number == nullptr) {
    values.*std::get<0>(setting->target) = text;
    return;
  }
  const auto value = parse_integer(trim(text));
  if (!value || *value < number->least || *value > number->most) {
    fail(Fault::Invalid, "{}: {} must be a whole number from {} to {}, not '{}'", origin, key, number->least,
         number->most, text);
  }
  values.*number->member = *value;
}

void assign_yaml(Settings& values, const std::string& key, const YAML::Node& node, const std::string& file) {
  if (node.IsMap()) {
    for (const auto& member : node) {
      assign_yaml(values, (key.empty() ? "" : key + ".") + member.first.as<std::string>(), member.second, file);
    }
  } else if (key.empty() && !node.IsNull()) {
    fail(Fault::Invalid, "{}: settings are written as `key: value`", file);
  } else if (node.IsSequence()) {
    // With its last comma, no list can pass for a number or a name.
    assign(values, key, fmt::format("{},", fmt::join(node.as<std::vector<std::string>>(), ",")), file);
  } else if (node.IsScalar()) {
    assign(values, key, node.Scalar(), file);
  }
}

std::string variable_of(std::string_view key) {
  std::string name = "WADI_" + upper_ascii(key);
  std::ranges::replace_if(name, [](char c) { return c == '.' || c == '-'; }, '_');
  return name;
}

/// The key that a variable stands for; empty if there is none.
std::string key_of(std::string_view variable) {
  for (const Setting& setting : settings) {
    const std::string own = variable_of(setting.key);
    if (variable == own) return std::string(setting.key);
    if (!std::holds_alternative<Map>(setting.target) || !variable.starts_with(own + "_")) continue;
    std::string name = lower_ascii(variable.substr(own.size()));
    std::ranges::replace(name, '_', '.');
    return std::string(setting.key) + name;
  }
  return "";
}

/// Other programs have variables that begin with WADI_ too, so only those in a section of the settings can be typos.
void assign_environment(Settings& values) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const auto in_section = [&](const Setting& setting) {
      return setting.key.contains('.') &&
             name.starts_with(variable_of(setting.key.substr(0, setting.key.find('.') + 1)));
    };
    const std::string key = key_of(name);
    if (!key.empty() || std::ranges::any_of(settings, in_section)) {
      assign(values, key.empty() ? name : key, assignment.substr(name.size() + 1), "environment");
    }
  }
}

void check_name(std::string_view key, const std::string& name) {
  constexpr std::size_t longest = 64;
  const auto is_plain = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-'; };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain)) {
    fail(Fault::Invalid, "{} must be 1 to {} letters, digits, _ or -, not '{}'", key, longest, name);
  }
}

}  // namespace

Settings Settings::load(const std::optional<std::string>& file, const std::vector<std::string>& assignments) {
  Settings values;
  for (const Setting& setting : settings) assign(values, setting.key, setting.default_value, "default");
  try {
    if (file) assign_yaml(values, "", YAML::Load(read_file(*file)), *file);
  } catch (const YAML::Exception& error) {
    fail(Fault::Invalid, "{} is not valid YAML: {}", file.value_or(""), error.what());
  }
  assign_environment(values);
  for (const std::string& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos) fail(Fault::Invalid, "--set takes KEY=VALUE, not '{}'", assignment);
    assign(values, assignment.substr(0, equals), assignment.substr(equals + 1), "--set");
  }
  check_name("tenant", values.tenant);
  check_name("clickhouse.database", values.clickhouse_database);
  if (!values.clickhouse_cluster.empty()) {
    check_name("clickhouse.cluster", values.clickhouse_cluster);
  } else if (values.clickhouse_url.contains(",http") || values.clickhouse_url.contains(", http")) {
    fail(Fault::Invalid, "several addresses in clickhouse.url need clickhouse.cluster");
  }
  if (values.data_directory.empty()) fail(Fault::Invalid, "data-dir must not be empty");
  if (!values.cdr_topic.empty() && values.kafka_brokers.empty()) fail(Fault::Invalid, "cdr.topic needs kafka.brokers");
  if (values.log != "spool" && !values.has_several_nodes()) {
    fail(Fault::Invalid, "ingestion.log must be spool or kafka, not '{}'", values.log);
  }
  if (values.has_several_nodes() && (values.kafka_brokers.empty() || values.clickhouse_url.empty())) {
    fail(Fault::Invalid, "ingestion.log=kafka needs kafka.brokers and clickhouse.url, which all the nodes share");
  }
  return values;
}

std::string Settings::database(const std::string& name) const {
  return tenant == "default" ? name : name + "_" + tenant;
}

std::string settings_reference() {
  std::string table = "| key | default | meaning |\n|---|---|---|\n";
  for (const Setting& setting : settings) {
    const std::string value = setting.default_value.empty() ? "none" : fmt::format("`{}`", setting.default_value);
    table += fmt::format("| `{}` | {} | {} |\n", setting.key, value, setting.meaning);
  }
  return table;
}

}  // namespace wadi::app
