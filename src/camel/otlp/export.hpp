#pragma once

#include "camel/otlp/wire.hpp"
#include "camel/owner.hpp"
#include "camel/storage/payload.hpp"
#include "landing/intake.hpp"

namespace wadi::camel::otlp {

/// One export request on its way into the spool.
class Export {
 public:
  Export(landing::Intake& intake, const landing::Feed& feed, const clickhouse::Retention& retention,
         const http::Caller& caller);

  /// Calls `read_item` with each span, log record or metric of the request.
  void for_each_item(std::string_view request, const std::function<void(std::string_view)>& read_item);

  /// Adds the record that `encode` writes to the Bytes that it is given; or, if that throws, `message` as a reject.
  void add(std::string_view message, const MessageType& type, const auto& encode) {
    try {
      texts.clear();
      check_label("service.name", sender_.application);
      check_label("service.instance.id", sender_.instance);
      check_label("deployment.environment.name", sender_.environment);
      submission_.add(feed_.id(), encode);
    } catch (const landing::Rejection& rejection) {
      add_reject(rejection, json_of_damaged(message, type));
    } catch (const protozero::exception& error) {
      add_reject(damage(error), json_of_damaged(message, type));
    }
  }

  /// `count` is how many of the request's spans, log records or data points it stands for.
  void add_reject(const landing::Rejection& rejection, std::string_view text, std::uint64_t count = 1);

  static landing::Rejection damage(const protozero::exception& error);
  static void check_label(std::string_view name, std::string_view label);

  /// A name of limited length, with its secrets masked. It lasts as long as `texts`.
  std::string_view label(std::string_view name, std::string_view text);
  std::string_view masked(std::string_view text);

  /// Rejects an instant that would not be kept. An unknown one is the time of receipt.
  [[nodiscard]] Millis checked_time(std::string_view name, Nanos time) const;

  [[nodiscard]] const Sender& sender() const { return sender_; }
  [[nodiscard]] std::string_view scope_name() const { return scope_name_; }
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }
  [[nodiscard]] const std::string& first_reason() const { return first_reason_; }
  landing::Submission& submission() { return submission_; }

  /// Of the record that is being added.
  Texts texts;
  MaskingWriter writer;

 private:
  void read_sender(std::string_view resource);

  landing::Intake& intake_;
  const landing::Feed& feed_;
  const clickhouse::Retention& retention_;
  const http::Caller& caller_;
  landing::Submission submission_;
  Texts envelope_texts_;
  Sender sender_;
  std::string_view scope_name_;
  std::string scratch_;
  std::uint64_t rejected_ = 0;
  std::string first_reason_;
};

/// Each adds what a request of its signal holds.
void read_spans(Export& output, std::string_view request);
void read_logs(Export& output, std::string_view request);
void read_metrics(Export& output, std::string_view request);

}  // namespace wadi::camel::otlp
