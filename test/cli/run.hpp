#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <map>

#include "io/files.hpp"

namespace kerf::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

inline std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

/// Runs a line of shell in `folder`, with the built kerf first on the path.
inline Outcome shell(const std::filesystem::path& folder, const std::string& line) {
  const Folder streams;
  const std::string script = "cd " + shell_word(folder) + " && PATH=" + shell_word(KERF_CLI_DIR) +
                             ":$PATH && { " + line + "; } >" + shell_word(streams.path() / "out") +
                             " 2>" + shell_word(streams.path() / "err");
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

/// Whether kerf ended with `status`, wrote nothing to standard output, and said `message`.
inline testing::AssertionResult refused(const Outcome& outcome, int status,
                                        const std::string& message) {
  if (outcome.status == status && outcome.out.empty()) return holds(outcome.err, message);
  return testing::AssertionFailure()
         << "status " << outcome.status << ": " << outcome.out << outcome.err;
}

using Numbers = std::vector<double>;
using Columns = std::map<std::string, Numbers>;

/// The columns of a CSV table with a header, by name.
inline Columns columns_of(const std::string& csv) {
  std::istringstream lines(csv);
  std::string line;
  std::getline(lines, line);
  Columns columns;
  std::vector<Numbers*> in_order;
  std::istringstream names(line);
  for (std::string name; std::getline(names, name, ',');) in_order.push_back(&columns[name]);
  while (std::getline(lines, line)) {
    std::istringstream cells(line);
    std::size_t i = 0;
    for (std::string cell; std::getline(cells, cell, ',');) {
      in_order.at(i++)->push_back(std::stod(cell));
    }
    EXPECT_EQ(i, in_order.size()) << line;
  }
  return columns;
}

/// A folder that holds cube.obj, in which to run kerf.
class Cli : public testing::Test {
 protected:
  Cli() { folder.write("cube.obj", cube_obj); }

  [[nodiscard]] Outcome run(const std::string& line) const { return shell(folder.path(), line); }

  /// The table that a successful command writes.
  [[nodiscard]] Columns table(const std::string& line) const {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return columns_of(outcome.out);
  }

  Folder folder;
};

}  // namespace kerf::test
