#include <algorithm>
#include <filesystem>
#include <iterator>
#include <memory>
#include <sstream>

#include "command.hpp"
#include "kerf/profile.hpp"
#include "query.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

struct KernelsFlags {
  std::string folder = "kerf-kernels";
  QueryFlags query;
};

std::vector<std::string> option_words(const CompiledProgram& program) {
  std::istringstream text(program.options);
  return {std::istream_iterator<std::string>(text), {}};
}

/// Its file, and those of its options that some program lacks: "primitives-scan.WIDE_TOTALS=1".
std::string program_name(const CompiledProgram& program, const std::vector<CompiledProgram>& all) {
  std::string name = program.file.substr(0, program.file.rfind('.'));
  for (const std::string& word : option_words(program)) {
    const bool common = std::ranges::all_of(all, [&](const CompiledProgram& other) {
      return std::ranges::count(option_words(other), word) != 0;
    });
    if (!common) name += '.' + word.substr(word.starts_with("-D") ? 2 : 1);
  }
  std::ranges::replace(name, '/', '-');
  return name;
}

void run_kernels(const KernelsFlags& flags) {
  const std::filesystem::path folder = detail::path_from_text(flags.folder);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::runtime_error(flags.folder + ": cannot make a folder: " + error.message());

  Query query(flags.query);
  query.context().precompile().wait();
  const std::vector<CompiledProgram> programs = compiled_programs(query.context());
  for (const CompiledProgram& program : programs) {
    const std::string name = program_name(program, programs);
    const auto write = [&](const char* extension, const std::string& bytes) {
      Output output(detail::path_text(folder / detail::path_from_text(name + extension)));
      output.file().write(bytes);
      output.file().commit();
    };
    write(".cl", program.source);
    write(".options", program.options + '\n');
    write(".log", program.build_log);
    write(".bin", {program.binary.begin(), program.binary.end()});
    print(name + '\n');
  }
  query.finish("wrote " + counted(programs.size(), "program") + " to " + flags.folder + ", built");
}

Command kernels_command() {
  const auto flags = std::make_shared<KernelsFlags>();
  Command command{
      "kernels",
      "Write each program's source, options, build log and binary",
      "It runs every operation on a tiny scene, and writes each program that the device needed as\n"
      "NAME.cl, NAME.options, NAME.log and NAME.bin. The names go to standard output.\n\n"
      "Examples:\n"
      "  kerf kernels\n"
      "  kerf kernels --device gpu --group-size 64 -o programs",
      {{"-o,--output", "FOLDER", "Where to write them (default kerf-kernels)",
        set_text(flags->folder)}},
      [flags] { run_kernels(*flags); }};
  add_query_options(command, flags->query);
  std::erase_if(command.options, [](const Option& option) {
    return option.names == "--chunk" || option.names == "--trace" || option.names == "--profile";
  });
  return command;
}

const CommandEntry kernels_entry(130, kernels_command);

}  // namespace
}  // namespace kerf::cli
