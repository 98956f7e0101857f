#include "landing/json/records.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "landing/json/text.hpp"

namespace wadi::landing {
namespace {

/// A parsed document takes several times its size. Larger arrays are parsed an element at a time, and a parser that
/// grew beyond this is not kept.
constexpr std::size_t large_document_bytes = 8 << 20;

/// Every text given to it must be followed by SIMDJSON_PADDING readable bytes.
class RecordReader {
 public:
  explicit RecordReader(const RecordVisitor& visitor) : visitor_(visitor) {}
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader() {
    if (parser.capacity() > large_document_bytes) parser = simdjson::dom::parser();
  }

  void read(std::string_view body) {
    const std::string_view first_line = body.substr(0, body.find('\n'));
    if (body.starts_with('[') && body.ends_with(']')) {
      if (read_array(body)) return;
    } else if (first_line.size() < body.size() && !is_json(first_line) && read_pretty_values(body)) {
      return;
    }
    if (body.starts_with('[') && !split_json_values(first_line)) {
      visitor_.reject(0, Rejection("malformed", "not JSON: the array is not closed"), body);
      return;
    }
    read_lines(body);
  }

 private:
  static simdjson::simdjson_result<JsonElement> parse(std::string_view text) {
    return parser.parse(text.data(), text.size(), /*realloc_if_needed=*/false);
  }

  bool is_json(std::string_view text) {
    return parse(text).error() == simdjson::SUCCESS ||
           repair_parser_.parse(repair_json(text)).error() == simdjson::SUCCESS;
  }

  void read_lines(std::string_view rest) {
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (line.starts_with('{') || !trim(line).empty()) read_text(line);
    }
  }

  bool read_pretty_values(std::string_view body) {
    const auto values = split_json_values(body);
    if (!values || values->empty() || !values->front().starts_with('{') || !is_json(values->front())) return false;
    for (const std::string_view text : *values) read_text(text);
    return true;
  }

  bool read_array(std::string_view body) {
    const std::string_view content = body.substr(1, body.size() - 2);
    std::optional<std::vector<std::string_view>> texts;
    simdjson::dom::array array;
    if (body.size() <= large_document_bytes && parse(body).get(array) == simdjson::SUCCESS) {
      for (const JsonElement element : array) {
        read_parsed(element, [&] {
          if (!texts) texts = split_json_values(content);
          return texts->at(index_);
        });
      }
      return true;
    }
    texts = split_json_values(content);
    if (!texts) return false;
    for (const std::string_view text : *texts) read_text(text);
    return true;
  }

  void read_text(std::string_view text) {
    JsonElement element;
    const bool parsed = parse(text).get(element) == simdjson::SUCCESS;
    read_parsed(parsed ? std::optional(element) : std::nullopt, [&] { return text; });
  }

  void read_parsed(std::optional<JsonElement> element, const auto& text) {
    try {
      if (!element || !take(*element, /*repaired=*/false)) take_repaired(text());
    } catch (const Rejection& rejection) {
      visitor_.reject(index_, rejection, text());
    }
    ++index_;
  }

  void take_repaired(std::string_view text) {
    JsonElement element;
    if (const auto error = repair_parser_.parse(repair_json(text)).get(element); error != simdjson::SUCCESS) {
      reject("malformed", "not JSON: {}", simdjson::error_message(error));
    }
    take(element, /*repaired=*/true);
  }

  /// False if the record has to be repaired first.
  bool take(const JsonElement& element, bool repaired) {
    if (!element.is_object()) reject("invalid", "a record must be a JSON object");
    scratch_.repaired = repaired;
    scratch_.texts.clear();
    try {
      visitor_.take(Field(&element, "a record", scratch_));
      return true;
    } catch (const ExactNumbersNeeded&) {
      return false;
    }
  }

  static inline thread_local simdjson::dom::parser parser{simdjson::SIMDJSON_MAXSIZE_BYTES};

  const RecordVisitor& visitor_;
  simdjson::dom::parser repair_parser_;
  JsonScratch scratch_;
  std::size_t index_ = 0;
};

}  // namespace

void read_json_records(Bytes& body, const RecordVisitor& visitor) {
  body.reserve(simdjson::SIMDJSON_PADDING);
  RecordReader(visitor).read(trim(without_byte_order_mark(body.view())));
}

}  // namespace wadi::landing
