#include "http/static_files.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace wadi::http {

Response file_response(const std::string& name, std::string content) {
  static const std::map<std::string, std::string> media_types{{".css", "text/css; charset=utf-8"},
                                                              {".html", "text/html; charset=utf-8"},
                                                              {".js", "text/javascript; charset=utf-8"},
                                                              {".svg", "image/svg+xml"},
                                                              {".woff2", "font/woff2"}};
  const auto type = media_types.find(std::filesystem::path(name).extension());
  return {.content_type = type == media_types.end() ? "application/octet-stream" : type->second,
          .body = std::move(content),
          .headers = {{"Content-Security-Policy",
                       "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"}}};
}

Response packaged_file(std::string_view folder, const std::string& name) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view("./_-").contains(c); };
  const auto path = installation_directory() / "share/wadi" / folder / name;
  std::error_code ignored;
  if (!std::ranges::all_of(name, is_plain) || name.contains("..") || name.starts_with('/') ||
      !is_regular_file(path, ignored)) {
    fail(Fault::NotFound, "there is no such file");
  }
  return file_response(name, read_file(path));
}

}  // namespace wadi::http
