#include "base/compression.hpp"

#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>

#include "base/error.hpp"

// Both libraries write into room for the whole limit. Only the pages that they touch take memory.
namespace wadi {
namespace {

[[noreturn]] void fail_too_large(std::size_t limit) {
  fail(Fault::TooLarge, "the body is larger than {} MiB after decompression; send it in parts", limit >> 20);
}

}  // namespace

void inflate_gzip(std::string_view input, std::size_t limit, Bytes& output) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  output.reserve(limit);
  for (std::size_t room = limit; !input.empty();) {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    const auto result = libdeflate_gzip_decompress_ex(inflater.get(), input.data(), input.size(),
                                                      output.data() + output.size(), room, &consumed, &produced);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) fail_too_large(limit);
    if (result != LIBDEFLATE_SUCCESS) fail(Fault::Invalid, "the body is not valid gzip");
    output.extend(produced);
    room -= produced;
    input.remove_prefix(consumed);
  }
}

void inflate_zstd(std::string_view input, std::size_t limit, Bytes& output) {
  output.reserve(limit);
  const std::size_t result = ZSTD_decompress(output.data() + output.size(), limit, input.data(), input.size());
  if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) fail_too_large(limit);
  if (ZSTD_isError(result) != 0) fail(Fault::Invalid, "the body is not valid zstd: {}", ZSTD_getErrorName(result));
  output.extend(result);
}

}  // namespace wadi
