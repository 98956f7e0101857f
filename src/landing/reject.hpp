#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace wadi::landing {

/// Thrown by a decoder: this record cannot be stored. Its neighbours go on.
class Rejection : public std::runtime_error {
 public:
  Rejection(const char* code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  /// One of a few fixed words, for counting rejects by their kind.
  [[nodiscard]] const char* code() const { return code_; }

 private:
  const char* code_;
};

template <typename... Arguments>
[[noreturn]] void reject(const char* code, fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  throw Rejection(code, fmt::format(reason, std::forward<Arguments>(arguments)...));
}

/// What is kept of a rejected record.
struct Reject {
  /// Its index in its request.
  std::uint64_t position = 0;
  std::string_view code;
  std::string_view reason;
  std::string_view payload;
  /// Whose it is, as far as the decoder got.
  std::string_view environment;
  std::string_view application;

  void encode(Bytes& bytes) const {
    bytes.put_varint(position);
    for (const auto text : {code, reason, payload, environment, application}) bytes.put_string(text);
  }

  static Reject decode(std::string_view bytes) {
    ByteReader in(bytes);
    return {in.varint(), in.string(), in.string(), in.string(), in.string(), in.string()};
  }
};

}  // namespace wadi::landing
