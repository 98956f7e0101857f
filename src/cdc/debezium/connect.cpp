#include "cdc/debezium/connect.hpp"

#include <algorithm>
#include <boost/url.hpp>
#include <thread>

#include "base/text.hpp"

namespace wadi::cdc {
namespace {

constexpr Millis request_patience = 20 * second_ms;
constexpr int stop_attempts = 120;
constexpr std::chrono::milliseconds stop_interval{500};

std::string text_at(const json::value& value, std::string_view pointer) {
  json::error_code ignored;
  const json::value* found = value.find_pointer(pointer, ignored);
  return found != nullptr && found->is_string() ? text_of(*found) : "";
}

/// The first line of a Java stack trace, and its deepest cause.
std::string summary_of(const std::string& trace) {
  const auto lines = split(trace, "\n");
  if (lines.empty()) return "";
  std::string cause;
  for (const std::string& line : lines) {
    if (line.starts_with("Caused by")) cause = " " + line;
  }
  return lines.front() + cause;
}

}  // namespace

Connect::Connect(std::string url, const std::string& name, std::map<std::string, std::string> config)
    : url_(std::move(url)), path_("/connectors/" + url_encode(name)), client_({.timeout = request_patience}) {
  const auto parsed = boost::urls::parse_uri(url_);
  if (!parsed) fail(Fault::Invalid, "kafka.connect-url must look like http://HOST:8083");
  shown_url_ = boost::urls::url(*parsed).remove_userinfo().buffer();
  if (url_.ends_with('/')) url_.pop_back();
  config["name"] = name;
  for (const auto& [key, value] : config) config_[key] = value;
}

json::value Connect::call(const std::string& method, std::string_view path, const json::value& body) {
  HttpReply reply;
  try {
    reply = client_.send(method, url_ + std::string(path), body.is_null() ? "" : json::serialize(body),
                         {"Content-Type: application/json"});
  } catch (const Error& error) {
    fail(Fault::Unavailable, "Kafka Connect at {} does not answer: {}", shown_url_, error.what());
  }
  if (reply.status == 404) return nullptr;
  json::error_code ignored;
  json::value answer = json::parse(reply.body, ignored);
  if (reply.status < 300) return answer;
  fail(Fault::Unavailable, "Kafka Connect answers {}: {}", reply.status,
       first_characters(fmt::format("{}", fmt::join(split(text_at(answer, "/message"), "\n"), " ")), 1000));
}

void Connect::configure() {
  if (call("GET", path_ + "/config") == config_) return;
  try {
    if (!call("PUT", path_ + "/config", config_).is_null()) return;
  } catch (const Error&) {
    // Connect's answer to a wrong password names no cause, and its validation does.
    if (const std::string found = objections(); !found.empty()) fail(Fault::Unavailable, "Kafka Connect: {}", found);
    throw;
  }
  fail(Fault::Unavailable, "Kafka Connect at {} is not ready, or this is not its address", shown_url_);
}

std::string Connect::objections() {
  const std::string path =
      fmt::format("/connector-plugins/{}/config/validate", url_encode(config_.at("connector.class").as_string()));
  const json::value answer = call("PUT", path, config_);
  std::vector<std::string> found;
  for (const json::value& setting : answer.is_null() ? json::array() : answer.at("configs").as_array()) {
    const std::string error = text_at(setting, "/value/errors/0");
    if (!error.empty()) found.push_back(fmt::format("{}: {}", text_at(setting, "/value/name"), error));
  }
  return fmt::format("{}", fmt::join(found, "; "));
}

Connect::Status Connect::status() {
  const json::value answer = call("GET", path_ + "/status");
  Status status{text_at(answer, "/connector/state"), summary_of(text_at(answer, "/connector/trace"))};
  if (status.state != "RUNNING") return status;
  for (const json::value& task : answer.at("tasks").as_array()) {
    if (text_at(task, "/state") != "RUNNING") status = {text_at(task, "/state"), summary_of(text_at(task, "/trace"))};
  }
  return status;
}

void Connect::restart_failed() { call("POST", path_ + "/restart?includeTasks=true&onlyFailed=true"); }

void Connect::resume() { call("PUT", path_ + "/resume"); }

void Connect::remove() { call("DELETE", path_); }

void Connect::stop() {
  call("PUT", path_ + "/stop");
  for (int attempt = 1; attempt < stop_attempts; ++attempt) {
    const json::value answer = call("GET", path_ + "/status");
    if (answer.is_null() || (text_at(answer, "/connector/state") == "STOPPED" && answer.at("tasks").as_array().empty()))
      break;
    std::this_thread::sleep_for(stop_interval);
  }
}

void Connect::forget_offsets() { call("DELETE", path_ + "/offsets"); }

bool Connect::has_finished_snapshot() {
  const json::value answer = call("GET", path_ + "/offsets");
  if (answer.is_null()) return false;
  const json::array& offsets = answer.at("offsets").as_array();
  return !offsets.empty() && std::ranges::all_of(offsets, [](const json::value& entry) {
    const json::object* offset = entry.at("offset").if_object();
    if (offset == nullptr) return false;
    const json::value* completed = offset->if_contains("snapshot_completed");
    return !offset->contains("snapshot") || (completed != nullptr && *completed == true);
  });
}

}  // namespace wadi::cdc
