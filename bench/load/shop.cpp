#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "random.hpp"
#include "workload.hpp"

namespace wadi::load {
namespace {

constexpr std::array<std::string_view, 8> step_types{"log",       "bean",    "to",     "choice",
                                                     "setHeader", "marshal", "filter", "enrich"};
constexpr std::array<std::string_view, 3> channels{"web", "app", "store"};
constexpr std::array<Failure, 3> failures{{
    {.type = "java.net.ConnectException", .message = "Connection refused: payment-gateway:8443"},
    {.type = "java.net.SocketTimeoutException", .message = "Read timed out"},
    {.type = "org.apache.camel.ValidationException", .message = "Missing field 'shipping.city'"},
}};

std::string iso_instant(std::int64_t epoch_ms) {
  const std::chrono::sys_time<std::chrono::milliseconds> instant{std::chrono::milliseconds{epoch_ms}};
  const auto midnight = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date{midnight};
  const std::chrono::hh_mm_ss time{instant - midnight};
  return fmt::format(FMT_COMPILE("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"), static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), time.hours().count(),
                     time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

/// The members that the RUNNING record and the result share.
std::string order_members(Random& random) {
  const auto order = random.below(100'000'000);
  const auto customer = random.below(100'000);
  std::string members;
  append(members, R"(,"attributes":{{"orderId":"ORD-{:08}","channel":"{}"}})", order, random.pick(channels));
  append(members, R"(,"inputHeaders":{{"Content-Type":"application/json","CamelHttpMethod":"POST","X-Customer":"{}"}})",
         customer);
  append(members, R"(,"inputBody":"{{\"orderId\":\"ORD-{:08}\",)", order);
  append(members, R"(\"customer\":{{\"id\":{0},\"email\":\"user{0}@example.com\"}},\"items\":[)", customer);
  for (auto left = 1 + random.below(3); left > 0; --left) {
    const auto product = random.below(5000);
    const auto quantity = 1 + random.below(5);
    const auto price = static_cast<double>(random.below(10'000)) / 100;
    append(members, R"({{\"sku\":\"SKU-{}\",\"qty\":{},\"price\":{}}}{})", product, quantity, price,
           left > 1 ? "," : "");
  }
  append(members, R"(],\"shipping\":{{\"city\":\"City{}\",\"method\":\"standard\"}}}}")", random.below(300));
  return members;
}

/// Appends the steps, of which the last carries the failure if there is one.
Expected append_steps(std::string& record, Random& random, std::uint64_t route, std::int64_t start,
                      const Failure* failure) {
  Expected expected{.executions = 1, .failed = failure != nullptr ? 1 : 0};
  const auto last = 4 + (route % 9);
  record += R"(,"processors":[)";
  for (std::uint64_t seq = 1; seq <= last; ++seq) {
    const auto type = step_types.at((route + seq) % step_types.size());
    const auto duration = random.log_normal(type == "to" || type == "enrich" ? 3 : 0, 1.2);
    const bool fails = failure != nullptr && seq == last;
    append(record,
           R"({{"seq":{0},"processorId":"{1}{0}","processorType":"{1}","status":"{2}","startTime":"{3}",)"
           R"("durationMs":{4})",
           seq, type, fails ? "FAILED" : "COMPLETED", iso_instant(start + expected.duration_sum), duration);
    if (fails) {
      failure->append_members(record);
    }
    record += seq == last ? "}]" : "},";
    expected.duration_sum += duration;
    ++expected.steps;
  }
  return expected;
}

}  // namespace

Report shop_report(const Plan& plan, std::uint64_t number) {
  Random random(plan.seed, number);
  const auto instance = random.below(50);
  const auto application = instance % 10;
  const auto route = random.below(10);
  const auto start = plan.start_of(number);
  const auto exchange = fmt::format("{:015X}-{:016X}", ((instance + 1) * 0x9E3779B97F4A7C1ULL) % (1ULL << 60U),
                                    (plan.seed * 10'000'000'000ULL) + number);
  const auto correlation = std::array{random.next(), random.next()};

  std::string record;
  record.reserve(4096);
  append(record, R"({{"executionId":"{0}","exchangeId":"{0}","correlationId":"{1:016x}{2:016x}",)", exchange,
         correlation[0], correlation[1]);
  append(record, R"("applicationId":"app-{}","instanceId":"node-{}","routeId":"route-{}","startTime":"{}")",
         application, instance, route, iso_instant(start));
  record += order_members(random);

  Report report;
  if (random.chance(0.05)) {
    report.records.push_back(record + R"(,"status":"RUNNING"})");
  }
  const Failure* failure = random.chance(0.02) ? &random.pick(failures) : nullptr;
  report.expected = append_steps(record, random, (application * 10) + route, start, failure);
  append(record, R"(,"status":"{}","endTime":"{}","durationMs":{})", failure != nullptr ? "FAILED" : "COMPLETED",
         iso_instant(start + report.expected.duration_sum), report.expected.duration_sum);
  if (failure != nullptr) {
    failure->append_members(record);
    failure->append_stack_trace(record, "com.example.shop", 20);
  }
  record += '}';
  if (random.chance(0.01)) {
    report.records.push_back(record);
  }
  report.records.push_back(std::move(record));
  return report;
}

}  // namespace wadi::load
