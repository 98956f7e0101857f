#include <algorithm>
#include <array>
#include <utility>

#include "base/file.hpp"
#include "base/pool.hpp"
#include "clickhouse/chdb.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::string_view server_config =
#include "clickhouse/embedded_config.xml.inc"
    ;

/// The engine copies what it is given. Small copies reuse memory, and stay in the cache.
constexpr std::size_t append_bytes = 256 << 10;

std::string take_output(ChdbResult* raw) {
  const std::unique_ptr<ChdbResult, void (*)(ChdbResult*)> result(raw, chdb_destroy_query_result);
  if (const char* error = chdb_result_error(raw)) throw StatementError(error);
  const std::size_t size = chdb_result_length(raw);
  return size == 0 ? std::string() : std::string(chdb_result_buffer(raw), size);
}

/// A session of the engine, which runs one statement at a time.
class Connection {
 public:
  explicit Connection(const std::filesystem::path& directory) : handle_(nullptr, chdb_close_conn) {
    const std::string path = "--path=" + directory.string();
    const std::string config = "--config-file=" + (directory / "wadi.xml").string();
    const std::array arguments{"clickhouse", path.c_str(), config.c_str()};
    handle_.reset(chdb_connect(arguments.size(), arguments.data()));
    if (!handle_) fail(Fault::Internal, "cannot open the embedded ClickHouse in {}", directory.string());
  }

  std::string execute(const Query& query, std::string_view format = "TSV") {
    std::vector<const char*> names;
    std::vector<const char*> values;
    std::vector<std::size_t> name_sizes;
    std::vector<std::size_t> value_sizes;
    for (const auto& [name, value] : query.parameters) {
      names.push_back(name.data());
      name_sizes.push_back(name.size());
      values.push_back(value.data());
      value_sizes.push_back(value.size());
    }
    return take_output(chdb_query_with_params_n(*handle_, query.sql.data(), query.sql.size(), format.data(),
                                                format.size(), names.data(), name_sizes.data(), values.data(),
                                                value_sizes.data(), names.size()));
  }

  void insert(const Insert& insert) {
    const std::string statement = fmt::format("INSERT INTO {} ({})", insert.table, insert.column_names);
    const std::unique_ptr<ChdbInsert, void (*)(ChdbInsert*)> stream(
        chdb_stream_insert(*handle_, statement.c_str(), "Native"), chdb_destroy_insert_stream);
    if (const char* error = chdb_stream_insert_error(stream.get())) throw StatementError(error);
    bool accepts = true;
    for (const std::string_view piece : insert.native) {
      for (std::size_t sent = 0; accepts && sent < piece.size(); sent += append_bytes) {
        accepts = chdb_stream_append(stream.get(), &piece[sent], std::min(append_bytes, piece.size() - sent)) == 0;
      }
    }
    take_output(chdb_stream_done(stream.get()));
  }

 private:
  std::unique_ptr<ChdbConnection*, void (*)(ChdbConnection**)> handle_;
};

class EmbeddedEngine final : public Engine {
 public:
  EmbeddedEngine(const std::filesystem::path& directory, std::string database, const Limits& limits)
      : directory_(std::filesystem::absolute(directory)), database_(std::move(database)), limits_(limits) {
    std::filesystem::create_directories(directory_);
    const auto config = directory_ / "wadi.xml";
    // Left alone when it is current, so that a full disk does not keep the engine from opening.
    if (!exists(config) || read_file(config) != server_config) replace_file(config, server_config);
    chdb_set_signal_handlers_enabled(0);
  }

  std::string execute(Role role, const Query& query, std::string_view format) override {
    return connect(role)->execute(query, format);
  }

  const Cluster* cluster() override { return nullptr; }

  void insert(const Insert& insert) override {
    // An earlier attempt has returned or died with its process, so it cannot overtake the test.
    if (!insert.first_attempt && !insert.stored_test.empty() && number({insert.stored_test}, Role::Writer) != 0) return;
    connect(Role::Writer)->insert(insert);
  }

 private:
  Pool<Connection>::Lease connect(Role role) {
    return pools_.at(std::to_underlying(role)).lease([&] {
      auto connection = std::make_unique<Connection>(directory_);
      if (role != Role::Setup) connection->execute({"USE " + quote_identifier(database_)});
      std::vector<std::string> assignments;
      for (const auto& [name, value] : settings_for(role, limits_)) {
        assignments.push_back(fmt::format("{} = {}", name, quote_string(value)));
      }
      connection->execute({fmt::format("SET {}", fmt::join(assignments, ", "))});
      return connection;
    });
  }

  std::filesystem::path directory_;
  std::string database_;
  Limits limits_;
  std::array<Pool<Connection>, role_count> pools_;
};

}  // namespace

std::unique_ptr<Engine> make_embedded_engine(const std::filesystem::path& directory, std::string database,
                                             const Limits& limits) {
  return std::make_unique<EmbeddedEngine>(directory, std::move(database), limits);
}

}  // namespace wadi::clickhouse
