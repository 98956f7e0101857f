#pragma once

#include <atomic>
#include <set>
#include <thread>

#include "cdc/connector/pipeline.hpp"
#include "cdc/postgres/catalog.hpp"

namespace wadi::cdc::postgres {

/// Notes which table, in which state of the catalog, the copy's rows come from.
void record_origin(const SourceTable& source, MirrorTable& table);

/// Notes which columns the source had, and which the file captured, when the copy last had the source's layout.
void record_columns(const SourceTable& source, MirrorTable& table);

/// Copies tables out of one snapshot, on a thread and through a mirror of its own. No other mirror may touch them until
/// it is done. Each is finished on its own, with the snapshot's place in the log as its floor, so the stream has to
/// come again from where it was when this began.
class Loader {
 public:
  Loader(const Assignment& assignment, std::set<TableName> tables);

  [[nodiscard]] const std::set<TableName>& tables() const { return tables_; }

  /// Throws what has ended it early.
  [[nodiscard]] bool is_done() const;

 private:
  void load_all(const std::stop_token& stop);

  const Assignment assignment_;
  const std::set<TableName> tables_;
  std::exception_ptr failure_;
  std::atomic<bool> is_done_ = false;
  std::jthread thread_;
};

}  // namespace wadi::cdc::postgres
