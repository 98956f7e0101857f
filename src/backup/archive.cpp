#include "backup/archive.hpp"

#include <zstd.h>

#include <array>
#include <bit>
#include <memory>

#include "base/error.hpp"

namespace wadi::backup {
namespace {

constexpr std::string_view format_name = "Wadi backup ";
constexpr std::string_view opening = "Wadi backup 1\n";
constexpr std::uint64_t max_piece_bytes = std::uint64_t{4} << 30;
using SizeBytes = std::array<char, sizeof(std::uint64_t)>;

}  // namespace

std::string pack(std::string_view content) {
  if (content.size() > max_piece_bytes) fail(Fault::TooLarge, "a piece of the backup is larger than 4 GiB");
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) fail(Fault::Internal, "cannot compress: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

ArchiveWriter::ArchiveWriter(const std::filesystem::path& path)
    : path_(absolute(path)), draft_path_(path_.string() + ".partial"), draft_(draft_path_) {
  if (!draft_.try_lock()) fail(Fault::Conflict, "another backup is being written to {}", path.string());
  if (exists(path_) && !(is_regular_file(path_) && is_empty(path_))) {
    remove(draft_path_);
    fail(Fault::Conflict, "{} exists; delete it, or choose another name", path.string());
  }
  draft_.truncate(0);
}

ArchiveWriter::~ArchiveWriter() {
  std::error_code ignored;
  remove(draft_path_, ignored);
}

void ArchiveWriter::add(std::string_view packed) {
  const auto size = std::bit_cast<SizeBytes>(std::uint64_t{packed.size()});
  for (const std::string_view bytes : {size_ == 0 ? opening : "", std::string_view(size.data(), size.size()), packed}) {
    draft_.write_at(size_, bytes);
    size_ += bytes.size();
  }
}

std::uint64_t ArchiveWriter::finish() {
  draft_.sync();
  rename(draft_path_, path_);
  sync_directory(path_.parent_path());
  return size_;
}

ArchiveReader::ArchiveReader(std::filesystem::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) fail(Fault::NotFound, "cannot read {}: {}", path_.string(), std::generic_category().message(errno));
  std::string found(opening.size(), '\0');
  file_.read(found.data(), std::ssize(found));
  if (!found.starts_with(format_name)) fail(Fault::Invalid, "{} is not a file of `wadi backup`", path_.string());
  if (found != opening) fail(Fault::Conflict, "{} has a later format; run a newer Wadi", path_.string());
  manifest_ = json::parse(next()).as_object();
  const auto first_piece = file_.tellg();
  for (std::size_t left = manifest_.at("pieces").as_array().size(); left > 0; --left) next();
  file_.seekg(first_piece);
}

std::string ArchiveReader::next() {
  SizeBytes size_bytes{};
  if (!file_.read(size_bytes.data(), size_bytes.size())) fail_damaged();
  const auto size = std::bit_cast<std::uint64_t>(size_bytes);
  if (size > file_size(path_) - file_.tellg()) fail_damaged();
  std::string packed(size, '\0');
  if (!file_.read(packed.data(), std::ssize(packed))) fail_damaged();

  const std::uint64_t content_size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (content_size > max_piece_bytes) fail_damaged();
  std::string content(content_size, '\0');
  if (ZSTD_decompress(content.data(), content.size(), packed.data(), packed.size()) != content_size) fail_damaged();
  return content;
}

void ArchiveReader::fail_damaged() const {
  fail(Fault::Invalid, "{} is damaged or cut short; use another backup", path_.string());
}

}  // namespace wadi::backup
