#pragma once

#include <absl/container/flat_hash_map.h>

#include "camel/agents/roster.hpp"
#include "camel/ingest/feeds.hpp"
#include "camel/storage/payload.hpp"
#include "landing/intake.hpp"
#include "landing/json/field.hpp"

namespace wadi::camel {

using landing::Field;

/// What a decoder needs for one request.
struct DecoderContext {
  const landing::Masker& masker;
  const Roster& agents;
  const clickhouse::Retention& retention;
  const http::Caller& caller;
  Millis received_at = 0;
};

/// The members that say whose a record is, for a `Slot` that has these three.
template <typename Slot>
inline constexpr landing::MemberNames<Slot> sender_names{
    {"applicationId", Slot::Application}, {"applicationName", Slot::Application}, {"application", Slot::Application},
    {"environmentId", Slot::Environment}, {"instanceId", Slot::Instance},         {"agentId", Slot::Instance}};

/// What the decoders of applications' records share.
class SenderDecoder : public landing::JsonDecoder {
 public:
  explicit SenderDecoder(const DecoderContext& context) : context_(context), writer_(context.masker) {}

  void attribute(landing::Reject& reject) final {
    if (!std::exchange(failed_with_sender_, false)) return;
    reject.environment = failed_owner_.environment;
    reject.application = failed_owner_.application;
  }

  void decode(const Field& record, Bytes& output) final;

 protected:
  virtual void decode_record(const Field& record, Bytes& output) = 0;

  template <typename Slot>
  Sender read_sender(const landing::Members<Slot>& members) {
    sender_ = {members[Slot::Environment].label(), members[Slot::Application].label(), members[Slot::Instance].label()};
    if (sender_.environment.empty() || sender_.application.empty()) add_defaults();
    if (!context_.caller.application.empty()) require_own_instance();
    context_.caller.require_application(sender_.application);
    return sender_;
  }

  /// The record's instant, or the time of receipt if it has none.
  [[nodiscard]] Millis read_time(const Field& time) const;

  /// An object's masked names and values, valid until the next call.
  std::string_view read_pairs(const Field& object);

  [[nodiscard]] const DecoderContext& context() const { return context_; }
  MaskingWriter& writer() { return writer_; }

 private:
  void add_defaults();
  /// Charts go by instance, so one application's token must not write under another's.
  void require_own_instance();

  DecoderContext context_;
  MaskingWriter writer_;
  Bytes pairs_;
  Sender sender_;
  absl::flat_hash_map<std::string_view, const Owner*> owner_by_instance_;
  std::deque<std::pair<std::string, Owner>> owners_;
  Owner failed_owner_;
  bool failed_with_sender_ = false;
};

std::unique_ptr<landing::JsonDecoder> make_execution_decoder(const DecoderContext& context);
std::unique_ptr<landing::JsonDecoder> make_diagram_decoder(const DecoderContext& context);
std::unique_ptr<landing::JsonDecoder> make_metric_decoder(const DecoderContext& context);
std::unique_ptr<landing::JsonDecoder> make_log_decoder(const DecoderContext& context);

}  // namespace wadi::camel
