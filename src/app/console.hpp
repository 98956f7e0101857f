#pragma once

#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wadi::app {

/// Standard error: lines that stay, above a progress bar if it is a terminal.
class Console {
 public:
  void say(std::string_view line) const;
  void show_progress(std::uint64_t lines, std::optional<double> share) const;
  void clear_bar() const;

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
};

/// Asks on standard output, and takes anything but yes as no.
bool confirm(std::string_view question);

/// `text` with a space for each control character, which a terminal would obey.
std::string printable(std::string_view text);

}  // namespace wadi::app
