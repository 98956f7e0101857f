#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <mutex>

#include "clickhouse/cluster.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::array<std::string_view, 6> outage_codes{"(ALL_CONNECTION_TRIES_FAILED)", "(NETWORK_ERROR)",
                                                       "(ATTEMPT_TO_READ_AFTER_EOF)",   "(SOCKET_TIMEOUT)",
                                                       "(CANNOT_READ_ALL_DATA)",        "(ALL_REPLICAS_ARE_STALE)"};

bool begins_with_any(std::string_view sql, std::initializer_list<std::string_view> words) {
  sql.remove_prefix(std::min(sql.find_first_not_of(" \n"), sql.size()));
  return std::ranges::any_of(words, [&](std::string_view word) { return sql.starts_with(word); });
}

/// Queries go to any one server, and from there through the Distributed tables. Rows go straight to their shard, since
/// only there can an insert test for its own batch.
class ClusterEngine final : public Engine {
 public:
  ClusterEngine(std::string name, const std::vector<std::string>& urls, const HttpClientOptions& options,
                std::string database, Limits limits)
      : cluster_{.name = std::move(name), .database = std::move(database)} {
    limits.spans_shards = true;
    for (const std::string& url : urls) engines_.push_back(make_http_engine(url, options, cluster_.database, limits));
  }

  std::string execute(Role role, const Query& query, std::string_view format) override {
    if (begins_with_any(query.sql, {"CREATE", "ALTER", "DELETE", "DROP", "TRUNCATE"})) {
      fail(Fault::Internal, "this statement would reach one server of the cluster alone: {}", query.sql);
    }
    const std::size_t attempts = begins_with_any(query.sql, {"INSERT"}) ? 1 : engines_.size();
    for (std::size_t attempt = 1, chosen = preferred_;; ++attempt) {
      try {
        return engines_[chosen]->execute(role, query, format);
      } catch (const StatementError& error) {
        const std::string_view report = error.what();
        if (std::ranges::none_of(outage_codes, [&](std::string_view code) { return report.contains(code); })) throw;
        fail(Fault::Unavailable, "a shard of the cluster {} does not answer, so there is no whole result. {}",
             cluster_.name, report);
      } catch (const Error& error) {
        if (error.fault() != Fault::Unavailable) throw;
        preferred_ = chosen = (chosen + 1) % engines_.size();
        if (attempt == attempts) throw;
      }
    }
  }

  void insert(const Insert& insert) override {
    const std::vector<Server> shards = shards_of(*this);
    if (insert.shard_key.empty()) {
      shards.front().engine.insert(share_of(shards.front(), insert));
    } else {
      // After a failure, the futures' destructors wait for the other shards.
      std::vector<std::future<void>> inserts;
      inserts.reserve(shards.size());
      for (const Server& shard : shards) {
        Insert share = share_of(shard, insert);
        if (share.native.empty()) continue;
        inserts.push_back(std::async(std::launch::async, &Engine::insert, &shard.engine, std::move(share)));
      }
      for (auto& one : inserts) one.get();
    }
    // The search for repeats may read any replica, so each must have a batch before the next begins.
    await_replicas(*this, insert.table);
  }

  const Cluster* cluster() override {
    const std::scoped_lock lock(discovering_);
    if (cluster_.servers.empty()) discover();
    return &cluster_;
  }

 private:
  static Insert share_of(const Server& shard, Insert insert) {
    const std::string table = shard.rows_table(insert.table);
    insert.stored_test = absl::StrReplaceAll(insert.stored_test, {{insert.table, table}});
    insert.table = table;
    if (!insert.native_by_shard.empty()) {
      insert.native = insert.native_by_shard.at(shard.shard - 1);
    } else if (!insert.shard_key.empty()) {
      insert.row_condition = fmt::format("{} % {} = {}", insert.shard_key, shard.cluster->shards, shard.shard - 1);
    }
    return insert;
  }

  /// Asks each server for the cluster's definition, and for its own place in it.
  void discover() {
    Query query;
    query.sql = fmt::format(R"(
        SELECT shard_num AS shard, replica_num AS replica, concat(host_name, ':', toString(port)) AS address,
               shard_weight AS weight, internal_replication AS replicated, is_local AS own
        FROM system.clusters WHERE cluster = {} ORDER BY shard, replica)",
                            query.bind(cluster_.name));
    json::array members;
    std::map<std::size_t, Engine*> engine_by_member;
    for (std::size_t url = 0; url < engines_.size(); ++url) {
      json::array seen = engines_[url]->rows(query, Role::Setup);
      if (seen.empty()) refuse(fmt::format("server {} of clickhouse.url does not know it", url + 1));
      for (std::size_t member = 0; member < seen.size(); ++member) {
        if (integer_of(seen[member].at("own")) != 0) engine_by_member[member] = engines_[url].get();
        seen[member].as_object().erase("own");
      }
      if (url > 0 && seen != members) refuse(fmt::format("servers 1 and {} define it differently", url + 1));
      members = std::move(seen);
    }

    std::vector<Server> servers;
    cluster_.is_replicated = integer_of(members.front().at("replicated")) != 0;
    for (const json::value& member : members) {
      const std::string address = text_of(member.at("address"));
      const auto replica = static_cast<int>(integer_of(member.at("replica")));
      if (!engine_by_member.contains(servers.size())) refuse("clickhouse.url lacks the URL of its member " + address);
      if (integer_of(member.at("weight")) != 1) refuse("each shard's weight must be 1");
      if (member.at("replicated") != members.front().at("replicated") || (replica > 1 && !cluster_.is_replicated)) {
        refuse("with replicas, every shard needs internal_replication");
      }
      servers.push_back({.engine = *engine_by_member.at(servers.size()),
                         .cluster = &cluster_,
                         .shard = static_cast<int>(integer_of(member.at("shard"))),
                         .replica = replica,
                         .address = address});
    }
    for (const auto& engine : engines_) {
      if (std::ranges::count(engine_by_member, engine.get(), [](const auto& entry) { return entry.second; }) != 1) {
        refuse("each URL of clickhouse.url must be that of exactly one member");
      }
    }
    cluster_.shards = servers.back().shard;
    cluster_.servers = std::move(servers);
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    fail(Fault::Conflict, "the cluster {} cannot be used: {}; look at system.clusters on each server", cluster_.name,
         reason);
  }

  std::vector<std::unique_ptr<Engine>> engines_;
  /// The last to have answered.
  std::atomic<std::size_t> preferred_ = 0;
  std::mutex discovering_;
  /// Fixed once it has servers.
  Cluster cluster_;
};

}  // namespace

std::unique_ptr<Engine> make_cluster_engine(std::string name, const std::vector<std::string>& urls,
                                            const HttpClientOptions& options, std::string database, Limits limits) {
  return std::make_unique<ClusterEngine>(std::move(name), urls, options, std::move(database), std::move(limits));
}

}  // namespace wadi::clickhouse
