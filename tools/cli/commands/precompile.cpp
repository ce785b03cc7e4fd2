#include <memory>

#include "command.hpp"
#include "kerf/error.hpp"
#include "query.hpp"

namespace kerf::cli {
namespace {

struct PrecompileFlags {
  std::vector<std::string> operations;
  QueryFlags query;
};

void run_precompile(const PrecompileFlags& flags) {
  Query query(flags.query);
  try {
    query.context().precompile(flags.operations).wait();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw UsageError(error.what());
    throw;
  }
  const Usage usage = query.context().usage();
  query.finish("found " + counted(usage.programs_from_cache, "program") +
               " in the cache, and compiled " + std::to_string(usage.programs_compiled));
}

Command precompile_command() {
  const auto flags = std::make_shared<PrecompileFlags>();
  Command command{
      "precompile",
      "Fill the cache with a device's programs, so that no first call waits for them",
      "Run it when a program that uses kerf is installed, and after a driver's update or\n"
      "'kerf tune'. The cache is $KERF_CACHE_DIR, or else kerf in the user's cache folder.\n\n"
      "Examples:\n"
      "  kerf precompile\n"
      "  kerf precompile build_mesh closest_hits --device gpu",
      {{.names = "OPERATION",
        .help = "Operations to compile, such as build_mesh or closest_hits; all if none is given",
        .set = [&names = flags->operations](const std::string& name) { names.push_back(name); },
        .repeated = true}},
      [flags] { run_precompile(*flags); }};
  add_query_options(command, flags->query);
  std::erase_if(command.options, [](const Option& option) {
    return option.names == "--chunk" || option.names == "--memory-limit" ||
           option.names == "--trace" || option.names == "--profile";
  });
  return command;
}

const CommandEntry precompile_entry(105, precompile_command);

}  // namespace
}  // namespace kerf::cli
