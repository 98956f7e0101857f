#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wadi::landing {

inline constexpr std::string_view masked_value = "***";

/// Hides secrets before anything is written. A name is secret if it contains one of the configured words, whatever
/// its letter case and its `-`, `_` or `.` separators.
class Masker {
 public:
  explicit Masker(const std::vector<std::string>& words);

  [[nodiscard]] bool is_secret(std::string_view name) const { return find_word(name, 0) != std::string_view::npos; }

  /// `text` without the passwords of its URIs and the values of its secret names, as in `"token": "x"`, `token=x` and
  /// `<token>x</token>`. The result is `text` itself, or lies in `scratch`.
  std::string_view mask(std::string_view text, std::string& scratch) const;

  [[nodiscard]] std::string masked(std::string_view text) const;

 private:
  /// The position after the first secret word at or after `from`.
  [[nodiscard]] std::size_t find_word(std::string_view text, std::size_t from) const;

  std::vector<std::string> words_;
  /// By a hash of three letters, a bit for each word that may begin with them. It spares most text any comparison.
  std::array<std::uint8_t, 1U << 12U> words_by_opening_{};
};

}  // namespace wadi::landing
