#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace wadi::cdr {

/// Brings phone numbers to E.164. Safe to share between threads.
class PhoneNumbers {
 public:
  /// `region` is the country of national numbers, such as DE, or empty. An unknown one is a Fault::Invalid.
  explicit PhoneNumbers(std::string_view region);

  /// Short codes, extensions and names stay as given. The result is part of `text`, or lies in `scratch`.
  std::string_view normalise(std::string_view text, std::string& scratch) const;

 private:
  [[nodiscard]] bool complete(std::string& digits) const;
  [[nodiscard]] std::optional<std::string> ask_library(const std::string& digits) const;

  std::string region_;

  mutable std::mutex mutex_;
  /// For a range of numbers, what stands for its leading digits in E.164; nothing if they stay as given.
  mutable absl::flat_hash_map<std::string, std::optional<std::string>> opening_by_range_;
};

}  // namespace wadi::cdr
