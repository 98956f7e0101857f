#include "cdr/files/row_reader.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace wadi::cdr {
namespace {

constexpr std::size_t derived_id_digits = 32;
constexpr std::size_t inspected_bytes = 512;

bool is_json(std::string_view head) {
  // A title row may begin with a bracket too.
  head = trim(head);
  return head.empty() || head.starts_with('{') ||
         (head.starts_with('[') && trim(head.substr(1)).find_first_of("{]") == 0);
}

}  // namespace

std::unique_ptr<RowReader> make_row_reader(std::string_view head, const Profile& profile) {
  if (head.substr(0, inspected_bytes).contains('\0') || head.starts_with("BZh")) {
    fail(
        Fault::Invalid,
        "it is not UTF-8 text, plain, gzip or zstd; save a workbook or UTF-16 as CSV UTF-8, and unpack other archives");
  }
  return (is_json(head) ? make_json_reader : make_csv_reader)(head, line_end_of(head), profile);
}

char line_end_of(std::string_view head) { return head.contains('\n') || !head.contains('\r') ? '\n' : '\r'; }

std::string derive_raw_id(std::string_view whole_record) { return sha256(whole_record).substr(0, derived_id_digits); }

}  // namespace wadi::cdr
