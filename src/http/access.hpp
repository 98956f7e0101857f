#pragma once

#include <optional>
#include <string_view>

#include "http/message.hpp"

namespace wadi::http {

/// Whether a host, as it stands in a URL, can only be this machine.
bool is_loopback(std::string_view host);

/// Listening on loopback does not keep web pages out: a browser will send their requests here, and DNS rebinding lets
/// them read the answers. So this refuses a Host that is not loopback, and any request that another site began, apart
/// from following a link to a page.
std::optional<Response> refuse_foreign(const Request& request);

}  // namespace wadi::http
