#include "camel/otlp/export.hpp"

#include <functional>

#include "landing/json/field.hpp"

namespace wadi::camel::otlp {

Export::Export(landing::Intake& intake, const landing::Feed& feed, const clickhouse::Retention& retention,
               const http::Caller& caller)
    : writer(intake.masker()),
      intake_(intake),
      feed_(feed),
      retention_(retention),
      caller_(caller),
      submission_(intake.log().new_submission(now())) {}

void Export::for_each_item(std::string_view request, const std::function<void(std::string_view)>& read_item) {
  submission_.reserve(request.size());
  for_each(request, envelope_field::resources, [&](std::string_view resource) {
    read_sender(bytes_of(resource, envelope_field::resource));
    for_each(resource, envelope_field::scopes, [&](std::string_view scope) {
      scope_name_ = envelope_texts_.text(bytes_of(bytes_of(scope, envelope_field::scope), envelope_field::scope_name));
      for_each(scope, envelope_field::items, read_item);
    });
  });
}

void Export::read_sender(std::string_view resource) {
  envelope_texts_.clear();
  sender_ = {};
  for_each(resource, envelope_field::resource_attributes, [&](std::string_view pair) {
    const std::string_view name = bytes_of(pair, value_field::name);
    const auto value = [&] { return envelope_texts_.attribute(pair).value; };
    if (name == "service.name") sender_.application = value();
    if (name == "service.instance.id") sender_.instance = value();
    if (name == "deployment.environment.name") sender_.environment = value();
    if (name == "deployment.environment" && sender_.environment.empty()) sender_.environment = value();
  });
  if (sender_.application.empty()) sender_.application = caller_.application;
  if (sender_.application.empty()) sender_.application = default_name;
  caller_.require_application(sender_.application);
  if (sender_.environment.empty()) sender_.environment = default_name;
}

void Export::add_reject(const landing::Rejection& rejection, std::string_view text, std::uint64_t count) {
  const auto fitting = [](std::string_view name) { return name.size() > landing::Field::max_label_bytes ? "" : name; };
  const std::uint64_t position = submission_.records();
  const std::string reason = intake_.add_reject(submission_, feed_,
                                                {.position = position,
                                                 .code = rejection.code(),
                                                 .reason = rejection.what(),
                                                 .payload = text,
                                                 .environment = fitting(sender_.environment),
                                                 .application = fitting(sender_.application)});
  if (first_reason_.empty()) first_reason_ = reason;
  rejected_ += count;
}

landing::Rejection Export::damage(const protozero::exception& error) {
  return {"malformed", fmt::format("not protobuf: {}", error.what())};
}

void Export::check_label(std::string_view name, std::string_view label) {
  if (label.size() > landing::Field::max_label_bytes) {
    landing::reject("too-long", "{} is longer than {} bytes", name, landing::Field::max_label_bytes);
  }
}

std::string_view Export::label(std::string_view name, std::string_view text) {
  check_label(name, text);
  return masked(text);
}

std::string_view Export::masked(std::string_view text) {
  const std::string_view result = intake_.masker().mask(text, scratch_);
  return result.data() == text.data() ? text : texts.keep(std::string(result));
}

Millis Export::checked_time(std::string_view name, Nanos time) const {
  if (time == 0) return submission_.received_at();
  landing::check_within_retention(name, millis_of(time), submission_.received_at(), retention_);
  return millis_of(time);
}

}  // namespace wadi::camel::otlp
