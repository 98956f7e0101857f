#include "cdc/mirror/table.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>

#include "cdc/mirror/mirror.hpp"

namespace wadi::cdc {
namespace {

bool key_types_differ(const Layout& earlier, const Layout& later) {
  return !std::ranges::equal(earlier.key, later.key, [&](std::size_t was, std::size_t is) {
    return earlier.columns[was].type == later.columns[is].type;
  });
}

}  // namespace

MirrorTable::MirrorTable(Mirror& mirror, Definition definition, Progress progress)
    : mirror_(mirror),
      definition_(std::move(definition)),
      progress_(std::move(progress)),
      storage_(mirror.engine(), mirror.target().database, mirror.target().owner, definition_) {}

Progress& MirrorTable::edit() {
  if (!std::exchange(is_edited_, true)) mirror_.edited_.push_back(this);
  return progress_;
}

void MirrorTable::apply(const Version& version, const Image* before, const Image* after, Millis committed_at) {
  add(version, before, after);
  progress_.high = std::max(progress_.high, version);
  progress_.last_change_at = committed_at;
  has_new_change_ = true;
}

void MirrorTable::load(const Image& row, std::uint64_t ordinal) {
  add(Version(progress_.generation, {.step = layout().key.empty() ? ordinal : 0}), nullptr, &row);
  progress_.high = std::max(progress_.high, Version(progress_.generation, {.minor = 1}));
  ++progress_.loaded_rows;
}

void MirrorTable::store_loaded() {
  mirror_.landing_.require_room();
  mirror_.weight_ -= changes_.weight();
  auto update = std::make_unique<StateUpdate>(mirror_.target().owner);
  update->set(source(), progress_);
  changes_.store_in_background(mirror_.engine(), storage_, std::move(update));
}

void MirrorTable::add(const Version& version, const Image* before, const Image* after) {
  while (true) {
    const std::size_t weight = changes_.weight();
    try {
      changes_.add(version, before, after);
    } catch (const Misfit& misfit) {
      widen(misfit);
      continue;
    }
    edit();
    mirror_.count_change(changes_.weight() - weight);
    return;
  }
}

void MirrorTable::widen(const Misfit& misfit) {
  Layout wider = layout();
  Column& column = *std::ranges::find(wider.columns, misfit.column_id, &Column::id);
  // It has held only NULL, and text cannot be converted to every type.
  if (column.type.kind == Kind::Unknown) column.id = ++wider.last_id;
  column.type = misfit.wider;
  spdlog::info("{}: column {} becomes {}", source().text(), column.name, column.type.sql());
  change_layout(std::move(wider));
}

void MirrorTable::follow(Layout source) {
  Evolution evolution = evolve(layout(), std::move(source));
  if (evolution.breaks_key) {
    halt(evolution.doubt);
    return;
  }
  if (evolution.layout == layout()) return;
  if (!evolution.doubt.empty()) doubt(evolution.doubt);
  change_layout(std::move(evolution.layout));
}

void MirrorTable::change_layout(Layout layout) {
  mirror_.flush();
  const Layout earlier = std::exchange(definition_.layout, std::move(layout));
  if (!exists()) {
    definition_.shown_copy = definition_.copy = 1;
  } else if (key_types_differ(earlier, definition_.layout)) {
    if (definition_.shown_copy == definition_.copy) ++definition_.shown_copy;
    storage_.rebuild_from(definition_.copy++, earlier);
  }
  publish();
}

void MirrorTable::truncate(const Version& version) {
  mirror_.count_change(0);
  mirror_.flush();
  if (exists()) storage_.delete_below(version);
  edit().floor = version;
  progress_.high = std::max(progress_.high, version);
}

void MirrorTable::begin_load(Layout source, std::int64_t resync_offset) {
  mirror_.flush();
  definition_.layout = evolve({}, std::move(source)).layout;
  if (++definition_.copy == 1) definition_.shown_copy = 1;
  edit() = {.generation = progress_.generation + 1,
            .is_loading = true,
            .identity = progress_.identity,
            .resync_offset = resync_offset};
  publish();
}

void MirrorTable::finish_load() {
  mirror_.flush();
  edit().is_loading = false;
  if (std::exchange(definition_.shown_copy, definition_.copy) != definition_.copy) publish();
}

void MirrorTable::load_nothing() {
  if (!exists()) {
    edit() = {.identity = progress_.identity};
    return;
  }
  begin_load(layout());
  finish_load();
}

void MirrorTable::doubt(std::string_view reason) {
  if (!progress_.error.empty()) return;
  edit().error = mirror_.masked(reason);
  spdlog::warn("{} may differ from its source: {}", source().text(), progress_.error);
}

void MirrorTable::halt(std::string_view reason) {
  const std::string error = mirror_.masked(reason);
  if (progress_.is_halted && progress_.error == error) return;
  edit().is_halted = true;
  progress_.error = error;
  spdlog::warn("{} is halted: {}", source().text(), error);
}

void MirrorTable::publish() {
  // Two connectors may want one name in one database.
  static std::mutex naming;
  const std::scoped_lock lock(naming);
  const std::string wanted = definition_.view.empty() ? mirror_.target().view_name(source()) : definition_.view;
  definition_.view = storage_.free_view_name(wanted);
  const auto save = [&](bool is_settled) {
    definition_.is_settled = is_settled;
    is_redefined_ = true;
    edit();
    mirror_.flush();
  };
  save(false);
  storage_.settle();
  save(true);
}

void MirrorTable::recover(bool has_storage) {
  if (!exists()) return;
  if (definition_.is_settled && !has_storage) {
    edit() = {.generation = progress_.generation + 1, .wants_reload = true, .identity = progress_.identity};
    definition_.shown_copy = definition_.copy;
    doubt("its stored table was dropped");
  }
  if (!definition_.is_settled || !has_storage) publish();
}

void MirrorTable::store_rows() {
  if (!changes_.store(mirror_.engine(), storage_)) {
    doubt("an update left out a large value that it did not change, and the copy did not have that row");
  }
  progress_.stand_ins += changes_.take_stand_ins();
  if (std::exchange(has_new_change_, false) && progress_.last_change_at > 0) {
    progress_.lag = std::max<Millis>(0, now() - progress_.last_change_at);
  }
}

void MirrorTable::save_to(StateUpdate& update) {
  if (std::exchange(is_redefined_, false)) update.set(definition_);
  update.set(source(), progress_);
  is_edited_ = false;
}

}  // namespace wadi::cdc
