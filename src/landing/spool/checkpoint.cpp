#include "landing/spool/checkpoint.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"

namespace wadi::landing {
namespace {

constexpr std::size_t slot_bytes = 4096;
constexpr std::size_t content_bytes = slot_bytes - sizeof(std::uint64_t);

std::string slot_of(const Checkpoint& checkpoint) {
  Bytes slot;
  slot.put(checkpoint);
  slot.append(std::string(content_bytes - sizeof checkpoint, '\0'));
  slot.put(hash64(slot.view()));
  return std::string(slot.view());
}

[[noreturn]] void fail_unusable(const std::filesystem::path& path, std::string_view cause) {
  fail(Fault::Conflict,
       "{} is {}, so Wadi cannot tell which records are stored. Restore the file; or move {} aside, which gives up "
       "the records that were still waiting",
       path.string(), cause, path.parent_path().string());
}

}  // namespace

CheckpointFile::CheckpointFile(std::filesystem::path path, bool may_create) : path_(std::move(path)) {
  if (!exists(path_)) {
    if (!may_create) fail_unusable(path_, "missing");
    replace_file(path_, content_for({.spool_id = random_id()}));
  }
  file_ = std::make_unique<File>(path_);
}

std::string CheckpointFile::content_for(const Checkpoint& checkpoint) {
  return slot_of(checkpoint) + slot_of(checkpoint);
}

Checkpoint CheckpointFile::load() const {
  const std::string slots = read_file(path_);
  for (ByteReader reader(slots); reader.rest().size() >= slot_bytes;) {
    const std::string_view content = reader.take(content_bytes);
    if (reader.get<std::uint64_t>() != hash64(content)) continue;
    const auto checkpoint = ByteReader(content).get<Checkpoint>();
    if (checkpoint.format_version != Checkpoint{}.format_version) {
      fail(Fault::Conflict, "{} has format version {}; run a newer Wadi", path_.string(), checkpoint.format_version);
    }
    return checkpoint;
  }
  fail_unusable(path_, "damaged");
}

void CheckpointFile::save(const Checkpoint& checkpoint) {
  const std::string slot = slot_of(checkpoint);
  for (const std::size_t offset : {std::size_t{0}, slot_bytes}) {
    file_->write_at(offset, slot);
    file_->sync();
  }
}

}  // namespace wadi::landing
