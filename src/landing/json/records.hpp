#pragma once

#include <functional>
#include <string_view>

#include "base/bytes.hpp"
#include "landing/json/field.hpp"

namespace wadi::landing {

struct RecordVisitor {
  /// Takes a record or throws a Rejection. It may be called again for a record at which it threw anything else.
  std::function<void(const Field& record)> take;
  std::function<void(std::size_t index, const Rejection& rejection, std::string_view text)> reject;
};

/// Visits each record of a body that is one JSON object, an array of them, or JSON lines.
void read_json_records(Bytes& body, const RecordVisitor& visitor);

}  // namespace wadi::landing
