#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): zlib's and Zstandard's names
struct gzFile_s;
struct ZSTD_DCtx_s;
// NOLINTEND(readability-identifier-naming)

namespace wadi::cdr {

/// A window that moves over the content of a plain, gzip or zstd file. Failures are Fault::Invalid.
class InputFile {
 public:
  static constexpr std::size_t max_row_bytes = 1 << 20;

  /// `-` is standard input.
  explicit InputFile(const std::string& path);

  /// What has not been consumed: all of it, or more than `max_row_bytes`. The first call gives several times that.
  std::string_view ahead();
  void consume(std::size_t count) { ahead_.remove_prefix(count); }

  /// From 0 to 1; nothing for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  /// Each gives 0 only at the end.
  std::size_t read_gzip_or_plain(char* to, std::size_t room);
  std::size_t read_zstd(char* to, std::size_t room);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t size_ = 0;

  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
  std::vector<char> zstd_input_;
  std::string_view zstd_unread_;
  bool is_within_zstd_frame_ = false;

  std::vector<char> window_;
  std::string_view ahead_;
  bool has_ended_ = false;
};

}  // namespace wadi::cdr
