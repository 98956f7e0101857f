#include "cdr/normalise/normaliser.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "landing/intake.hpp"

namespace wadi::cdr {
namespace {

using landing::reject;

/// A code's spellings, in upper case and without punctuation.
class Codes {
 public:
  Codes(std::initializer_list<std::pair<std::string_view, std::string_view>> spellings_by_code) {
    for (const auto& [code, spellings] : spellings_by_code) {
      for (const std::string& spelling : split(spellings, " ")) code_by_spelling_[spelling] = code;
    }
  }

  [[nodiscard]] std::string_view find(std::string_view text, std::string_view otherwise) const {
    std::array<char, 16> letters{};
    std::size_t size = 0;
    for (const char c : text) {
      if (size == letters.size()) return otherwise;
      if (is_alphanumeric(c) || !is_ascii(c)) letters[size++] = absl::ascii_toupper(c);
    }
    const auto found = code_by_spelling_.find(absl::string_view(letters.data(), size));
    return found == code_by_spelling_.end() ? otherwise : found->second;
  }

 private:
  absl::flat_hash_map<std::string, std::string_view> code_by_spelling_;
};

/// As 4.91511E+12, which is all that a spreadsheet keeps of a long number.
bool is_scientific(std::string_view text) {
  if (text.size() < 4 || (text[1] != '.' && text[1] != ',' && text[2] != '+')) return false;
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return number.find_first_of("Ee") != std::string::npos && parse_number(number);
}

std::string_view whole_text(const Fields& fields, Member member) {
  const std::string_view text = fields[member];
  if (is_scientific(text)) {
    reject("digits-lost", "{} '{}' has lost digits, as in a spreadsheet; export that column as text", name_of(member),
           text);
  }
  return text;
}

/// The digits of a whole number that a spreadsheet has formatted; empty if it can be read in two ways, as 1.200 can.
std::string plain_digits(std::string_view text) {
  const std::string spaced = absl::StrReplaceAll(std::string(text), {{"\u00A0", " "}, {"\u202F", " "}});
  const std::size_t first = spaced.find_first_of(".,' ");
  if (first == 0 || first == std::string::npos) return "";
  const char separator = spaced[first];
  const bool may_be_point = separator == '.' || separator == ',';
  const std::vector<std::string> groups = absl::StrSplit(spaced, separator);
  if (may_be_point && groups.size() == 2) return groups[1] == "0" || groups[1] == "00" ? groups[0] : "";
  const auto has_three = [](const std::string& group) { return group.size() == 3; };
  return first <= 3 && std::all_of(groups.begin() + 1, groups.end(), has_three) ? absl::StrJoin(groups, "") : "";
}

template <typename Count>
Count count_of(const Fields& fields, Member member) {
  Count count = 0;
  const auto read = [&](std::string_view digits) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
    return error == std::errc{} && end == digits.end();
  };
  const std::string_view text = fields[member];
  if (!text.empty() && !read(text) && !read(plain_digits(text))) {
    reject("invalid", "{} must be a whole number from 0 to {}, in plain digits, not '{}'", name_of(member),
           std::numeric_limits<Count>::max(), text);
  }
  return count;
}

std::uint32_t seconds_of(const Fields& fields) {
  const std::string_view text = fields[Member::Duration];
  if (text.size() >= 7 && text[text.size() - 3] == ':' && text[text.size() - 6] == ':') {
    const auto part = [&](std::size_t begin, std::size_t size) {
      return parse_integer(text.substr(begin, size)).value_or(-1);
    };
    const std::array parts{part(0, text.size() - 6), part(text.size() - 5, 2), part(text.size() - 2, 2)};
    if (std::ranges::min(parts) >= 0 && parts[0] < 1'000'000 && parts[1] < 60 && parts[2] < 60) {
      return (parts[0] * 3600) + (parts[1] * 60) + parts[2];
    }
  }
  return count_of<std::uint32_t>(fields, Member::Duration);
}

/// 0 for anything but an IPv4 address.
std::uint32_t ipv4_of(std::string_view text) {
  std::array<char, INET_ADDRSTRLEN> terminated{};
  if (text.empty() || text.size() >= terminated.size()) return 0;
  std::ranges::copy(text, terminated.begin());
  in_addr address{};
  return inet_pton(AF_INET, terminated.data(), &address) == 1 ? ntohl(address.s_addr) : 0;
}

}  // namespace

std::string_view service_type_of(std::string_view text) {
  static const Codes codes{{"VOICE", "VOICE CALL VOICECALL MOC MTC VOLTE VONR VOWIFI"},
                           {"SMS", "SMS TEXT SMSMO SMSMT"},
                           {"MMS", "MMS"},
                           {"DATA", "DATA GPRS INTERNET"}};
  return codes.find(text, "");
}

std::string_view radio_access_type_of(std::string_view text) {
  static const Codes codes{{"2G", "2G GSM GPRS EDGE GERAN"},
                           {"3G", "3G UMTS UTRAN WCDMA HSPA HSDPA HSUPA EVDO"},
                           {"4G", "4G LTE LTEA LTEM EUTRA EUTRAN 4GLTE"},
                           {"5G", "5G NR 5GNR NGRAN 5GSA 5GNSA NRSA NRNSA"}};
  return codes.find(text, text);
}

Conventions Conventions::or_else(const Conventions& others) const {
  return {.region = region.empty() ? others.region : region,
          .timezone = timezone.empty() ? others.timezone : timezone,
          .date_format = date_format.empty() ? others.date_format : date_format};
}

Normaliser::Normaliser(const Conventions& conventions, const clickhouse::Retention& retention)
    : phone_numbers_(conventions.region),
      times_(conventions.timezone.empty() ? "UTC" : conventions.timezone, conventions.date_format),
      retention_(retention) {}

void Normaliser::encode(const Fields& fields, Millis received_at, Bytes& output) const {
  for (const Member member : required_members) {
    if (fields[member].empty()) reject("missing", "{} is required", name_of(member));
  }
  const std::string_view service_type = service_type_of(fields[Member::ServiceType]);
  if (service_type.empty()) {
    reject("invalid", "service_type must be VOICE, SMS, MMS or DATA, not '{}'", fields[Member::ServiceType]);
  }
  std::string caller;
  std::string callee;
  CallRecord record{.service_type = service_type,
                    .radio_access_type = radio_access_type_of(fields[Member::RadioAccessType]),
                    .cell_id = whole_text(fields, Member::CellId),
                    .msisdn = phone_numbers_.normalise(whole_text(fields, Member::Msisdn), caller),
                    .raw_id = whole_text(fields, Member::RawId),
                    .imsi = whole_text(fields, Member::Imsi),
                    .imei = whole_text(fields, Member::Imei),
                    .called_number = phone_numbers_.normalise(whole_text(fields, Member::CalledNumber), callee),
                    .direction = fields[Member::Direction],
                    .termination_cause = fields[Member::TerminationCause]};
  record.numbers = numbers_of(fields, received_at);
  if (record.numbers.source_ip == 0) record.source_ip_other = fields[Member::SourceIp];
  record.encode(output);
}

CallRecord::Numbers Normaliser::numbers_of(const Fields& fields, Millis received_at) const {
  CallRecord::Numbers numbers{.start = times_.read(name_of(Member::Start), fields[Member::Start]),
                              .bytes_uplink = count_of<std::uint64_t>(fields, Member::BytesUplink),
                              .bytes_downlink = count_of<std::uint64_t>(fields, Member::BytesDownlink),
                              .duration_seconds = seconds_of(fields),
                              .source_ip = ipv4_of(fields[Member::SourceIp])};
  landing::check_within_retention(name_of(Member::Start), numbers.start, received_at, retention_);
  if (fields[Member::End].empty()) {
    numbers.end = numbers.start + (numbers.duration_seconds * second_ms);
    return numbers;
  }
  numbers.end = times_.read(name_of(Member::End), fields[Member::End]);
  if (fields[Member::Duration].empty()) {
    numbers.duration_seconds = std::max<Millis>(0, numbers.end - numbers.start) / second_ms;
  }
  return numbers;
}

}  // namespace wadi::cdr
