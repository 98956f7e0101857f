#include "cdr/files/importer.hpp"

#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cdr/storage/feed.hpp"

namespace wadi::cdr {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::uint64_t rows_between_progress = 20'000;

/// Large parts spare ClickHouse merges. The room that is left is for the row that fills the batch.
constexpr std::size_t batch_bytes = http::max_body_bytes - (2 * InputFile::max_row_bytes);

/// `dmy` or `mdy` if the dates in `head` show one order; empty if they show none.
std::string date_order_in(RowReader& reader, std::string_view head) {
  std::map<std::string_view, std::string> example_by_order;
  const std::function<void(const Fields&)> look = [&](const Fields& fields) {
    for (const std::string_view time : {fields[Member::Start], fields[Member::End]}) {
      if (const auto order = date_order_shown_by(time); !order.empty()) example_by_order.emplace(order, time);
    }
  };
  while (!head.empty()) {
    head.remove_prefix(reader.cut(head).text.size());
    try {
      reader.read(look);
    } catch (const landing::Rejection&) {
      continue;
    }
  }
  if (example_by_order.size() > 1) {
    fail(Fault::Invalid, "'{}' has its day first and '{}' its month; set --date-format to dmy or mdy",
         example_by_order["dmy"], example_by_order["mdy"]);
  }
  return example_by_order.empty() ? "" : std::string(example_by_order.begin()->first);
}

void skip_line(InputFile& file, char line_end) {
  for (bool has_ended = false; !has_ended && !file.ahead().empty();) {
    const std::string_view piece = first_line(file.ahead(), line_end);
    has_ended = piece.ends_with(line_end);
    file.consume(piece.size());
  }
}

}  // namespace

Importer::Importer(http::ApiClient& api, Profile profile, Listener listener)
    : api_(api), profile_(std::move(profile)), listener_(std::move(listener)) {
  const json::value server = json::parse(api_.call("GET", "/cdr/conventions"));
  retention_.set_days(static_cast<int>(integer_of(server.at("retentionDays"))));
  profile_.conventions = profile_.conventions.or_else({.region = text_of(server.at("region")),
                                                       .timezone = text_of(server.at("timezone")),
                                                       .date_format = text_of(server.at("dateFormat"))});
  normalisers_.try_emplace(profile_.conventions.date_format, profile_.conventions, retention_);
}

void Importer::read(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : valid_utf8(path);
  try {
    InputFile file(path);
    if (file.ahead().starts_with(byte_order_mark)) file.consume(byte_order_mark.size());
    if (trim(file.ahead()).empty()) listener_.note(name + " is empty");
    read_rows(file, name);
  } catch (const Error& error) {
    fail(error.fault(), "{}: {}", name, error.what());
  }
}

void Importer::read_rows(InputFile& file, const std::string& name) {
  const char line_end = line_end_of(file.ahead());
  const auto reader = make_row_reader(file.ahead(), profile_);
  for (const std::string& note : reader->notes) listener_.note(fmt::format("{}: {}", name, note));
  std::uint64_t line = reader->preamble.lines + 1;
  file.consume(reader->preamble.text.size());

  const Normaliser& normaliser = normaliser_for(*reader, file.ahead());
  Millis read_at = now();
  const std::function<void(const Fields&)> take = [&](const Fields& fields) {
    waiting_.add(direct_feed_id, [&](Bytes& output) { normaliser.encode(fields, read_at, output); });
  };
  for (std::uint64_t rows = 1; !file.ahead().empty(); ++rows) {
    const Row row = reader->cut(file.ahead());
    const bool is_too_long = row.text.size() > InputFile::max_row_bytes;
    try {
      if (is_too_long) landing::reject("too-long", "the row is longer than {} bytes", InputFile::max_row_bytes);
      reader->read(take);
    } catch (const landing::Rejection& rejection) {
      // Going on would load some days of each month and reject the others.
      if (std::string_view(rejection.code()) == ambiguous_date)
        fail(Fault::Invalid, "line {}: {}", line, rejection.what());
      keep_reject(name, line, rejection, trim(row.text.substr(0, InputFile::max_row_bytes)));
    }
    const bool is_cut_short = is_too_long && !row.text.ends_with(line_end);
    file.consume(row.text.size());
    if (is_cut_short) skip_line(file, line_end);
    line += row.lines;
    if (waiting_.bytes().size() >= batch_bytes) flush();
    if (rows % rows_between_progress == 0) {
      listener_.progress(line, file.share_read());
      read_at = now();
    }
  }
}

const Normaliser& Importer::normaliser_for(RowReader& reader, std::string_view head) {
  Conventions conventions = profile_.conventions;
  if (conventions.date_format.empty()) conventions.date_format = date_order_in(reader, head);
  return normalisers_.try_emplace(conventions.date_format, conventions, retention_).first->second;
}

void Importer::keep_reject(std::string_view name, std::uint64_t line, const landing::Rejection& rejection,
                           std::string_view row) {
  const std::string reason = valid_utf8(fmt::format("{}, line {}: {}", name, line, rejection.what()));
  const landing::Reject reject{.position = line, .code = rejection.code(), .reason = reason, .payload = row};
  waiting_.add(direct_feed_id, [&](Bytes& output) { reject.encode(output); }, /*rejected=*/true);
  ++waiting_rejects_;
  listener_.reject(reason);
}

void Importer::flush() {
  if (waiting_.size() == 0) return;
  api_.call("POST", "/cdr/batches?version=" WADI_VERSION, waiting_.bytes());
  account_.loaded += waiting_.size() - waiting_rejects_;
  account_.rejected += std::exchange(waiting_rejects_, 0);
  waiting_.clear();
}

}  // namespace wadi::cdr
