#include "command.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "io/real_number.hpp"

namespace kerf::cli {
namespace {

/// Takes a number and the spaces around it off `text`. NaN if there is none.
double take_number(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const double number = detail::take_real(text).value_or(NAN);
  while (text.starts_with(' ')) text.remove_prefix(1);
  return number;
}

[[noreturn]] void expected(const std::string& what, const std::string& text) {
  throw UsageError("expected " + what + ", but got '" + text + "'");
}

}  // namespace

namespace {

std::multimap<int, Command (*)()>& command_makers() {
  static std::multimap<int, Command (*)()> makers;
  return makers;
}

}  // namespace

CommandEntry::CommandEntry(int rank, Command (*make)()) { command_makers().emplace(rank, make); }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto& [rank, make] : command_makers()) commands.push_back(make());
  return commands;
}

Setter set_flag(bool& target) {
  return [&target](const std::string&) { target = true; };
}

Setter set_text(std::string& target) {
  return [&target](const std::string& text) {
    if (text.empty()) throw UsageError("the value is empty");
    target = text;
  };
}

Setter set_choice(std::string& target, std::vector<std::string> choices) {
  return [&target, choices = std::move(choices)](const std::string& text) {
    if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
      std::string list;
      for (const std::string& choice : choices) list += (list.empty() ? "" : ", ") + choice;
      expected("one of " + list, text);
    }
    target = text;
  };
}

Setter set_count(std::uint64_t& target, std::uint64_t least) {
  return [&target, least](const std::string& text) { target = parse_count(text, least); };
}

Setter set_distance(double& target) {
  return [&target](const std::string& text) {
    parse_numbers(text, {&target, 1});
    if (target < 0) throw UsageError("a distance must be zero or more, not " + text);
  };
}

std::uint64_t parse_count(const std::string& text, std::uint64_t least) {
  std::string_view rest = text;
  const double number = take_number(rest);
  // Below 2^53, every whole number is a double.
  if (!rest.empty() || number != std::floor(number) || number < static_cast<double>(least) ||
      number >= 0x1p53) {
    expected("a whole number from " + std::to_string(least) + " to 2^53 - 1", text);
  }
  return static_cast<std::uint64_t>(number);
}

std::uint64_t parse_size(const std::string& text) {
  std::string_view unit = text;
  double bytes = take_number(unit);
  const std::size_t prefix =
      unit.empty() ? std::string::npos : std::string("kKmMgGtT").find(unit[0]);
  if (prefix != std::string::npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(prefix / 2 + 1));
    unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
  }
  const bool in_range = bytes >= 1 && bytes < 0x1p63;
  if (!in_range || !(unit.empty() || unit == "B" || unit == "b")) {
    expected("a size such as 512M or 1.5G", text);
  }
  return static_cast<std::uint64_t>(bytes);
}

void parse_numbers(const std::string& text, std::span<double> numbers) {
  std::string_view rest = text;
  for (double& number : numbers) {
    number = take_number(rest);
    const bool last = &number == &numbers.back();
    if (!std::isfinite(number) || !(last ? rest.empty() : rest.starts_with(','))) {
      expected(numbers.size() == 1
                   ? "a finite number"
                   : std::to_string(numbers.size()) + " finite numbers separated by commas",
               text);
    }
    if (!last) rest.remove_prefix(1);
  }
}

}  // namespace kerf::cli
