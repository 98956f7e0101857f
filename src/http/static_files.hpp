#pragma once

#include <string>
#include <string_view>

#include "http/message.hpp"

namespace wadi::http {

/// `content` with the media type that goes with the file's name, under the pages' Content-Security-Policy.
Response file_response(const std::string& name, std::string content);

/// A file from a folder of the installation's share/wadi, or Fault::NotFound.
Response packaged_file(std::string_view folder, const std::string& name);

}  // namespace wadi::http
