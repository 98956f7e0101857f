#include "landing/intake.hpp"

#include "base/text.hpp"
#include "landing/json/records.hpp"

namespace wadi::landing {
namespace {

constexpr std::size_t kept_payload_characters = 16 << 10;
constexpr std::size_t max_rejects = 10'000;
constexpr Millis max_time_ahead = 2 * day_ms;

}  // namespace

Intake::Intake(Log& log, const Masker& masker, prometheus::Registry& metrics)
    : log_(log),
      masker_(masker),
      rejects_(prometheus::BuildCounter().Name("wadi_rejects_total").Help("Records rejected").Register(metrics)) {}

http::Route Intake::route(const Feed& feed, const std::string& record_type, MakeDecoder make_decoder) {
  return {.method = "POST",
          .path = "/data/" + feed.name(),
          .summary = fmt::format("Sending data: Store {}: one, an array or JSON lines", feed.name()),
          .body = fmt::format("{0}|{0}[]", record_type),
          .response = "Receipt",
          .status = 202,
          .lane = http::Lane::Ingest,
          .role = http::Role::Agent,
          .handler = [this, &feed, make = std::move(make_decoder)](http::Request& request, const http::Reply& reply) {
            receive(feed, make, request, reply);
          }};
}

void Intake::receive(const Feed& feed, const MakeDecoder& make_decoder, http::Request& request,
                     const http::Reply& reply) {
  request.decompress();
  Submission submission = log_.new_submission(now());
  submission.reserve(request.body.size() / 2);
  const auto decoder = make_decoder(submission.received_at(), request.caller);
  json::array rejected;
  const auto take = [&](const Field& record) {
    submission.add(feed.id(), [&](Bytes& output) { decoder->decode(record, output); });
  };
  const auto keep_reject = [&](std::size_t index, const Rejection& rejection, std::string_view text) {
    if (rejected.size() == max_rejects) {
      fail(Fault::TooLarge, "over {} records are rejected, so none was kept; send fewer at once. The first: {}",
           max_rejects, text_of(rejected.front().at("reason")));
    }
    Reject reject{.position = index, .code = rejection.code(), .reason = rejection.what(), .payload = text};
    decoder->attribute(reject);
    rejected.push_back(json::object{{"index", index}, {"reason", add_reject(submission, feed, reject)}});
  };
  read_json_records(request.body, {.take = take, .reject = keep_reject});
  if (submission.records() == 0) fail(Fault::Invalid, "the body holds no record");

  json::object receipt{{"accepted", submission.records() - rejected.size()}};
  const bool all_rejected = submission.records() == rejected.size();
  if (all_rejected) receipt["error"] = "no record is valid: " + text_of(rejected.front().at("reason"));
  receipt["rejected"] = std::move(rejected);
  submit(std::move(submission), http::json_response(receipt, all_rejected ? 400 : 202), reply);
}

void Intake::submit(Submission submission, http::Response response, const http::Reply& reply) {
  log_.submit(std::move(submission), [reply, response = std::move(response)](const auto& failure) mutable {
    reply(failure ? http::error_response(failure) : std::move(response));
  });
}

std::string Intake::add_reject(Submission& submission, const Feed& feed, const Reject& reject) {
  std::string reason;
  submission.add(feed.id(), [&](Bytes& output) { reason = encode_reject(output, feed, reject); }, /*rejected=*/true);
  return reason;
}

std::string Intake::encode_reject(Bytes& output, const Feed& feed, Reject reject) {
  // Masked before it is cut, because a cut can hide that a secret is one.
  const std::string payload = masker_.masked(valid_utf8(reject.payload.substr(0, 8 * kept_payload_characters)));
  std::string reason = masker_.masked(reject.reason);
  reject.payload = first_characters(payload, kept_payload_characters);
  reject.reason = reason;
  reject.encode(output);
  rejects_.Add({{"feed", feed.name()}, {"reason", std::string(reject.code)}}).Increment();
  return reason;
}

void check_within_retention(std::string_view name, Millis time, Millis received_at,
                            const clickhouse::Retention& retention) {
  if (time < retention.horizon(received_at)) {
    reject("too-old", "{} {} is older than the retention of {} days", name, format_instant(time), retention.days());
  }
  if (time > received_at + max_time_ahead) {
    reject("too-new", "{} {} is more than two days ahead, in the future", name, format_instant(time));
  }
}

}  // namespace wadi::landing
