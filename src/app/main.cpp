#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "app/commands.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): a command catches its own; only setting up the parser can throw
int main(int argc, char** argv) {
  umask(S_IRWXG | S_IRWXO);
  // A closed connection or a file size limit is then an error that can be handled.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  const int status = wadi::app::run_command_line(argc, argv);
  // Everything of Wadi's is closed. ClickHouse's own threads may still run, and would trip over its static destructors.
  std::quick_exit(std::cout.flush() ? status : EXIT_FAILURE);
}
