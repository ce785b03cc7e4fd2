#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace kerf::cli {

/// Wrong usage: exit status 2. Any exception but this and the next is a failure: exit status 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// With --check, the command has found what it looks for: exit status 3. A command throws this
/// last, when its output is complete and its summary has said what was found.
class CheckFailed : public std::exception {};

/// Takes an option's text, or throws a UsageError, which the parser prefixes with the option's
/// name.
using Setter = std::function<void(const std::string&)>;

struct Option {
  std::string names;  ///< "--count" or "-o,--output"; without dashes, a positional argument.
  std::string value;  ///< What the help calls the value. Empty for a flag or a positional argument.
  std::string help;
  Setter set;  ///< Called only if the option is given.
  bool required = false;
  bool repeated = false;       ///< Takes any number of values, and `set` is called for each.
  bool one_each_time = false;  ///< With `repeated`: each value needs the flag before it.
};

/// A command as plain data, so that parser.cpp alone needs the parsing library. The setters point
/// into a struct that `run` keeps alive.
struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::string details;  ///< Ends the command's help: what it writes, and examples.
  std::vector<Option> options;
  std::function<void()> run;
};

/// Defining one of these at namespace scope adds a command. The help lists them by `rank`.
struct CommandEntry {
  CommandEntry(int rank, Command (*make)());
};

std::vector<Command> all_commands();

Setter set_flag(bool& target);
Setter set_text(std::string& target);
Setter set_choice(std::string& target, std::vector<std::string> choices);
Setter set_count(std::uint64_t& target, std::uint64_t least = 0);

/// A finite number that is not negative.
Setter set_distance(double& target);

/// A whole number, which may be written as 1e6.
std::uint64_t parse_count(const std::string& text, std::uint64_t least = 0);

/// Bytes, with an optional K, M, G or T for powers of 1024.
std::uint64_t parse_size(const std::string& text);

/// Exactly `numbers.size()` finite numbers, separated by commas.
void parse_numbers(const std::string& text, std::span<double> numbers);

/// Sets the options of the command that the arguments name, and returns it. Returns null after
/// printing the help or the version.
const Command* parse_arguments(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace kerf::cli
