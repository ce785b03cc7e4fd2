#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include "command.hpp"
#include "console.hpp"
#include "kerf/error.hpp"

namespace {

int run_command(int argc, char** argv) {
  const auto commands = kerf::cli::all_commands();
  try {
    if (const auto* command = kerf::cli::parse_arguments(commands, argc, argv)) command->run();
    return 0;
  } catch (const kerf::cli::UsageError& error) {
    std::string help = "kerf";
    for (const auto& command : commands) {
      if (argc > 1 && command.name == argv[1]) help += " " + command.name;
    }
    std::cerr << "kerf: " << error.what() << "\nSee '" << help << " --help'.\n";
    return 2;
  } catch (const kerf::cli::CheckFailed&) {
    return 3;
  } catch (const kerf::Error& error) {
    if (error.code() != kerf::ErrorCode::cancelled) throw;
    // A shell stops its script only if the signal itself ends the program.
    std::cerr << "kerf: " << error.what() << '\n';
    std::raise(SIGINT);
    return 1;
  }
}

}  // namespace

int main(int argc, char** argv) {
#ifndef _WIN32
  // A write past the limit of a file's size then fails like any other, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  kerf::cli::prepare_console();
  try {
    return run_command(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "kerf: the host is out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "kerf: " << error.what() << '\n';
  }
  return 1;
}
