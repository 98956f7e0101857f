#include "app/import_counts.hpp"

#include <spdlog/spdlog.h>

#include "base/file.hpp"
#include "base/json.hpp"

namespace wadi::app {

ImportCounts::ImportCounts(std::filesystem::path file) : file_(std::move(file)) {
  if (!exists(file_)) return;
  try {
    const json::value saved = json::parse(read_file(file_));
    const auto count = [&](std::string_view name) { return saved.at(name).to_number<std::uint64_t>(); };
    total_ = {count("received"), count("stored"), count("duplicate"), count("rejected")};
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
  const auto [received, stored, duplicate, rejected] = total();
  const json::object counts{
      {"received", received}, {"stored", stored}, {"duplicate", duplicate}, {"rejected", rejected}};
  try {
    replace_file(file_, json::serialize(counts));
  } catch (const std::exception& error) {
    spdlog::warn("the counts of imports were not saved: {}", error.what());
  }
}

landing::Tally ImportCounts::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

}  // namespace wadi::app
