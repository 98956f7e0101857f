#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <map>

#include "base/pool.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::clickhouse {
namespace {

class HttpEngine final : public Engine {
 public:
  HttpEngine(std::string_view url, HttpClientOptions options, std::string database, const Limits& limits)
      : options_(std::move(options)), database_(std::move(database)), limits_(limits) {
    const auto parsed = boost::urls::parse_uri(url);
    if (!parsed || (parsed->scheme() != "http" && parsed->scheme() != "https") || parsed->has_query()) {
      fail(Fault::Invalid, "clickhouse.url must look like http://HOST:8123 or https://HOST:8443");
    }
    if (parsed->has_userinfo()) {
      options_.user = parsed->user();
      options_.password = parsed->password();
    }
    if (options_.user.empty() && !options_.password.empty()) options_.user = "default";
    // Messages show the address, so it must not hold the password.
    address_ = boost::urls::url(*parsed).remove_userinfo().buffer();
  }

  std::string execute(Role role, const Query& query, std::string_view format) override {
    std::map<std::string, std::string> arguments{{"default_format", std::string(format)}};
    for (const auto& [name, value] : query.parameters) arguments["param_" + name] = value;
    return post(role, std::move(arguments), query.sql);
  }

  const Cluster* cluster() override { return nullptr; }

  void insert(const Insert& insert) override {
    // An attempt that timed out may still arrive, at any time. So each attempt tests for the block itself, and the
    // fixed query id keeps two of them from running at once.
    std::string body = fmt::format("INSERT INTO {} ({})", insert.table, insert.column_names);
    Conditions wanted;
    if (!insert.stored_test.empty()) wanted.add(fmt::format("({}) = 0", insert.stored_test));
    if (!insert.row_condition.empty()) wanted.add(insert.row_condition);
    if (!insert.stored_test.empty() || !insert.row_condition.empty()) {
      body += fmt::format(" SELECT * FROM input({}) WHERE {}", quote_string(insert.structure), wanted.sql());
    }
    body += " FORMAT Native\n";
    for (const std::string_view piece : insert.native) body += piece;
    post(Role::Writer, {{"query_id", insert.id}}, body);
  }

 private:
  std::string post(Role role, std::map<std::string, std::string> arguments, std::string_view body) {
    arguments.merge(settings_for(role, limits_));
    if (role != Role::Setup) arguments["database"] = database_;
    // Without this, an error in mid-reply comes with status 200.
    std::string url = address_ + "?wait_end_of_query=1";
    for (const auto& [name, value] : arguments) url += fmt::format("&{}={}", name, url_encode(value));

    HttpReply reply;
    try {
      reply = clients_.lease([&] { return std::make_unique<HttpClient>(options_); })->send("POST", url, body);
    } catch (const Error& error) {
      fail(Fault::Unavailable, "ClickHouse at {} does not answer: {}", address_, error.what());
    }
    if (reply.status == 200) return std::move(reply.body);
    if (reply.body.contains("DB::Exception") || reply.body.contains("Code: ")) throw StatementError(reply.body);
    if (reply.status == 401 || reply.status == 403) {
      fail(Fault::Internal, "ClickHouse at {} refuses the credentials; check clickhouse.user and clickhouse.password",
           address_);
    }
    fail(Fault::Unavailable, "ClickHouse at {} answers with HTTP status {}", address_, reply.status);
  }

  HttpClientOptions options_;
  std::string address_;
  std::string database_;
  Limits limits_;
  Pool<HttpClient> clients_;
};

}  // namespace

std::unique_ptr<Engine> make_http_engine(std::string_view url, const HttpClientOptions& options, std::string database,
                                         const Limits& limits) {
  return std::make_unique<HttpEngine>(url, options, std::move(database), limits);
}

}  // namespace wadi::clickhouse
