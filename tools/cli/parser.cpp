#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.hpp"
#include "kerf/context.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto set = [&option](const std::string& text) {
    try {
      option.set(text);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(option.names.substr(option.names.rfind(',') + 1), error.what());
    }
  };
  if (option.names.starts_with('-') && option.value.empty()) {
    app.add_flag_callback(
        option.names, [set] { set({}); }, option.help);
    return;
  }
  const auto take = [set](const CLI::results_t& values) {
    for (const std::string& value : values) set(value);
    return true;
  };
  app.add_option(option.names, CLI::callback_t(take), option.help)
      ->type_name(option.value)
      ->required(option.required)
      ->expected(1, option.repeated ? -1 : 1)
      ->allow_extra_args(option.repeated && !option.one_each_time);
}

}  // namespace

const Command* parse_arguments(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Geometry queries on OpenCL.", "kerf");
  app.set_version_flag("--version", std::string("kerf ") + version());
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.footer(
      "Examples:\n"
      "  kerf info part.stl\n"
      "  kerf raycast part.stl --from 0,0,0 --count 20000 -o hits.csv\n"
      "  kerf raycast --help\n\n"
      "Exit status: 0 done, 1 failed, 2 wrong usage, 3 --check found something.");
  std::string names;
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
    subcommand.group("Commands")->footer(command.details);
    for (const Option& option : command.options) add_option(subcommand, option);
    names += (names.empty() ? "" : ", ") + command.name;
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    print(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) throw UsageError(error.what());
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return &command;
  }
  const std::string found = argc > 1 ? ", but got '" + std::string(argv[1]) + "'" : "";
  throw UsageError("expected a command (" + names + ")" + found);
}

}  // namespace kerf::cli
