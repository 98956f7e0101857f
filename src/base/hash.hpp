#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wadi {

/// XXH3. Its values are stored, so the function can never change.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

/// SHA-256 in lower-case hexadecimal.
std::string sha256(std::string_view bytes);

std::uint64_t random_id();

}  // namespace wadi
