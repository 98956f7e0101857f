#include "app/import_counts.hpp"

#include <spdlog/spdlog.h>

#include "base/file.hpp"
#include "base/json.hpp"

namespace wadi::app {
namespace {

constexpr std::string_view shared_kind = "imports";

landing::Tally tally_of(const json::value& saved) {
  const auto count = [&](std::string_view name) { return saved.at(name).to_number<std::uint64_t>(); };
  return {count("received"), count("stored"), count("duplicate"), count("rejected")};
}

}  // namespace

ImportCounts::ImportCounts(std::filesystem::path file, landing::SharedState* shared)
    : file_(std::move(file)), shared_(shared) {
  if (shared_ != nullptr || !exists(file_)) return;
  try {
    total_ = tally_of(json::parse(read_file(file_)));
  } catch (const std::exception& error) {
    spdlog::warn("{} cannot be read, so imports are counted from 0: {}", file_.string(), error.what());
  }
}

void ImportCounts::add(const landing::Tally& tally) {
  const std::scoped_lock saving(saving_);
  {
    const std::scoped_lock lock(mutex_);
    total_ += tally;
  }
  const auto [received, stored, duplicate, rejected] = total_;
  const json::object counts{
      {"received", received}, {"stored", stored}, {"duplicate", duplicate}, {"rejected", rejected}};
  try {
    shared_ != nullptr ? shared_->put(shared_kind, process_, counts) : replace_file(file_, json::serialize(counts));
  } catch (const std::exception& error) {
    spdlog::warn("the counts of imports were not saved: {}", error.what());
  }
}

landing::Tally ImportCounts::total() const {
  if (shared_ != nullptr) {
    landing::Tally sum;
    for (const auto& [process, counts] : shared_->all(shared_kind)) sum += tally_of(counts);
    return sum;
  }
  const std::scoped_lock lock(mutex_);
  return total_;
}

}  // namespace wadi::app
