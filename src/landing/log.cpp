#include "landing/log.hpp"

#include <spdlog/spdlog.h>

#include "landing/reject.hpp"

namespace wadi::landing {

void add_damage_report(Batch& batch, std::uint64_t position, const std::string& reason) {
  spdlog::error("{}", reason);
  const auto bytes = std::make_shared<Bytes>();
  Reject{.position = position, .code = "damaged", .reason = reason}.encode(*bytes);
  batch.records.push_back({.bytes = bytes->view(), .received_at = static_cast<Millis>(batch.number), .rejected = true});
  batch.storage.push_back(bytes);
}

}  // namespace wadi::landing
