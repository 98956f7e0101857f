#include "cdr/normalise/phone_numbers.hpp"

#include <absl/strings/str_replace.h>
#include <phonenumbers/phonenumberutil.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::cdr {
namespace {

using i18n::phonenumbers::PhoneNumber;
using i18n::phonenumbers::PhoneNumberUtil;

constexpr std::size_t longest_short_code = 6;
constexpr std::size_t longest_e164 = 15;
constexpr std::size_t longest_dialled = 20;
/// Without a + or 00, fewer digits are likelier to be a local number than to begin with a country code.
constexpr std::size_t shortest_bare_international = 10;
constexpr std::size_t subscriber_digits = 5;
constexpr std::size_t max_ranges = 500'000;

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

bool can_follow_plus(std::string_view digits) {
  return digits.size() > longest_short_code && digits.size() <= longest_e164 && digits.front() != '0' &&
         is_digits(digits);
}

/// Drops what only spreadsheets add: the apostrophe that marks a text, and the decimals of a number.
std::string_view without_cell_format(std::string_view text) {
  if (text.starts_with('\'')) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.find_first_of(".,"));
  const std::string_view rest = text.substr(whole.size());
  return (rest == ".0" || rest == ",0" || rest == ".00" || rest == ",00") && is_digits(whole) ? whole : text;
}

void copy_without_punctuation(std::string_view text, std::string& digits) {
  digits = text;
  if (is_digits(text)) return;
  if (text.starts_with('+') || text.starts_with("00")) absl::StrReplaceAll({{"(0)", ""}}, &digits);
  absl::StrReplaceAll({{"tel:", ""}, {"\u00A0", ""}, {"\u202F", ""}, {"\u2011", ""}, {"\u2013", ""}}, &digits);
  std::erase_if(digits, [](char c) { return std::string_view(" -./()").contains(c); });
}

std::optional<PhoneNumber> valid_number(const std::string& text, const std::string& region) {
  const PhoneNumberUtil& library = *PhoneNumberUtil::GetInstance();
  PhoneNumber number;
  if (library.Parse(text, region, &number) != PhoneNumberUtil::NO_PARSING_ERROR) return std::nullopt;
  return library.IsValidNumber(number) ? std::optional(number) : std::nullopt;
}

std::string formatted(const PhoneNumber& number, PhoneNumberUtil::PhoneNumberFormat format) {
  std::string text;
  PhoneNumberUtil::GetInstance()->Format(number, format, &text);
  std::erase_if(text, [](char c) { return !is_digit(c) && c != '+'; });
  return text;
}

}  // namespace

PhoneNumbers::PhoneNumbers(std::string_view region) : region_(upper_ascii(region)) {
  if (region_.empty()) return;
  std::set<std::string> regions;
  PhoneNumberUtil::GetInstance()->GetSupportedRegions(&regions);
  if (!regions.contains(region_)) {
    fail(Fault::Invalid, "cdr.region must be a country's two letters, such as DE or GB, not '{}'", region);
  }
}

std::string_view PhoneNumbers::normalise(std::string_view text, std::string& scratch) const {
  if (text.size() <= longest_short_code || (text.front() == '+' && can_follow_plus(text.substr(1)))) return text;
  text = without_cell_format(text);
  copy_without_punctuation(text, scratch);
  if (scratch.starts_with('+')) return can_follow_plus(std::string_view(scratch).substr(1)) ? scratch : text;
  const bool may_be_number = scratch.size() > longest_short_code && scratch.size() <= longest_dialled;
  return may_be_number && is_digits(scratch) && complete(scratch) ? scratch : text;
}

// The library takes tens of microseconds for a number. Numbering plans go by leading digits and length, so it is asked
// once for each range, about a stand-in whose last digits are fixed: the answer does not depend on who came first.
bool PhoneNumbers::complete(std::string& digits) const {
  const std::size_t leading = std::max(longest_short_code, digits.size() - subscriber_digits);
  const std::size_t trailing = digits.size() - leading;
  std::string range = digits;
  std::fill(range.begin() + leading, range.end(), '5');

  const std::scoped_lock lock(mutex_);
  auto known = opening_by_range_.find(range);
  if (known == opening_by_range_.end()) {
    if (opening_by_range_.size() == max_ranges) opening_by_range_.clear();
    std::optional<std::string> opening = ask_library(range);
    if (opening) opening->resize(opening->size() - trailing);
    known = opening_by_range_.emplace(range, std::move(opening)).first;
  }
  const std::optional<std::string>& opening = known->second;
  if (opening) digits.replace(0, leading, *opening);
  return opening.has_value();
}

std::optional<std::string> PhoneNumbers::ask_library(const std::string& digits) const {
  const auto national = region_.empty() ? std::nullopt : valid_number(digits, region_);
  const bool is_as_written_there = national && formatted(*national, PhoneNumberUtil::NATIONAL) == digits;
  if (!is_as_written_there && digits.size() >= shortest_bare_international) {
    if (const auto international = valid_number("+" + digits, "ZZ")) {
      return formatted(*international, PhoneNumberUtil::E164);
    }
  }
  if (national) return formatted(*national, PhoneNumberUtil::E164);
  if (digits.starts_with("00") && can_follow_plus(std::string_view(digits).substr(2))) return "+" + digits.substr(2);
  return std::nullopt;
}

}  // namespace wadi::cdr
