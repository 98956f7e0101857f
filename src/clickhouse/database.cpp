#include "clickhouse/database.hpp"

#include "clickhouse/cluster.hpp"

namespace wadi::clickhouse {
namespace {

constexpr Millis stall_time = 5 * second_ms;
constexpr std::string_view stall_message = "ClickHouse has not answered for more than 5 seconds";

}  // namespace

void Database::prepare() {
  if (prepared_) return;
  const std::scoped_lock lock(preparing_);
  if (prepared_) return;
  std::exception_ptr failure;
  std::string problem;
  try {
    prepare_schema(engine_, schema_);
  } catch (const Error& error) {
    failure = std::current_exception();
    problem = error.what();
  }
  prepared_ = !failure;
  const std::scoped_lock problem_lock(problem_mutex_);
  problem_ = problem;
  if (failure) std::rethrow_exception(failure);
}

std::string Database::execute(Role role, const Query& query, std::string_view format) {
  // A reader would only hold its thread until the timeout.
  if (role != Role::Writer && is_stalled()) fail(Fault::Unavailable, "{}", stall_message);
  return prepared_engine().execute(role, query, format);
}

const Cluster* Database::cluster() { return prepared_engine().cluster(); }

Engine& Database::prepared_engine() try {
  prepare();
  return engine_;
} catch (const Error& error) {
  throw Error(Fault::Unavailable, error.what());
}

void Database::insert(const Insert& insert) {
  prepare();
  engine_.insert(insert);
}

void Database::check() {
  checking_since_ = now();
  std::string problem;
  try {
    prepare();
    engine_.run({"SELECT 1 FROM " + system_table(engine_, "one")}, Role::Setup);
  } catch (const Error& error) {
    problem = error.what();
  }
  checking_since_ = 0;
  const std::scoped_lock lock(problem_mutex_);
  problem_ = problem;
}

std::string Database::problem() const {
  const std::scoped_lock lock(problem_mutex_);
  return problem_.empty() && is_stalled() ? std::string(stall_message) : problem_;
}

bool Database::is_stalled() const {
  const Millis since = checking_since_;
  return since != 0 && now() - since > stall_time;
}

}  // namespace wadi::clickhouse
