#pragma once

#include <span>
#include <string>
#include <utility>

#include "base/hash.hpp"
#include "landing/reject.hpp"
#include "landing/rows.hpp"

namespace wadi::landing {

/// One kind of record, and how it becomes rows.
class Feed {
 public:
  Feed(FeedId id, std::string name) : id_(id), name_(std::move(name)) {}
  virtual ~Feed() = default;

  [[nodiscard]] FeedId id() const { return id_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Stores a batch's records, and says what became of them; the writer counts `received`. Every attempt at a batch
  /// must build the same rows.
  virtual Tally land(const Landing& landing, std::span<const Record> records) = 0;

  /// Among several nodes, one stores all the records of a key. Records that bear on each other's rows must share
  /// theirs.
  [[nodiscard]] virtual std::uint64_t key_of(std::string_view record) const { return hash64(record); }

  /// False if a reject belongs to data that has been deleted on purpose since.
  [[nodiscard]] virtual bool keeps(const Reject& /*reject*/, Millis /*received_at*/) const { return true; }

 private:
  FeedId id_;
  std::string name_;
};

}  // namespace wadi::landing
