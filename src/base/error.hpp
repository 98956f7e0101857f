#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace wadi {

/// What kind of thing ended an operation. It decides the HTTP status, and whether a retry can help.
enum class Fault : std::uint8_t {
  Invalid,
  Forbidden,
  NotFound,
  Conflict,
  TooLarge,
  Unsupported,
  Unavailable,
  Internal
};

/// Ends an operation. The message is shown to users: it names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <typename... Arguments>
[[noreturn]] void fail(Fault fault, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Error(fault, fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace wadi
