#include "sender.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <future>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "spans.hpp"

namespace wadi::load {
namespace {

using Clock = std::chrono::steady_clock;

double percentile(const std::vector<double>& sorted, double share) {
  if (sorted.empty()) {
    return 0;
  }
  return sorted.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()))) - 1);
}

/// Gathers records into requests and posts them on one connection.
class Poster {
 public:
  Poster(const Sending& sending, bool sends_arrays)
      : connection_(sending.endpoint), capacity_(sending.records_per_request), sends_arrays_(sends_arrays) {
    if (sending.endpoint.takes_spans()) {
      spans_.emplace(capacity_, [this](std::string_view request, unsigned spans) { post(request, spans); });
    }
  }

  void add(const Report& report) {
    if (spans_) {
      summary_.expected += spans_->add(report);
      return;
    }
    summary_.expected += report.expected;
    for (const auto& record : report.records) {
      if (sends_arrays_) {
        body_ += gathered_ == 0 ? '[' : ',';
      }
      body_ += record;
      body_ += '\n';
      if (++gathered_ == capacity_) {
        flush();
      }
    }
  }

  Summary finish() {
    if (spans_) {
      spans_->flush();
    }
    if (gathered_ > 0) {
      flush();
    }
    return summary_;
  }

 private:
  void flush() {
    if (sends_arrays_) {
      body_ += ']';
    }
    post(body_, gathered_);
    gathered_ = 0;
    body_.clear();
  }

  void post(std::string_view body, unsigned records) {
    const auto started = Clock::now();
    Reply reply = connection_.post(body);
    while (reply.status == 503) {
      ++summary_.refusals;
      std::this_thread::sleep_for(std::max(reply.retry_after, std::chrono::seconds{1}));
      reply = connection_.post(body);
    }
    // Wadi answers 202 and lists each rejected record with a reason; ClickHouse answers 200.
    if ((reply.status != 202 && reply.status != 200) || reply.body.contains(R"("reason")")) {
      throw std::runtime_error(fmt::format("the server answered {}: {:.500}", reply.status, reply.body));
    }
    summary_.latencies_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - started).count());
    summary_.records += records;
    summary_.bytes += std::ssize(body);
  }

  Connection connection_;
  unsigned capacity_;
  bool sends_arrays_;
  unsigned gathered_ = 0;
  std::string body_;
  Summary summary_;
  std::optional<SpanExporter> spans_;
};

}  // namespace

Summary& Summary::operator+=(const Summary& other) {
  expected += other.expected;
  records += other.records;
  bytes += other.bytes;
  refusals += other.refusals;
  latencies_ms.insert(latencies_ms.end(), other.latencies_ms.begin(), other.latencies_ms.end());
  return *this;
}

std::string Summary::to_json() const {
  auto sorted = latencies_ms;
  std::ranges::sort(sorted);
  return fmt::format(R"({{"executions":{},"failed":{},"running":{},"steps":{},"duration_sum":{},"records":{},)"
                     R"("bytes":{},"requests":{},"refusals":{},"seconds":{:.3f},)"
                     R"("p50_ms":{:.3f},"p95_ms":{:.3f},"p99_ms":{:.3f},"max_ms":{:.3f}}})",
                     expected.executions, expected.failed, expected.running, expected.steps, expected.duration_sum,
                     records, bytes, sorted.size(), refusals, seconds, percentile(sorted, 0.5),
                     percentile(sorted, 0.95), percentile(sorted, 0.99), percentile(sorted, 1));
}

Summary send_all(const Workload& workload, const Plan& plan, const Sending& sending, std::atomic<bool>& stop) {
  const auto started = Clock::now();
  std::atomic<std::uint64_t> next = 0;
  const auto send_share = [&] {
    try {
      Poster poster(sending, workload.sends_arrays);
      // A number once taken is always sent: the executions sent are then a gapless prefix of the plan.
      while (!stop) {
        const auto number = next++;
        if (number >= plan.executions) {
          break;
        }
        if (sending.executions_per_second > 0) {
          const std::chrono::duration<double> due{static_cast<double>(number) / sending.executions_per_second};
          std::this_thread::sleep_until(started + std::chrono::floor<std::chrono::milliseconds>(due));
        }
        poster.add(workload.report(plan, number));
      }
      return poster.finish();
    } catch (const std::exception&) {
      stop = true;
      throw;
    }
  };

  std::vector<std::future<Summary>> shares(sending.connections);
  std::ranges::generate(shares, [&] { return std::async(std::launch::async, send_share); });
  Summary total;
  for (auto& share : shares) {
    total += share.get();
  }
  total.seconds = std::chrono::duration<double>(Clock::now() - started).count();
  return total;
}

}  // namespace wadi::load
