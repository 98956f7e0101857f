#include "landing/spool/segments.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::landing {
namespace {

constexpr std::uint64_t segment_bytes = 16 << 20;
constexpr std::string_view extension = ".segment";

}  // namespace

Segments::Segments(std::filesystem::path directory) : directory_(std::move(directory)) {
  if (std::filesystem::create_directories(directory_)) sync_directory(absolute(directory_).parent_path());
  for (const auto& entry : std::filesystem::directory_iterator(directory_)) {
    const auto begin = parse_integer(entry.path().stem().string());
    if (begin && entry.path().extension() == extension) files_[*begin] = std::make_shared<File>(entry.path());
  }
}

bool Segments::empty() const {
  const std::scoped_lock lock(files_mutex_);
  return files_.empty();
}

std::uint64_t Segments::resume_at(std::uint64_t position) {
  const std::scoped_lock lock(files_mutex_);
  end_ = position;
  if (files_.empty()) return end_;
  const auto& [begin, file] = *files_.rbegin();
  end_ = std::max(end_, begin);
  file->truncate(std::min(file->size(), end_ - begin));
  // The last process may have died between its write and its sync.
  file->sync();
  return end_;
}

std::uint64_t Segments::append(std::span<const std::string_view> pieces) {
  const auto [begin, file] = file_to_append_to();
  std::uint64_t offset = end_ - begin;
  try {
    for (const std::string_view piece : pieces) {
      file->write_at(offset, piece);
      offset += piece.size();
    }
    file->sync();
  } catch (const Error&) {
    file->truncate(end_ - begin);
    throw;
  }
  return end_ = begin + offset;
}

std::pair<std::uint64_t, std::shared_ptr<File>> Segments::file_to_append_to() {
  const std::scoped_lock lock(files_mutex_);
  if (files_.empty() || end_ - files_.rbegin()->first >= segment_bytes) {
    auto file = std::make_shared<File>(path_of(end_));
    sync_directory(directory_);
    files_[end_] = std::move(file);
  }
  return *files_.rbegin();
}

std::optional<Segments::Stretch> Segments::read(std::uint64_t begin, std::uint64_t end) const {
  const std::scoped_lock lock(files_mutex_);
  for (const auto& [file_begin, file] : files_) {
    const std::uint64_t from = std::max(begin, file_begin);
    const std::uint64_t to = std::min(end, file_begin + file->size());
    if (from < to) return Stretch{.begin = from, .mapped = file->map(from - file_begin, to - file_begin)};
  }
  return std::nullopt;
}

void Segments::remove_before(std::uint64_t position) {
  // Freeing a file takes milliseconds, and happens as it is closed: that waits until the lock is gone.
  std::vector<std::shared_ptr<File>> removed;
  const std::scoped_lock lock(files_mutex_);
  while (files_.size() > 1 && std::next(files_.begin())->first <= position) {
    std::filesystem::remove(path_of(files_.begin()->first));
    removed.push_back(std::move(files_.extract(files_.begin()).mapped()));
  }
}

std::filesystem::path Segments::path_of(std::uint64_t begin) const {
  return directory_ / fmt::format("{:019}{}", begin, extension);
}

}  // namespace wadi::landing
