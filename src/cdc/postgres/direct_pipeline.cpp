#include "cdc/postgres/direct_pipeline.hpp"

#include <spdlog/spdlog.h>

#include "base/periodic.hpp"
#include "cdc/postgres/followed_tables.hpp"
#include "cdc/postgres/review.hpp"
#include "cdc/postgres/slot.hpp"

namespace wadi::cdc::postgres {
namespace {

constexpr Millis review_interval = 2 * second_ms;
/// Reading the catalog takes at most one part in this many of the time.
constexpr int review_share = 50;
constexpr Millis confirm_interval = 5 * second_ms;
constexpr Millis longest_wait = 250;
/// The server sends each change on its own. Letting them gather spares both sides a wake-up for each.
constexpr std::chrono::milliseconds gathering_time{15};
constexpr int messages_between_clock_readings = 512;
constexpr Millis backlog_age = second_ms;
constexpr std::string_view lock_not_available = "55P03";

/// One run of the stream. It ends when a load does, so that the loaded tables get the changes that they have missed.
class Stream final : public StreamListener {
 public:
  Stream(const Assignment& assignment, FollowedTables::Retries& retries, const std::stop_token& stop)
      : assignment_(assignment),
        file_(assignment.file),
        stop_(stop),
        mirror_(assignment.landing, file_.target),
        bookmark_(mirror_.bookmark(slot_bookmark)),
        queries_(file_, Connection::Purpose::Queries, stop),
        replication_(file_, Connection::Purpose::Replication, stop),
        tables_(file_, queries_, mirror_, retries) {}

  void run() {
    mirror_.recover();
    if (bookmark_.error.empty()) take_slot();
    if (!bookmark_.error.empty()) {
      while (pause(stop_, minute_ms)) {
      }
      return;
    }
    streamed_ = bookmark_.position;
    tables_.review();
    begin_stream();
    assignment_.health.note_reading();
    while (!stop_.stop_requested() && !(loader_ && loader_->is_done())) {
      const bool has_more = receive();
      attend();
      if (!has_more) wait();
    }
    store();
  }

 private:
  /// Creates the slot, or makes sure that it goes on where the copy ends.
  void take_slot() {
    prepare_publication(queries_, file_);
    const std::string server = replication_.value("IDENTIFY_SYSTEM");
    const std::string identity = fmt::format("{} {} {}", server, file_.get("database.dbname"), file_.slot());
    std::optional<Slot> slot = find_slot(queries_, file_);
    if (slot && !slot->problem.empty()) throw Error(Fault::Conflict, slot->problem);

    if (bookmark_.position != 0) {
      if (const std::string gap = gap_before(slot, identity); !gap.empty()) stop_at(gap);
      return;
    }
    if (slot && slot->is_lost && drop_slot(queries_, file_)) slot.reset();
    const Lsn start =
        slot ? slot->confirmed
             : parse_lsn(replication_
                             .query(fmt::format("CREATE_REPLICATION_SLOT {} LOGICAL pgoutput NOEXPORT_SNAPSHOT",
                                                quote_name(file_.slot())))
                             .at(0)
                             .at(1));
    for (auto& [name, table] : mirror_.tables()) table.edit().wants_reload = true;
    bookmark_ = {.position = start, .identity = identity};
    mirror_.flush();
  }

  std::string gap_before(const std::optional<Slot>& slot, const std::string& identity) {
    if (identity != bookmark_.identity) return "the file now names another server, database or slot";
    if (!slot) return fmt::format("the replication slot {} is gone", file_.slot());
    if (slot->is_lost) return fmt::format("PostgreSQL has removed log that the slot {} needed", file_.slot());
    if (slot->confirmed > bookmark_.position) {
      return fmt::format("the slot {} is at {}, past the copy's {}, as after a restore or with a second reader",
                         file_.slot(), format_lsn(slot->confirmed), format_lsn(bookmark_.position));
    }
    if (const Lsn end = parse_lsn(queries_.value(fmt::format("SELECT {}", current_lsn_sql)));
        end < bookmark_.position) {
      return fmt::format("the source's log ends at {}, before the copy's {}", format_lsn(end),
                         format_lsn(bookmark_.position));
    }
    return "";
  }

  void stop_at(const std::string& gap) {
    bookmark_.error = fmt::format("changes are missing: {}; run `wadi cdc resync {}`", gap, file_.name);
    spdlog::error("{}: {}", file_.name, bookmark_.error);
    for (auto& [name, table] : mirror_.tables()) table.doubt(bookmark_.error);
    mirror_.flush();
  }

  void begin_stream() {
    // The server takes a moment to notice that the last run's connection has closed.
    when_slot_is_free(stop_, [&] {
      replication_.begin_stream(
          fmt::format("START_REPLICATION SLOT {} LOGICAL {} (proto_version '1', publication_names {})",
                      quote_name(file_.slot()), format_lsn(streamed_), quote_text(quote_name(file_.publication()))));
    });
  }

  /// False once the socket is empty.
  bool receive() {
    for (int count = 0; count < messages_between_clock_readings && !mirror_.is_full(); ++count) {
      const auto message = replication_.receive();
      if (!message) return false;
      decoder_.decode(*message, *this);
      is_flowing_ = true;
    }
    return true;
  }

  void wait() {
    if (std::exchange(is_flowing_, false)) {
      std::this_thread::sleep_for(gathering_time);
      return;
    }
    const Millis due_in = mirror_.waiting_since() + assignment_.flush_interval - now();
    replication_.await(mirror_.waiting_since() == 0 || due_in <= 0 ? longest_wait : std::min(due_in, longest_wait));
  }

  void attend() {
    const Millis time = now();
    if (time >= review_at_) {
      review();
      review_at_ = now() + std::max(review_interval, review_share * (now() - time));
    }
    if (!is_in_transaction_) tables_.follow_idle(streamed_);
    // A transaction that fits is stored with all of its changes to a table at once.
    const bool is_due =
        mirror_.is_full() || (!is_in_transaction_ && mirror_.is_due(assignment_.flush_interval, is_behind_));
    if (is_due || std::exchange(wants_reply_, false) || time - confirmed_at_ >= confirm_interval) {
      store();
      confirmed_at_ = now();
      replication_.send(status_update(bookmark_.position));
    }
    const bool is_level = mirror_.waiting_since() == 0 && !is_in_transaction_;
    if (is_level || time - reported_at_ >= longest_wait) report(is_level, time);
  }

  void review() {
    try {
      queries_.query("SET lock_timeout = '500ms'");
      tables_.review();
    } catch (const Refusal& refusal) {
      // A table is being altered. The next review sees how.
      if (refusal.state() != lock_not_available) throw;
    }
    queries_.query("SET lock_timeout = 0");
    if (!loader_) {
      mark();
      if (std::set<TableName> due = tables_.hand_over(); !due.empty()) loader_.emplace(assignment_, std::move(due));
    }
    if (mirror_.waiting_since() == 0) mirror_.flush();
  }

  void report(bool is_level, Millis time) {
    reported_at_ = time;
    assignment_.health.update([&](Health& health) {
      if (is_level && !loader_) health.stored_lsn = streamed_;
      health.lag = is_level || committed_at_ == 0 ? 0 : std::max<Millis>(0, time - committed_at_);
    });
  }

  /// During a load the position stays where it was.
  void mark() {
    if (!loader_) bookmark_.position = streamed_;
  }

  void store() {
    mark();
    mirror_.flush();
    assignment_.health.update([&](Health& health) { health.stored_lsn = bookmark_.position; });
  }

  void keep_alive(Lsn sent, bool wants_reply) override {
    if (!is_in_transaction_) streamed_ = std::max(streamed_, sent);
    if (!is_in_transaction_ && !wants_reply) is_behind_ = false;
    wants_reply_ |= wants_reply;
  }

  void begin(Lsn commit, Millis committed_at) override {
    position_ = {.major = commit};
    committed_at_ = committed_at;
    is_in_transaction_ = true;
    is_behind_ = now() - committed_at > backlog_age;
  }

  void commit(Lsn end) override {
    streamed_ = end;
    is_in_transaction_ = false;
    // Under a steady load, the socket is seldom found empty between two transactions.
    if (mirror_.is_due(assignment_.flush_interval, is_behind_)) attend();
  }

  void describe(Relation relation) override { tables_.describe(std::move(relation)); }

  void change(std::uint32_t relation, TextImage* before, TextImage* after) override {
    ++position_.step;
    tables_.change(relation, position_, before, after, committed_at_);
  }

  void truncate(std::uint32_t relation) override {
    ++position_.step;
    tables_.truncate(relation, position_);
  }

  const Assignment& assignment_;
  const ConnectorFile& file_;
  const std::stop_token& stop_;
  Mirror mirror_;
  Bookmark& bookmark_;
  Connection queries_;
  Connection replication_;
  FollowedTables tables_;
  StreamDecoder decoder_;
  std::optional<Loader> loader_;

  /// Every transaction that was committed before it has been applied.
  Lsn streamed_ = 0;
  Position position_;
  Millis committed_at_ = 0;
  bool is_in_transaction_ = false;
  bool is_behind_ = false;
  bool is_flowing_ = false;
  bool wants_reply_ = false;
  Millis review_at_ = 0;
  Millis confirmed_at_ = 0;
  Millis reported_at_ = 0;
};

class DirectPipeline final : public Pipeline {
 public:
  explicit DirectPipeline(const Assignment& assignment) : assignment_(assignment) {
    check_direct_config(assignment.file);
  }

  void run(const std::stop_token& stop) override {
    while (!stop.stop_requested()) Stream(assignment_, retries_, stop).run();
  }

  std::vector<TableName> resync(const std::optional<TableName>& only) override {
    Mirror mirror(assignment_.landing, assignment_.file.target);
    Bookmark& bookmark = mirror.bookmark(slot_bookmark);
    const bool has_gap = !bookmark.error.empty();
    if (has_gap) bookmark = {};
    std::vector<TableName> names;
    for (auto& [name, table] : mirror.tables()) {
      if (only && !has_gap && name != *only) continue;
      table.edit().wants_reload = true;
      names.push_back(name);
    }
    mirror.flush();
    retries_.clear();
    return names;
  }

 private:
  const Assignment assignment_;
  FollowedTables::Retries retries_;
};

}  // namespace

std::unique_ptr<Pipeline> make_direct_pipeline(const Assignment& assignment) {
  return std::make_unique<DirectPipeline>(assignment);
}

}  // namespace wadi::cdc::postgres
