#include "access/secret.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace wadi::access {

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1)
    fail(Fault::Internal, "there is no source of randomness");
  return fmt::format("{:02x}", fmt::join(random, ""));
}

bool matches_hash(std::string_view secret, std::string_view hash) {
  const std::string actual = sha256(secret);
  return actual.size() == hash.size() && CRYPTO_memcmp(actual.data(), hash.data(), hash.size()) == 0;
}

}  // namespace wadi::access
