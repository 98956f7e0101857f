#include "cdr/files/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <cstring>
#include <system_error>

#include "base/error.hpp"

namespace wadi::cdr {
namespace {

constexpr std::size_t window_bytes = 8 * InputFile::max_row_bytes;
constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

[[noreturn]] void fail_to_read(int error) {
  fail(Fault::Invalid, "cannot be read: {}", std::generic_category().message(error));
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : file_(nullptr, gzclose), zstd_(nullptr, ZSTD_freeDCtx), window_(window_bytes) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_read(errno);
  if (struct stat status{}; fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  file_.reset(gzdopen(descriptor, "rb"));
  gzbuffer(file_.get(), 1 << 17);

  ahead_ = {window_.data(), read_gzip_or_plain(window_.data(), zstd_magic.size())};
  if (ahead_ == zstd_magic) {
    zstd_.reset(ZSTD_createDCtx());
    zstd_input_.resize(ZSTD_DStreamInSize());
    zstd_unread_ = zstd_magic;
    consume(zstd_magic.size());
  }
}

std::string_view InputFile::ahead() {
  if (has_ended_ || ahead_.size() > max_row_bytes) return ahead_;
  std::size_t size = ahead_.size();
  std::memmove(window_.data(), ahead_.data(), size);
  while (size < window_.size() && !has_ended_) {
    char* to = window_.data() + size;
    const std::size_t room = window_.size() - size;
    const std::size_t count = zstd_ ? read_zstd(to, room) : read_gzip_or_plain(to, room);
    size += count;
    has_ended_ = count == 0;
  }
  ahead_ = {window_.data(), size};
  return ahead_;
}

std::optional<double> InputFile::share_read() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_);
}

std::size_t InputFile::read_gzip_or_plain(char* to, std::size_t room) {
  const int count = gzread(file_.get(), to, room);
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) fail_to_read(errno);
  if (error != Z_OK) fail(Fault::Invalid, "its gzip data is damaged or cut short");
  return count;
}

std::size_t InputFile::read_zstd(char* to, std::size_t room) {
  ZSTD_outBuffer output{.dst = to, .size = room};
  while (output.pos == 0) {
    if (zstd_unread_.empty()) {
      zstd_unread_ = {zstd_input_.data(), read_gzip_or_plain(zstd_input_.data(), zstd_input_.size())};
    }
    if (zstd_unread_.empty() && !is_within_zstd_frame_) break;
    ZSTD_inBuffer input{.src = zstd_unread_.data(), .size = zstd_unread_.size()};
    const std::size_t wanted = ZSTD_decompressStream(zstd_.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0 || input.pos + output.pos == 0) {
      fail(Fault::Invalid, "its zstd data is damaged or cut short");
    }
    is_within_zstd_frame_ = wanted != 0;
    zstd_unread_.remove_prefix(input.pos);
  }
  return output.pos;
}

}  // namespace wadi::cdr
