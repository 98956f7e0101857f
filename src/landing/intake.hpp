#pragma once

#include <prometheus/counter.h>
#include <prometheus/registry.h>

#include <functional>
#include <memory>

#include "http/router.hpp"
#include "landing/feed.hpp"
#include "landing/log.hpp"
#include "landing/masking.hpp"

namespace wadi::landing {

class Field;

/// Turns the JSON records of one request into its feed's encoding.
class JsonDecoder {
 public:
  virtual ~JsonDecoder() = default;

  /// Throws a Rejection for a record that cannot be stored.
  virtual void decode(const Field& record, Bytes& output) = 0;

  /// Whose the last record was, if that is known. Forgets it.
  virtual void attribute(Reject& /*reject*/) {}
};

/// The way in for records that arrive over HTTP.
class Intake {
 public:
  using MakeDecoder = std::function<std::unique_ptr<JsonDecoder>(Millis received_at, const http::Caller& caller)>;

  Intake(Log& log, const Masker& masker, prometheus::Registry& metrics);

  /// The route `POST /data/NAME` of a feed, whose records are of the API type `record_type`.
  [[nodiscard]] http::Route route(const Feed& feed, const std::string& record_type, MakeDecoder make_decoder);

  /// Adds a reject, masked and cut to size. Returns its reason as it may be shown.
  std::string add_reject(Submission& submission, const Feed& feed, const Reject& reject);

  /// The same for a record that does not pass through the log.
  std::string encode_reject(Bytes& output, const Feed& feed, Reject reject);

  /// Sends `response` once the records are on disk, or else the reason why they are not.
  void submit(Submission submission, http::Response response, const http::Reply& reply);

  [[nodiscard]] Log& log() const { return log_; }
  [[nodiscard]] const Masker& masker() const { return masker_; }

 private:
  void receive(const Feed& feed, const MakeDecoder& make_decoder, http::Request& request, const http::Reply& reply);

  Log& log_;
  const Masker& masker_;
  prometheus::Family<prometheus::Counter>& rejects_;
};

/// Rejects an instant that its table would not keep, or that no clock could have given yet.
void check_within_retention(std::string_view name, Millis time, Millis received_at,
                            const clickhouse::Retention& retention);

}  // namespace wadi::landing
