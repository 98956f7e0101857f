#pragma once

#include <span>

#include "cdr/normalise/phone_numbers.hpp"
#include "clickhouse/table.hpp"
#include "http/router.hpp"
#include "reading/window.hpp"

namespace wadi::cdr {

/// What the reports read.
struct Records {
  clickhouse::Engine& engine;
  const clickhouse::Table& table;
  const PhoneNumbers& numbers;
};

void add_report_routes(http::Router& router, const Records& records);

/// One number's records as caller and as callee, newest first.
http::Response subscriber_history(const Records& records, const http::Request& request);

/// The filters by service, radio type and cell.
clickhouse::Conditions place_conditions(clickhouse::Query& query, const http::Arguments& arguments);

[[nodiscard]] bool wants_csv(const http::Request& request);
std::string csv_lines(const json::array& rows, std::span<const std::string_view> columns);

/// A file to download, with a header row.
http::Response csv_response(std::string_view name, const json::array& rows, std::span<const std::string_view> columns);

}  // namespace wadi::cdr
