#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace wadi {

/// Bytes of a file, readable for as long as `owner` lives.
struct MappedBytes {
  std::shared_ptr<void> owner;
  std::string_view bytes;
};

/// A file open for reading and writing, created for its owner alone. Failures throw Fault::Unavailable.
class File {
 public:
  explicit File(std::filesystem::path path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] MappedBytes map(std::uint64_t begin, std::uint64_t end) const;
  void write_at(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t size);
  void sync();

  /// Takes an exclusive lock that lasts until the file is closed; false if another process has it.
  [[nodiscard]] bool try_lock();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Makes the names in a directory durable.
void sync_directory(const std::filesystem::path& directory);

std::string read_file(const std::filesystem::path& path);

/// Replaces a file durably; a reader sees the old content or the new.
void replace_file(const std::filesystem::path& path, std::string_view content);

/// The directory that holds the program's bin/, lib/ and share/.
std::filesystem::path installation_directory();

}  // namespace wadi
