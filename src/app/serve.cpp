#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>
#include <functional>

#include "app/commands.hpp"
#include "app/service.hpp"
#include "base/memory.hpp"
#include "base/periodic.hpp"
#include "camel/demo/demo.hpp"
#include "cdr/demo.hpp"
#include "http/server.hpp"

namespace wadi::app {
namespace {

constexpr Millis memory_release_interval = 20 * second_ms;

/// Threads inherit the mask, so this comes before the first of them.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void allow_many_connections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

http::ServerOptions server_options(const Settings& settings) {
  return {.address = settings.listen,
          .certificate_file = settings.tls_certificate,
          .key_file = settings.tls_key,
          .max_connections = static_cast<std::size_t>(settings.max_connections),
          .read_timeout = settings.read_timeout};
}

/// Made-up traffic never mixes with real data.
void claim_for_demo(const DataDirectory& directory) {
  const auto mark = directory.path() / "demo";
  if (exists(mark)) return;
  if (exists(directory.path() / "spool")) {
    fail(Fault::Invalid, "{} holds real data; give --demo a directory of its own", directory.path().string());
  }
  replace_file(mark, "This directory holds the made-up traffic of `wadi serve --demo`.\n");
}

}  // namespace

void serve(Settings settings, bool with_demo) {
  const sigset_t stop_signals = block_stop_signals();
  allow_many_connections();
  keep_freed_memory();
  const std::jthread releaser = run_periodically(memory_release_interval, release_freed_memory);
  if (with_demo && !settings.clickhouse_url.empty()) settings.tenant = "demo";
  if (with_demo) settings.log = "spool";
  // Reading a topic or a slot would take real records away from the server that should store them.
  if (with_demo) settings.cdr_topic = settings.connectors_directory = "";

  auto directory = DataDirectory::try_hold(settings.data_directory);
  if (!directory) {
    fail(Fault::Conflict, "another Wadi process is using {}; stop it, or choose another --data-dir",
         settings.data_directory);
  }
  if (with_demo) claim_for_demo(*directory);
  Service service(std::move(settings), std::move(directory));
  service.guard.check_exposure();
  http::Server server(server_options(service.settings));
  service.start(server.url());
  const http::ApiAddress owner_access{.url = server.owner_url(), .token = service.guard.owner_secret()};
  service.directory->note_tables(service.place_of_tables());
  service.directory->announce(server.url(), owner_access);
  server.start(service.router);
  spdlog::info("serving at {}, with data in {}", server.url(), service.settings.data_directory);
  {
    std::vector<std::jthread> demos;
    for (const auto run_demo : {camel::run_demo, cdr::run_demo}) {
      if (with_demo) demos.emplace_back(std::bind_front(run_demo, owner_access));
    }
    int signal = 0;
    sigwait(&stop_signals, &signal);
  }
  spdlog::info("stopping");
  server.stop();
}

}  // namespace wadi::app
