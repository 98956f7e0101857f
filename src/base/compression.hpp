#pragma once

#include <cstddef>
#include <string_view>

#include "base/bytes.hpp"

namespace wadi {

/// Each appends the inflated `input` to `output`. More than `limit` bytes is Fault::TooLarge, found without inflating
/// the rest; corrupt input is Fault::Invalid.
void inflate_gzip(std::string_view input, std::size_t limit, Bytes& output);
void inflate_zstd(std::string_view input, std::size_t limit, Bytes& output);

}  // namespace wadi
