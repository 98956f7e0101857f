#include "access/audit.hpp"

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/spdlog.h>

#include "base/text.hpp"

namespace wadi::access {
namespace {

constexpr std::size_t excerpt_characters = 4000;
constexpr std::size_t file_bytes = 16 << 20;
constexpr std::size_t older_files = 4;

}  // namespace

void Audit::record(const http::Request& request, unsigned status) {
  json::object act{{"time", format_instant(now())},
                   {"by", request.caller.id.empty() ? "anonymous" : request.caller.id},
                   {"name", request.caller.name},
                   {"from", request.peer},
                   {"method", request.method},
                   {"target", excerpt(request.target)},
                   {"status", status}};
  if (!request.audit_note.empty()) act["note"] = request.audit_note;
  if (const std::string_view body = trim(request.body.view()); body.starts_with('{')) act["body"] = excerpt(body);
  const std::string line = json::serialize(act);
  spdlog::info("audit {}", line);

  const std::scoped_lock lock(mutex_);
  try {
    if (!file_) {
      file_.emplace("audit", std::make_shared<spdlog::sinks::rotating_file_sink_st>(path_, file_bytes, older_files));
      file_->set_pattern("%v");
      file_->flush_on(spdlog::level::info);
      file_->set_error_handler([](const std::string& error) { spdlog::warn("audit.log: {}", error); });
    }
    file_->info("{}", line);
  } catch (const spdlog::spdlog_ex& error) {
    spdlog::warn("audit.log: {}", error.what());
  }
}

std::string Audit::excerpt(std::string_view text) const {
  // Masked before it is cut, because a cut can hide that a secret is one.
  const std::string masked = masker_.masked(valid_utf8(text.substr(0, 8 * excerpt_characters)));
  return std::string(first_characters(masked, excerpt_characters));
}

}  // namespace wadi::access
