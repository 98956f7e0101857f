#pragma once

#include <string>
#include <string_view>

namespace wadi::access {

/// Random bytes from the system's generator, in hexadecimal.
std::string random_hex(std::size_t bytes = 32);

/// Whether `hash` is the SHA-256 of `secret`. The time taken says nothing of where they differ. A slow hash would add
/// nothing, since every secret is 256 random bits.
bool matches_hash(std::string_view secret, std::string_view hash);

}  // namespace wadi::access
