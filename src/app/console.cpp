#include "app/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/text.hpp"

namespace wadi::app {
namespace {

constexpr int bar_width = 30;

}  // namespace

void Console::say(std::string_view line) const {
  clear_bar();
  std::cerr << line << '\n';
}

void Console::show_progress(std::uint64_t lines, std::optional<double> share) const {
  if (!is_terminal_) return;
  clear_bar();
  if (share) {
    const std::string done(static_cast<std::size_t>(*share * bar_width), '#');
    std::cerr << fmt::format("[{:-<{}}] {:3.0f}%  ", done, bar_width, *share * 100);
  }
  std::cerr << lines << " lines";
}

void Console::clear_bar() const {
  if (is_terminal_) std::cerr << "\r\x1B[K";
}

bool confirm(std::string_view question) {
  std::cout << question << " [y/N] " << std::flush;
  std::string answer;
  std::getline(std::cin, answer);
  answer = lower_ascii(trim(answer));
  return answer == "y" || answer == "yes";
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](char c) { return is_ascii(c) && (c < ' ' || c == '\x7F'); }, ' ');
  return shown;
}

}  // namespace wadi::app
