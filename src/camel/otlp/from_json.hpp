#pragma once

#include <string>

#include "base/bytes.hpp"
#include "camel/otlp/schema.hpp"

namespace wadi::camel::otlp {

/// The protobuf encoding of an OTLP/JSON body, so that one reader serves both. A record with a member that cannot be
/// converted gets a `fault_field`; anywhere else, that throws a Rejection.
std::string protobuf_from_json(Bytes& body, const MessageType& type);

}  // namespace wadi::camel::otlp
