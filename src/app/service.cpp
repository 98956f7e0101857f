#include "app/service.hpp"

#include <spdlog/spdlog.h>

#include <functional>

#include "base/periodic.hpp"
#include "base/text.hpp"
#include "clickhouse/cluster.hpp"
#include "http/openapi.hpp"
#include "http/static_files.hpp"

namespace wadi::app {
namespace {

constexpr std::string_view api_types =
#include "app/api_types.yaml.inc"
    ;

/// Bounds the writer's memory, which is a few times this.
constexpr std::uint64_t max_batch_bytes = 128 << 20;

landing::LogOptions log_options(const Settings& settings) {
  // A node holds a batch of each of its partitions, and as much again that is fetched ahead.
  const std::uint64_t batch_bytes = settings.has_several_nodes() ? max_batch_bytes / 2 : max_batch_bytes;
  return {.capacity = {.records = static_cast<std::uint64_t>(settings.buffer_capacity),
                       .bytes = static_cast<std::uint64_t>(settings.buffer_bytes)},
          .batch = {.records = static_cast<std::uint64_t>(settings.batch_size), .bytes = batch_bytes},
          .flush_interval = settings.flush_interval};
}

std::unique_ptr<landing::Spool> open_spool(const Settings& settings, const DataDirectory& directory) {
  const landing::SpoolOptions options{log_options(settings), static_cast<std::uint64_t>(settings.min_free_bytes)};
  return std::make_unique<landing::Spool>(directory.path() / "spool", options);
}

clickhouse::Schema main_schema(const Settings& settings, const camel::Tables& tables) {
  clickhouse::Schema schema = tables.schema(settings.database(settings.clickhouse_database));
  schema.tables.push_back(&cdc::StateUpdate::table());
  return schema;
}

/// Connectors add databases while the server runs, so this is a query.
std::string own_databases_sql(const Settings& settings) {
  return cdc::StateUpdate::databases_sql(settings.databases());
}

cdc::Options cdc_options(const Settings& settings, const Nodes* nodes) {
  return {.directory = settings.connectors_directory,
          .kafka = {settings.kafka_brokers, settings.kafka_properties, settings.kafka_connect_url},
          .flush_interval = settings.cdc_flush_interval,
          .database_of = std::bind_front(&Settings::database, &settings),
          .running_node =
              nodes != nullptr ? std::bind_front(&Nodes::connectors_node, nodes) : std::function<std::string()>()};
}

/// The web UI keeps its state in the path, so every path that is not a file's gives its page. It holds no data, and
/// is the sign-in page too.
http::Response web_ui(const http::Request& request) {
  const std::string path = request.arguments.text("path").value_or("");
  const bool is_asset = path.starts_with("assets/");
  http::Response response = http::packaged_file("ui", is_asset || path.starts_with("favicon.") ? path : "index.html");
  response.headers.emplace_back("Cache-Control", is_asset ? "max-age=31536000, immutable" : "no-cache");
  return response;
}

}  // namespace

std::unique_ptr<clickhouse::Engine> make_engine(const Settings& settings, const DataDirectory& directory) {
  const std::string database = settings.database(settings.clickhouse_database);
  const clickhouse::Limits limits{settings.query_timeout, settings.query_memory, own_databases_sql(settings)};
  const std::vector<std::string> urls = split(settings.clickhouse_url, ", ");
  if (!settings.clickhouse_cluster.empty() && urls.empty())
    fail(Fault::Invalid, "clickhouse.cluster needs clickhouse.url");
  if (settings.clickhouse_url.empty()) return make_embedded_engine(directory.path() / "clickhouse", database, limits);
  const HttpClientOptions options{.timeout = settings.clickhouse_timeout,
                                  .user = settings.clickhouse_user,
                                  .password = settings.clickhouse_password,
                                  .ca_file = settings.clickhouse_ca_file};
  if (!settings.clickhouse_cluster.empty()) {
    return make_cluster_engine(settings.clickhouse_cluster, urls, options, database, limits);
  }
  return make_http_engine(settings.clickhouse_url, options, database, limits);
}

kafka::Subscription cdr_subscription(const Settings& settings) {
  return {.brokers = settings.kafka_brokers,
          .properties = settings.kafka_properties,
          .group = settings.database("wadi-cdr"),
          .topics = {settings.cdr_topic}};
}

Service::Service(Settings given, std::unique_ptr<DataDirectory> held)
    : settings(std::move(given)),
      directory(std::move(held)),
      masker(split(settings.masked_names, ",")),
      nodes(settings.has_several_nodes() ? std::make_unique<Nodes>(settings, directory->path(), log_options(settings))
                                         : nullptr),
      spool(nodes ? nullptr : open_spool(settings, *directory)),
      log(nodes ? static_cast<landing::Log&>(nodes->log) : *spool),
      guard(directory->path(), shared_state(), {settings.listen, !settings.tls_certificate.empty(), settings.tls_proxy},
            masker, metrics),
      tables(static_cast<int>(settings.ttl_days), static_cast<int>(settings.stats_ttl_days)),
      engine(make_engine(settings, *directory)),
      database(*engine, main_schema(settings, tables)),
      user_sql(database, own_databases_sql(settings)),
      intake(log, masker, metrics),
      camel(database, tables, intake,
            {.tenant = settings.tenant,
             .agent_timings = {settings.heartbeat_interval, settings.stale_after, settings.dead_after},
             .data_directory = directory->path(),
             .shared = shared_state()}),
      cdr(database, intake,
          {.database = settings.databases().back(),
           .ttl_days = static_cast<int>(settings.cdr_ttl_days),
           .conventions = {settings.cdr_region, settings.cdr_timezone, settings.cdr_date_format}}),
      cdc(database, intake, settings.tenant, cdc_hooks(), cdc_options(settings, nodes.get())) {
  if (nodes) nodes->log.set_feeds(spooled_feeds());
  router.add_types(api_types);
  guard.protect(router);
  camel.add_routes(router, [this] {
    if (writer_) writer_->await_attempt();
    if (nodes) nodes->log.await_batches();
  });
  cdr.add_routes(router, [this](const landing::Batch& batch) {
    imported_calls_.add(land_batch(destination({&cdr.direct_feed()}), batch).at(cdr::direct_feed_id));
  });
  cdc.add_routes(router);
  add_status_routes(*this);
  add_database_routes(*this);
  backups_.add_routes(router);
  http::add_openapi_routes(router);
  router.add({.method = "GET",
              .path = "/{path...}",
              .lane = http::Lane::Ingest,
              .role = http::Role::Anyone,
              .handler = http::answer(web_ui)});
}

Service::~Service() {
  for (auto& chore : chores_) chore.request_stop();
  chores_.clear();
  log.await_commits();
}

void Service::start(const std::string& url) {
  try {
    database.prepare();
    camel.restore();
    cdr.prepare_if_present();
    if (!settings.cdr_topic.empty()) cdr.database().prepare();
  } catch (const Error& error) {
    if (error.fault() != Fault::Unavailable) throw;
    spdlog::warn("{}; records are accepted, and wait on disk", error.what());
  }
  if (nodes) nodes->log.start();
  writer_.emplace(log, destination(spooled_feeds(), [this] { camel.prepare_to_land(); }), metrics);
  if (!settings.cdr_topic.empty()) read_cdr_topic();
  if (nodes) {
    connectors_lease_ = nodes->offer_to_run(cdc, url);
    chores_.push_back(run_periodically(hour_ms, [this] { camel.forget_long_gone_agents(); }));
  } else {
    cdc.start();
  }
  chores_.push_back(run_periodically(second_ms, [this] { camel.watch_agents(); }));
  chores_.push_back(run_periodically(second_ms, [this] { camel.maintain_storage(); }));
  chores_.push_back(run_periodically(10 * second_ms, [this] { backups_.tidy(); }));
  if (!settings.clickhouse_url.empty()) chores_.push_back(run_periodically(second_ms, [this] { database.check(); }));
}

std::string Service::ingestion_problem() const {
  const std::string write_error = log.status().write_error;
  return write_error.empty() && writer_ ? writer_->last_error() : write_error;
}

std::vector<FeedStatus> Service::feed_statuses() {
  if (nodes) nodes->log.measure();
  const auto spooled = log.status();
  std::vector<FeedStatus> statuses;
  for (const landing::Feed* feed : spooled_feeds()) {
    const std::uint64_t waiting = spooled.waiting.at(feed->id());
    statuses.push_back({feed->name(), spooled.tallies.at(feed->id()), waiting, waiting > 0 ? spooled.lag : 0});
  }
  if (const auto imported = imported_calls_.total(); imported.received > 0) statuses.push_back({"cdr-files", imported});
  if (cdr_topic_) statuses.push_back(cdr_topic_->status());
  if (const auto backlog = cdc.backlog()) statuses.push_back({"cdc", backlog->tally, backlog->waiting, backlog->lag});
  return statuses;
}

std::vector<landing::Feed*> Service::spooled_feeds() {
  std::vector<landing::Feed*> feeds = camel.feeds();
  feeds.push_back(&cdr.direct_feed());
  return feeds;
}

landing::Writer::Destination Service::destination(std::vector<landing::Feed*> feeds, std::function<void()> prepare) {
  if (!prepare) prepare = [this] { require_room_to_store(); };
  return {.engine = database,
          .tenant = settings.tenant,
          .feeds = std::move(feeds),
          .rejects = tables.rejects,
          .prepare = std::move(prepare)};
}

std::vector<std::string> Service::databases() {
  std::vector<std::string> names;
  for (const json::value& row : database.rows({own_databases_sql(settings)})) names.push_back(text_of(row.at("own")));
  return names;
}

cdc::Landing::Hooks Service::cdc_hooks() {
  return {.require_room = [this] { require_room_to_store(); },
          .store_rejects = [this](landing::Feed& feed,
                                  const landing::Batch& batch) { land_batch(destination({&feed}), batch); }};
}

void Service::read_cdr_topic() {
  const kafka::Consumer::Options options{
      .batch = {.records = static_cast<std::uint64_t>(settings.kafka_batch_size), .bytes = max_batch_bytes},
      .flush_interval = settings.flush_interval};
  cdr_topic_.emplace(cdr_subscription(settings), options, cdr.message_decoder(), destination({&cdr.kafka_feed()}),
                     metrics);
}

}  // namespace wadi::app
