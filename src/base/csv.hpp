#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace wadi {

/// A row's `columns` as a line of RFC 4180 CSV. Text that a spreadsheet would run as a formula gets a leading `'`.
std::string csv_line(const json::object& row, std::span<const std::string_view> columns);

}  // namespace wadi
