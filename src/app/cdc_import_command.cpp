#include <CLI/App.hpp>
#include <algorithm>
#include <iostream>

#include "app/console.hpp"
#include "app/session.hpp"
#include "app/subcommands.hpp"
#include "base/text.hpp"
#include "cdr/files/input_file.hpp"
#include "landing/json/text.hpp"

namespace wadi::app {
namespace {

constexpr std::size_t request_bytes = 48 << 20;

struct EventFile {
  std::string path;
  std::string table;
  std::string key;
  std::vector<std::string> columns;
  bool as_json = false;
};

class EventImport {
 public:
  EventImport(const Target& target, const EventFile& options)
      : session_(target), name_(options.path == "-" ? "standard input" : valid_utf8(options.path)) {
    session_.leave_retention_alone();
    path_ = fmt::format("/cdc/events?table={}&key={}&origin={}", url_encode(options.table), url_encode(options.key),
                        url_encode(name_));
    for (const std::string& column : options.columns) path_ += "&column=" + url_encode(column);
  }

  void read(const std::string& path) {
    try {
      cdr::InputFile file(path);
      refuse_other_forms(landing::without_byte_order_mark(file.ahead()));
      std::string lines;
      while (!file.ahead().empty()) {
        const std::string_view piece = file.ahead();
        lines += piece;
        file.consume(piece.size());
        if (lines.size() < request_bytes) continue;
        const std::size_t whole = lines.rfind('\n') + 1;
        if (whole == 0) fail(Fault::Invalid, "line {} is longer than {} MiB", line_, request_bytes >> 20);
        send(std::string_view(lines).substr(0, whole));
        lines.erase(0, whole);
        console_.show_progress(line_, file.share_read());
      }
      send(lines);
    } catch (const Error& error) {
      fail(error.fault(), "{}: {}", name_, error.what());
    }
  }

  void finish(bool as_json) const {
    console_.clear_bar();
    const std::int64_t read = applied_ + skipped_ + rejected_;
    if (as_json) {
      std::cout << json::serialize(
          json::object{{"read", read}, {"applied", applied_}, {"skipped", skipped_}, {"rejected", rejected_}});
    } else {
      std::cout << fmt::format("read {} = applied {} + skipped {} + rejected {}", read, applied_, skipped_, rejected_);
    }
    std::cout << '\n';
    if (applied_ == 0 && rejected_ > 0) fail(Fault::Invalid, "no event was applied, for the reasons above");
  }

 private:
  static void refuse_other_forms(std::string_view head) {
    const std::string_view first_line = trim(trim(head).substr(0, trim(head).find('\n')));
    if (first_line == "{" || first_line.starts_with('[')) {
      fail(Fault::Invalid, "it must have one event a line, and this is indented JSON or an array; `jq -c` rewrites it");
    }
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
      fail(Fault::Invalid, "it is UTF-16; save it as UTF-8");
    if (head.starts_with('\0') || head.starts_with("Obj\x01")) {
      fail(Fault::Invalid,
           "it holds Avro or Protobuf; set value.converter to org.apache.kafka.connect.json.JsonConverter");
    }
    if (first_line.contains("}\r{"))
      fail(Fault::Invalid, "its lines end in a carriage return alone; save it with LF or CRLF");
  }

  void send(std::string_view lines) {
    const json::value account =
        json::parse(session_.api().call("POST", fmt::format("{}&firstLine={}", path_, line_), lines));
    line_ += std::ranges::count(lines, '\n');
    applied_ += integer_of(account.at("applied"));
    skipped_ += integer_of(account.at("skipped"));
    rejected_ += integer_of(account.at("rejected"));
    for (const json::value& reason : account.at("reasons").as_array()) console_.say(printable(reason.as_string()));
    if (const auto* warning = account.at("warning").if_string())
      console_.say("the table may differ from its source: " + printable(*warning));
  }

  Session session_;
  const Console console_;
  const std::string name_;
  std::string path_;
  std::uint64_t line_ = 1;
  std::int64_t applied_ = 0;
  std::int64_t skipped_ = 0;
  std::int64_t rejected_ = 0;
};

}  // namespace

void add_cdc_import_command(CLI::App& cdc, const FindTarget& target) {
  const auto options = std::make_shared<EventFile>();
  CLI::App* command =
      cdc.add_subcommand("import", "Apply a file of Debezium events, one a line, to one table")->callback([=] {
        EventImport import(target(), *options);
        import.read(options->path);
        import.finish(options->as_json);
      });
  command->add_option("file", options->path, "Plain, gzip or zstd; - is standard input")->required();
  command->add_option("--table", options->table, "Created if need be")->type_name("DATABASE.TABLE")->required();
  command->add_option("--key", options->key, "The columns that tell its rows apart")
      ->type_name("COLUMN[,COLUMN]")
      ->required();
  command->add_option("--column", options->columns, "A column's ClickHouse type, where the events do not say it")
      ->type_name("NAME=TYPE")
      ->allow_extra_args(false);
  command->add_flag("--json", options->as_json, "Print the account as JSON");
}

}  // namespace wadi::app
