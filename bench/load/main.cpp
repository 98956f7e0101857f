#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <exception>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

#include "sender.hpp"
#include "workload.hpp"

namespace wadi::load {
namespace {

std::atomic<bool>& stop_requested() {
  static constinit std::atomic<bool> flag = false;
  return flag;
}

Summary print_all(const Workload& workload, const Plan& plan, std::uint64_t every) {
  Summary summary;
  for (std::uint64_t number = every / 2; number < plan.executions; number += every) {
    const Report report = workload.report(plan, number);
    summary.expected += report.expected;
    for (const auto& record : report.records) {
      fmt::print("{}\n", record);
      ++summary.records;
      summary.bytes += std::ssize(record) + 1;
    }
  }
  return summary;
}

int run(int argc, char** argv) {
  const std::map<std::string, Workload> workloads{
      {"shop", {.report = shop_report, .sends_arrays = false}},
      {"freight", {.report = freight_report, .sends_arrays = true}},
  };
  std::string name = "shop";
  Plan plan;
  Sending sending;
  std::uint64_t every = 1;

  CLI::App app{
      "Makes seeded Camel executions and prints them as JSON lines, or posts them to a port on 127.0.0.1.\n"
      "The counts that a store must end up with, and request latencies, go to standard error as JSON."};
  app.option_defaults()->always_capture_default();
  app.add_option("--workload", name)->check(CLI::IsMember(workloads));
  app.add_option("--executions", plan.executions, "Distinct executions")->check(CLI::PositiveNumber);
  app.add_option("--seed", plan.seed);
  app.add_option("--span-ms", plan.span_ms, "Start times cover this long");
  const auto* first = app.add_option("--first-ms", plan.first_ms, "The span's start; it ends now when absent");
  auto* port = app.add_option("--port", sending.endpoint.port, "Post to this port; SIGTERM ends the run early");
  app.add_option("--target", sending.endpoint.target, "Path and query of each request; /v1/traces gets OTLP spans")
      ->needs(port);
  app.add_option("--connections", sending.connections)->check(CLI::PositiveNumber)->needs(port);
  app.add_option("--per-request", sending.records_per_request, "Records")->check(CLI::PositiveNumber)->needs(port);
  app.add_option("--rate", sending.executions_per_second, "Executions a second; 0 is unlimited")->needs(port);
  app.add_option("--every", every, "Print one execution in this many")->check(CLI::PositiveNumber)->excludes(port);
  CLI11_PARSE(app, argc, argv);

  if (first->empty()) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    plan.first_ms = std::chrono::floor<std::chrono::milliseconds>(now).count() - plan.span_ms;
  }
  if (!port->empty() && std::signal(SIGTERM, [](int) { stop_requested() = true; }) == SIG_ERR) {
    throw std::runtime_error("cannot handle SIGTERM");
  }
  const Workload& workload = workloads.at(name);
  const Summary summary =
      port->empty() ? print_all(workload, plan, every) : send_all(workload, plan, sending, stop_requested());
  std::cerr << summary.to_json() << '\n';
  return 0;
}

}  // namespace
}  // namespace wadi::load

int main(int argc, char** argv) {
  try {
    return wadi::load::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "wadi-load: " << error.what() << '\n';
    return 1;
  }
}
