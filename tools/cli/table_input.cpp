#include "table_input.hpp"

#include <sstream>
#include <string_view>
#include <vector>

#include "kerf/error.hpp"
#include "output.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

/// Runs `action`. Where its error names the library's option, the flag takes that name's place.
template <class Action>
auto naming_columns_flag(const TableFlags& flags, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    constexpr std::string_view option = "TableOptions::columns";
    std::string message = error.what();
    const std::size_t place = message.rfind(option);
    if (place == std::string::npos) throw;
    message.replace(place, option.size(), flags.columns_flag);
    if (error.code() == ErrorCode::invalid_argument) throw UsageError(message);
    throw Error(error.code(), message);
  }
}

}  // namespace

Option columns_option(TableFlags& flags, const std::string& what) {
  const auto set = [&flags](const std::string& text) {
    if (text.empty()) throw UsageError("the value is empty");
    std::istringstream list(text);
    for (std::string entry; std::getline(list, entry, ',');) flags.options.columns.push_back(entry);
  };
  return {flags.columns_flag, "LIST",
          "The columns that hold " + what + ", by name or by number from 1", set};
}

void check_columns_have_file(const TableFlags& flags, const std::string& file_flag) {
  if (flags.path.empty() && !flags.options.columns.empty()) {
    throw UsageError(flags.columns_flag + " needs " + file_flag);
  }
}

TableInput::TableInput(const TableFlags& flags, io::TableKind kind)
    : flags_(flags), reader_(naming_columns_flag(flags, [&] {
        return io::TableReader(detail::path_from_text(flags.path), kind, flags.options);
      })) {}

io::Rows TableInput::read(std::size_t most) {
  io::Rows rows = naming_columns_flag(flags_, [&] { return reader_.read(most); });
  const std::vector<std::string> remarks = reader_.remarks();
  for (; reported_ < remarks.size(); ++reported_) report(flags_.path + ": " + remarks[reported_]);
  return rows;
}

}  // namespace kerf::cli
