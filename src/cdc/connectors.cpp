#include "cdc/connectors.hpp"

#include <spdlog/spdlog.h>

#include "base/file.hpp"
#include "base/periodic.hpp"
#include "base/text.hpp"

namespace wadi::cdc {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_file_bytes = 4 << 20;

std::set<fs::path> files_in(const fs::path& directory) {
  std::set<fs::path> paths;
  if (!exists(directory)) return paths;
  for (const auto& file : fs::directory_iterator(directory)) {
    const bool is_hidden = file.path().filename().string().starts_with('.');
    if (lower_ascii(file.path().extension().string()) == ".json" && !is_hidden && file.is_regular_file())
      paths.insert(file.path());
  }
  return paths;
}

/// By their connectors' names, not yet opened.
std::map<std::string, Connectors::Entry> read_files(const fs::path& directory) {
  std::map<std::string, Connectors::Entry> found;
  for (const fs::path& path : files_in(directory)) {
    Connectors::Entry entry{.path = path};
    try {
      if (file_size(path) > max_file_bytes)
        fail(Fault::TooLarge, "{} is larger than {} MiB", path.string(), max_file_bytes >> 20);
      entry.text = read_file(path);
    } catch (const std::exception& error) {
      entry.error = valid_utf8(error.what());
    }
    std::string name = connector_name_in(entry.text);
    if (found.contains(name)) {
      entry.error = fmt::format("{} has the name {} too", valid_utf8(found[name].path.filename().string()), name);
      name = valid_utf8(path.filename().string());
    }
    found[name.empty() ? valid_utf8(path.stem().string()) : name] = std::move(entry);
  }
  return found;
}

}  // namespace

void Connectors::stop() {
  follower_ = {};
  const std::scoped_lock changing(changing_);
  is_started_ = false;
  for (const auto& [name, entry] : entries_) {
    if (entry.connector) entry.connector->stop();
  }
}

std::string Connectors::referral() const {
  if (is_started_ || !options_.running_node) return "";
  return fmt::format("connectors run on the node {}; ask that one, with --server", options_.running_node());
}

void Connectors::start() {
  {
    // Another node may have gone on since these were opened.
    const std::scoped_lock lock(changing_, mutex_);
    entries_.clear();
    is_started_ = true;
  }
  read_directory();
  follower_ = run_periodically(second_ms, [this] { read_directory(); });
}

Connectors::Entry Connectors::open(const fs::path& path, const std::string& text) {
  Entry entry{.path = path, .text = text};
  try {
    const Surroundings surroundings{.kafka_brokers = options_.kafka.brokers, .database_of = options_.database_of};
    entry.connector = std::make_shared<Connector>(ConnectorFile::parse(text, surroundings), landing_, options_.kafka,
                                                  options_.flush_interval);
  } catch (const Error& error) {
    entry.error = valid_utf8(fmt::format("{}: {}", path.filename().string(), error.what()));
  }
  return entry;
}

void Connectors::read_directory() {
  const std::scoped_lock changing(changing_);
  std::map<std::string, Entry> found = read_files(options_.directory);
  std::vector<Connector*> opened;
  for (auto& [name, entry] : found) {
    const auto known = entries_.find(name);
    const bool is_known = known != entries_.end() && !known->second.is_removed && known->second.text == entry.text;
    if (is_known && entry.error.empty() && known->second.connector) {
      entry.connector = known->second.connector;
    } else if (entry.error.empty()) {
      entry = open(entry.path, entry.text);
      if (entry.connector) opened.push_back(entry.connector.get());
    }
    if (!entry.error.empty() && !is_known) spdlog::error("{}", entry.error);
  }
  for (const auto& [name, entry] : entries_) {
    if (!entry.connector) continue;
    const auto [later, is_gone] = found.try_emplace(name, entry);
    if (is_gone) later->second.is_removed = true;
    if (is_gone || later->second.connector != entry.connector) entry.connector->stop();
  }
  for (Connector* connector : opened) {
    if (is_started_) connector->start();
  }
  const std::scoped_lock lock(mutex_);
  entries_ = std::move(found);
}

std::map<std::string, Connectors::Entry> Connectors::all() {
  if (!is_started_) read_directory();
  const std::scoped_lock lock(mutex_);
  return entries_;
}

Connectors::Entry Connectors::entry(const std::string& name) {
  read_directory();
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    fail(Fault::NotFound, "no file in {} has a connector named {}; see connectors-dir", options_.directory.string(),
         name);
  }
  return found->second;
}

std::shared_ptr<Connector> Connectors::connector(const std::string& name) {
  Entry found = entry(name);
  if (found.is_removed) fail(Fault::Conflict, "the file of {} has been removed", name);
  if (!found.connector) throw Error(Fault::Conflict, found.error);
  return std::move(found.connector);
}

void Connectors::remove(const std::string& name) {
  const Entry found = entry(name);
  const std::scoped_lock changing(changing_);
  if (!found.is_removed) {
    std::error_code error;
    fs::rename(found.path, found.path.string() + ".removed", error);
    if (error)
      fail(Fault::Conflict, "cannot rename {}: {}; delete it, and run this again", found.path.string(),
           error.message());
    const std::scoped_lock lock(mutex_);
    entries_.at(name).is_removed = true;
  }
  if (found.connector) found.connector->withdraw();
}

void Connectors::forget(const std::string& name) {
  const std::scoped_lock lock(changing_, mutex_);
  entries_.erase(name);
}

}  // namespace wadi::cdc
