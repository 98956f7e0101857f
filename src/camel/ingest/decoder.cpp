#include "camel/ingest/decoder.hpp"

namespace wadi::camel {

void SenderDecoder::decode(const Field& record, Bytes& output) {
  sender_ = {};
  try {
    decode_record(record, output);
  } catch (const landing::Rejection&) {
    failed_with_sender_ = true;
    failed_owner_ = {std::string(sender_.environment), std::string(sender_.application)};
    throw;
  }
}

Millis SenderDecoder::read_time(const Field& time) const {
  const Millis instant = time.instant().value_or(context_.received_at);
  landing::check_within_retention(time.name(), instant, context_.received_at, context_.retention);
  return instant;
}

std::string_view SenderDecoder::read_pairs(const Field& object) {
  pairs_.truncate(0);
  object.for_each_member([&](const Field& member) { writer_.put_pair(pairs_, member.name(), member.text()); });
  return pairs_.view();
}

void SenderDecoder::require_own_instance() {
  if (!context_.agents.knows(sender_.instance)) return;
  context_.caller.require_application(context_.agents.owner_of(sender_.instance).application);
}

void SenderDecoder::add_defaults() {
  auto known = owner_by_instance_.find(sender_.instance);
  if (known == owner_by_instance_.end()) {
    context_.agents.look_for(sender_.instance, context_.received_at);
    const auto& [instance, owner] = owners_.emplace_back(sender_.instance, context_.agents.owner_of(sender_.instance));
    known = owner_by_instance_.emplace(instance, &owner).first;
  }
  if (sender_.environment.empty()) sender_.environment = known->second->environment;
  if (sender_.application.empty()) sender_.application = context_.caller.application;
  if (sender_.application.empty()) sender_.application = known->second->application;
}

}  // namespace wadi::camel
