#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "random.hpp"
#include "workload.hpp"

namespace wadi::load {
namespace {

constexpr std::uint64_t route_count = 2000;
constexpr std::uint64_t routes_per_application = 50;
constexpr int deepest_level = 3;
constexpr std::uint64_t latest_ms = 3ULL * 24 * 3600 * 1000;
constexpr std::uint64_t resend_reach = 200'000;

constexpr std::array<std::string_view, 4> branch_types{"split", "choice", "multicast", "doTry"};
constexpr std::array<std::string_view, 6> leaf_types{"toD", "process", "unmarshal", "validate", "wireTap", "transform"};
constexpr std::array<std::string_view, 8> port_names{"DEHAM", "NLRTM", "SGSIN", "BRSSZ",
                                                     "JPYOK", "EGPSD", "GRPIR", "USLAX"};
constexpr std::array<std::string_view, 32> vocabulary{
    "container", "pallet",  "customs", "Zollerklärung", "Übergabe",   "Gefahrgut", "expédition", "dédouanement",
    "entrepôt",  "almacén", "envío",   "mercadoria",    "przesyłka",  "gümrük",    "груз",       "накладная",
    "таможня",   "φορτίο",  "λιμάνι",  "貨物",          "通関手続き", "配送済み",  "集装箱",     "提单",
    "화물",      "شحنة",    "ميناء",   "माल",           "สินค้า",       "🚢",        "📦",         R"(\"fragile\")"};
constexpr std::array<Failure, 4> freight_failures{{
    {.type = "org.apache.camel.CamelExchangeException", .message = "No consumers available on endpoint"},
    {.type = "java.sql.SQLTransientConnectionException", .message = "Connection is not available"},
    {.type = "org.xml.sax.SAXParseException", .message = "Ungültiger Inhalt ab Element «Empfänger»"},
    {.type = "java.lang.IllegalStateException", .message = "通関情報が見つかりません"},
}};

std::string random_uuid(Random& random) {
  const auto high = random.next();
  const auto low = random.next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xFFFFU, high & 0xFFFU,
                     0x8000U | (low >> 50U), low & 0xFFFF'FFFF'FFFFULL);
}

/// Appends an XML document of log-normal length as a JSON member.
void append_document(std::string& record, Random& random, std::string_view member, double log_median_bytes) {
  const auto length = std::min<std::int64_t>(random.log_normal(log_median_bytes, 0.9), 60'000);
  const auto end = record.size() + static_cast<std::size_t>(length);
  append(record, R"(,"{}":"<consignment ref=\"{:010}\">)", member, random.below(10'000'000'000ULL));
  while (record.size() < end) {
    const auto port = random.pick(port_names);
    append(record, R"(\n  <leg port=\"{}\" kg=\"{}\">)", port, random.below(30'000));
    for (auto words = 2 + random.below(9); words > 0; --words) {
      record += random.pick(vocabulary);
      record += ' ';
    }
    record += "</leg>";
  }
  record += R"(\n</consignment>")";
}

/// Writes one execution's step tree. The route fixes the tree's shape; timings and payloads vary.
class StepWriter {
 public:
  StepWriter(std::string& record, Random& random, std::uint64_t route, std::int64_t start)
      : record_(&record), random_(&random), shape_(0, route), clock_(start) {}

  // NOLINTNEXTLINE(misc-no-recursion): at most deepest_level deep.
  void write_level(std::string_view member, int level, const Failure* failure) {
    append(*record_, R"(,"{}":[)", member);
    for (auto left = (level == 1 ? 2 : 1) + shape_.below(3); left > 0; --left) {
      const bool branches = level < deepest_level && shape_.chance(0.4);
      const auto type = branches ? shape_.pick(branch_types) : shape_.pick(leaf_types);
      const Failure* own_failure = left == 1 ? failure : nullptr;
      const auto start = clock_;
      append(*record_, R"({{"processorId":"{0}-{1}","processorType":"{0}","status":"{2}","startTime":{3})", type,
             ++steps_, own_failure != nullptr ? "FAILED" : "COMPLETED", start);
      if (branches) {
        write_level("children", level + 1, own_failure);
      } else {
        write_leaf(type, own_failure);
      }
      append(*record_, R"(,"durationMs":{}}}{})", clock_ - start, left > 1 ? ',' : ']');
    }
  }

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] std::int64_t clock() const { return clock_; }

 private:
  void write_leaf(std::string_view type, const Failure* failure) {
    clock_ += random_->log_normal(type == "toD" ? 5 : 1, 1.5);
    if (type == "toD" || type == "transform") {
      append_document(*record_, *random_, "outputBody", 5);
    }
    if (failure != nullptr) {
      failure->append_members(*record_);
    }
  }

  std::string* record_;
  Random* random_;
  Random shape_;
  std::int64_t clock_;
  std::int64_t steps_ = 0;
};

Report first_report(const Plan& plan, std::uint64_t number) {
  Random random(plan.seed, number);
  // Cubing a uniform value makes a few routes busy and most of them quiet.
  const double rank = 1 - random.fraction();
  const auto route = static_cast<std::uint64_t>(rank * rank * rank * route_count);
  const auto application = route / routes_per_application;
  const auto delay = random.below(random.chance(0.005) ? latest_ms : 30'000);
  const auto start = plan.start_of(number) - static_cast<std::int64_t>(delay);

  std::string record;
  record.reserve(8192);
  append(record, R"({{"startTime":{},"executionId":"{}")", start, random_uuid(random));
  append(record, R"(,"correlationId":"{}")", random_uuid(random));
  append(record, R"(,"environmentId":"{}")", random.chance(0.9) ? "production" : "staging");
  append(record, R"(,"applicationId":"freight-{0}","instanceId":"freight-{0}-pod-{1}","routeId":"lane-{2}")",
         application, random.below(6), route);
  append(record, R"(,"attributes":{{"waybill":"WB{:011}")", random.below(100'000'000'000ULL));
  append(record, R"(,"port":"{}"}})", random.pick(port_names));
  append(record, R"(,"inputHeaders":{{"JMSMessageID":"ID:{}","Content-Type":"text/xml"}})", random_uuid(random));
  append_document(record, random, "inputBody", 6.6);

  Report report{.records = {}, .expected = {.executions = 1}};
  const bool never_finishes = random.chance(0.005);
  if (never_finishes || random.chance(0.1)) {
    report.records.push_back(record + R"(,"status":"RUNNING"})");
  }
  if (never_finishes) {
    report.expected.running = 1;
    return report;
  }

  const Failure* failure = random.chance(0.04) ? &random.pick(freight_failures) : nullptr;
  StepWriter steps(record, random, route, start);
  steps.write_level("processors", 1, failure);
  report.expected.steps = steps.steps();
  report.expected.duration_sum = steps.clock() - start;
  append(record, R"(,"durationMs":{},"status":"{}")", report.expected.duration_sum,
         failure != nullptr ? "FAILED" : "COMPLETED");
  if (failure != nullptr) {
    report.expected.failed = 1;
    failure->append_members(record);
    failure->append_stack_trace(record, "org.example.freight", 10 + random.below(60));
  }
  record += '}';
  report.records.push_back(std::move(record));
  return report;
}

}  // namespace

Report freight_report(const Plan& plan, std::uint64_t number) {
  Report report = first_report(plan, number);
  Random resends(~plan.seed, number);
  if (number > 0 && resends.chance(0.02)) {
    const auto earlier = number - 1 - resends.below(std::min(number, resend_reach));
    report.records.push_back(std::move(first_report(plan, earlier).records.back()));
  }
  return report;
}

}  // namespace wadi::load
