#pragma once

#include <boost/json.hpp>
#include <cstdint>
#include <string>
#include <string_view>

// Boost.JSON serves everything off the ingest path: query results, replies and small request bodies.
namespace wadi {

namespace json = boost::json;

inline std::string text_of(const json::value& value) { return std::string(value.as_string()); }
inline std::int64_t integer_of(const json::value& value) { return value.to_number<std::int64_t>(); }

/// As json::serialize, but with 97.5 where that writes 9.75E1.
std::string readable_json(const json::value& value);

}  // namespace wadi
