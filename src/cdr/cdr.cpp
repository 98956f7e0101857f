#include "cdr/cdr.hpp"

#include <algorithm>
#include <deque>
#include <functional>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "cdr/reports/reports.hpp"
#include "landing/json/records.hpp"

namespace wadi::cdr {
namespace {

constexpr std::string_view api_types =
#include "cdr/api_types.yaml.inc"
    ;

class RequestDecoder final : public landing::JsonDecoder {
 public:
  RequestDecoder(const Normaliser& normaliser, Millis received_at)
      : normaliser_(normaliser), received_at_(received_at) {}

  void decode(const landing::Field& record, Bytes& output) override {
    normaliser_.encode(members_.read(record), received_at_, output);
  }

 private:
  const Normaliser& normaliser_;
  Millis received_at_;
  JsonFields members_;
};

class MessageDecoder {
 public:
  MessageDecoder(const Normaliser& normaliser, landing::Intake& intake, const landing::Feed& feed)
      : normaliser_(normaliser), intake_(intake), feed_(feed) {}

  void decode(const kafka::Message& message, Millis received_at, landing::RecordBuffer& records) {
    if (!message.value) return;
    message_ = &message;
    received_at_ = received_at;
    records_ = &records;
    if (message.value->starts_with('\0')) {
      const landing::Rejection binary("malformed",
                                      "not JSON: it has a schema registry's header, as Avro and Protobuf do");
      keep_reject(0, binary, *message.value);
      return;
    }
    body_.truncate(0);
    body_.append(*message.value);
    landing::read_json_records(body_, visitor_);
  }

 private:
  void take(const landing::Field& record) {
    records_->add(feed_.id(), [&](Bytes& output) { normaliser_.encode(members_.read(record), received_at_, output); });
  }

  void keep_reject(std::size_t index, const landing::Rejection& rejection, std::string_view text) {
    const std::string reason =
        fmt::format("topic {}, partition {}, offset {}{}: {}", message_->topic, message_->partition, message_->offset,
                    index == 0 ? "" : fmt::format(", index {}", index), rejection.what());
    const landing::Reject reject{.position = static_cast<std::uint64_t>(message_->offset),
                                 .code = rejection.code(),
                                 .reason = reason,
                                 .payload = text};
    records_->add(feed_.id(), [&](Bytes& output) { intake_.encode_reject(output, feed_, reject); }, /*rejected=*/true);
  }

  const Normaliser& normaliser_;
  landing::Intake& intake_;
  const landing::Feed& feed_;
  const landing::RecordVisitor visitor_{.take = std::bind_front(&MessageDecoder::take, this),
                                        .reject = std::bind_front(&MessageDecoder::keep_reject, this)};
  JsonFields members_;
  Bytes body_;

  const kafka::Message* message_ = nullptr;
  Millis received_at_ = 0;
  landing::RecordBuffer* records_ = nullptr;
};

/// What is stored must be readable, whoever sent it.
void check_imported(const landing::Record& record) {
  const CallRecord call = CallRecord::decode(record.bytes);
  const auto is_time = [](Millis time) { return time >= 0 && time <= 2 * end_of_time; };
  const auto is_text = [](std::string_view text) { return simdjson::validate_utf8(text); };
  const bool has_texts =
      is_text(record.bytes.substr(sizeof call.numbers)) || std::ranges::all_of(call.texts(), is_text);
  if (record.feed != direct_feed_id || !is_time(call.numbers.start) || !is_time(call.numbers.end) || !has_texts) {
    fail(Fault::Invalid, "the body is not a batch of `wadi cdr import`");
  }
}

}  // namespace

Cdr::Cdr(clickhouse::Engine& engine, landing::Intake& intake, const Options& options)
    : engine_(engine),
      intake_(intake),
      conventions_(options.conventions),
      tables_(options.database, options.ttl_days),
      database_(engine, tables_.schema()),
      normaliser_(conventions_, tables_.retention),
      direct_feed_(direct_feed_id, "cdr", database_, tables_.records),
      kafka_feed_(kafka_feed_id, "cdr-kafka", database_, tables_.records) {}

void Cdr::prepare_if_present() {
  if (engine_.number({"EXISTS TABLE " + tables_.records.sql_name()}) != 0) database_.prepare();
}

void Cdr::add_routes(http::Router& router, Store store) {
  router.add_types(api_types);
  router.add_api(intake_.route(direct_feed_, "CallRecordInput", [this](Millis received_at, const http::Caller& caller) {
    // Call records belong to no application.
    caller.require_application("");
    return std::make_unique<RequestDecoder>(normaliser_, received_at);
  }));
  add_report_routes(router, {.engine = database_, .table = tables_.records, .numbers = normaliser_.phone_numbers()});
  router.add_api({.method = "GET",
                  .path = "/cdr/conventions",
                  .summary = "Call records: How numbers and times are read, and how long records are kept",
                  .response = "CallConventions",
                  .handler = http::answer_json([this](const auto&) {
                    prepare_if_present();
                    return json::object{{"region", conventions_.region},
                                        {"timezone", conventions_.timezone},
                                        {"dateFormat", conventions_.date_format},
                                        {"retentionDays", tables_.retention.days()}};
                  })});
  router.add_api({.method = "POST",
                  .path = "/cdr/batches",
                  .handler = http::answer(std::bind_front(&Cdr::store_imported, this, std::move(store)))});
}

http::Response Cdr::store_imported(const Store& store, const http::Request& request) {
  if (request.arguments.text("version") != WADI_VERSION) {
    fail(Fault::Invalid, "the server is Wadi " WADI_VERSION "; import with the same version");
  }
  landing::Batch batch{.source = random_id(),
                       .number = 1,
                       .has_fixed_range = false,
                       .records = landing::RecordBuffer::records_in(request.body.view(), now())};
  std::deque<Bytes> masked;
  for (landing::Record& record : batch.records) {
    if (!record.rejected) {
      check_imported(record);
      continue;
    }
    intake_.encode_reject(masked.emplace_back(), direct_feed_, landing::Reject::decode(record.bytes));
    record.bytes = masked.back().view();
  }
  store(batch);
  return http::no_content();
}

kafka::Consumer::Decode Cdr::message_decoder() {
  return std::bind_front(&MessageDecoder::decode, std::make_shared<MessageDecoder>(normaliser_, intake_, kafka_feed_));
}

}  // namespace wadi::cdr
