#include "base/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <system_error>

#include "base/error.hpp"

namespace wadi {
namespace {

void require(bool succeeded, std::string_view action, const std::filesystem::path& path) {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  fail(Fault::Unavailable, "cannot {} {}: {}", action, path.string(), cause);
}

}  // namespace

File::File(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  require(descriptor_ >= 0, "open", path_);
}

File::~File() { ::close(descriptor_); }

std::uint64_t File::size() const {
  struct stat status{};
  require(::fstat(descriptor_, &status) == 0, "examine", path_);
  return status.st_size;
}

MappedBytes File::map(std::uint64_t begin, std::uint64_t end) const {
  if (begin >= end) return {};
  const std::uint64_t page_start = begin - (begin % ::getpagesize());
  const std::size_t length = end - page_start;
  void* address = ::mmap(nullptr, length, PROT_READ, MAP_SHARED, descriptor_, static_cast<off_t>(page_start));
  require(address != MAP_FAILED, "map", path_);
  return {.owner = {address, [length](void* mapped) { ::munmap(mapped, length); }},
          .bytes = {static_cast<const char*>(address) + (begin - page_start), end - begin}};
}

void File::write_at(std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    require(written >= 0, "write", path_);
    bytes.remove_prefix(written);
    offset += written;
  }
}

void File::truncate(std::uint64_t size) {
  require(::ftruncate(descriptor_, static_cast<off_t>(size)) == 0, "truncate", path_);
}

void File::sync() { require(::fdatasync(descriptor_) == 0, "sync", path_); }

bool File::try_lock() { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

void sync_directory(const std::filesystem::path& directory) {
  const int descriptor = ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  require(descriptor >= 0, "open", directory);
  const bool synced = ::fsync(descriptor) == 0;
  ::close(descriptor);
  require(synced, "sync", directory);
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  require(file.is_open(), "read", path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.string() + ".new";
  File file(draft);
  file.truncate(0);
  file.write_at(0, content);
  file.sync();
  require(::rename(draft.c_str(), path.c_str()) == 0, "replace", path);
  sync_directory(path.parent_path());
}

std::filesystem::path installation_directory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace wadi
