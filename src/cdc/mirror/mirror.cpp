#include "cdc/mirror/mirror.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace wadi::cdc {
namespace {

constexpr Millis interval_when_behind = 2 * second_ms;

}  // namespace

Landing::Landing(clickhouse::Engine& engine, landing::Intake& intake, std::string tenant, Hooks hooks)
    : engine(engine), intake(intake), tenant(std::move(tenant)), hooks_(std::move(hooks)) {}

landing::Tally Landing::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

Mirror::Mirror(Landing& landing, Target target) : landing_(landing), target_(std::move(target)) {
  State state = State::load(engine(), target_.owner);
  for (auto& [name, stored] : state.tables) {
    tables_.try_emplace(name, *this, std::move(stored.first), std::move(stored.second));
  }
  stored_bookmarks_ = bookmarks_ = std::move(state.bookmarks);
}

MirrorTable& Mirror::table(const TableName& name) {
  return tables_.try_emplace(name, *this, Definition{.source = name}, Progress()).first->second;
}

void Mirror::recover() {
  prepare_database(engine(), target_.database, landing_.tenant);
  if (const Listing earlier = StateUpdate::listings(engine())[target_.owner]; earlier != target_) {
    // Versions from another mode cannot be compared with this one's, and another database holds nothing yet.
    if (!earlier.database.empty() && (earlier.is_direct != target_.is_direct || earlier.database != target_.database)) {
      start_afresh(earlier.is_direct != target_.is_direct);
    }
    StateUpdate update(target_.owner);
    update.set(target_);
    update.store(engine());
  }
  clickhouse::Query query;
  query.sql = "SELECT name FROM system.tables WHERE database = " + query.bind(target_.database);
  std::set<std::string> present;
  for (const json::value& row : engine().rows(query, clickhouse::Role::Writer)) present.insert(text_of(row.at("name")));
  for (auto& [name, table] : tables_) {
    if (table.exists() && !present.contains(table.definition_.view) && present.contains(table.storage().table_name())) {
      table.definition_.is_settled = false;
    }
    table.recover(present.contains(table.storage().table_name()));
  }
}

void Mirror::start_afresh(bool has_changed_mode) {
  for (auto& [name, bookmark] : bookmarks_) bookmark = {};
  for (auto& [name, table] : tables_) {
    if (!has_changed_mode) continue;
    table.edit() = {.generation = table.progress().generation + 1, .wants_reload = true};
    table.doubt("the connector's mode has changed");
  }
  flush();
}

std::vector<MirrorTable*> Mirror::tables_of(std::string_view topic) {
  std::vector<MirrorTable*> found;
  for (auto& [name, table] : tables_) {
    if (table.progress().identity == topic) found.push_back(&table);
  }
  return found;
}

void Mirror::reject(const landing::Reject& reject) {
  const std::size_t size = rejects_.bytes().size();
  const auto encode = [&](Bytes& output) { landing_.intake.encode_reject(output, landing_.feed_, reject); };
  rejects_.add(landing_.feed_.id(), encode, /*rejected=*/true);
  ++tally_.rejected;
  add_weight(rejects_.bytes().size() - size);
}

bool Mirror::is_due(Millis flush_interval, bool is_behind) const {
  if (waiting_since_ == 0) return false;
  return is_full() || now() - waiting_since_ >= std::max(flush_interval, is_behind ? interval_when_behind : 0);
}

void Mirror::flush() {
  if (weight_ > 0) landing_.require_room();
  for (MirrorTable* table : edited_) {
    table->store_rows();
    newest_stored_change_ =
        std::clamp(table->progress().last_change_at, newest_stored_change_, std::max(newest_stored_change_, now()));
  }
  if (rejects_.size() > 0) {
    landing_.hooks_.store_rejects(landing_.feed_,
                                  {.source = random_id(),
                                   .number = 1,
                                   .has_fixed_range = false,
                                   .records = landing::RecordBuffer::records_in(rejects_.bytes(), now())});
    rejects_.clear();
  }

  StateUpdate update(target_.owner);
  for (MirrorTable* table : std::exchange(edited_, {})) table->save_to(update);
  for (const auto& [name, bookmark] : bookmarks_) {
    if (std::exchange(stored_bookmarks_[name], bookmark) != bookmark) update.set(name, bookmark);
  }
  update.store(engine());

  weight_ = 0;
  waiting_since_ = 0;
  tally_.received = tally_.stored + tally_.duplicate + tally_.rejected;
  flushed_ += tally_;
  const std::scoped_lock lock(landing_.mutex_);
  landing_.tally_ += std::exchange(tally_, {});
}

std::string Mirror::masked(std::string_view text) const { return landing_.intake.masker().masked(valid_utf8(text)); }

}  // namespace wadi::cdc
