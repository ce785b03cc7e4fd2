// Runs the cases in ../shared/cases and ../shared/more-cases: each folder's case.json has kerf's
// arguments and the answer.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

using nlohmann::json;

/// The values of `column`, in a list for each of `count` owners.
std::vector<Numbers> grouped(const Columns& table, const std::string& owner,
                             const std::string& column, std::size_t count) {
  std::vector<Numbers> lists(count);
  for (std::size_t i = 0; i < table.at(owner).size(); ++i) {
    const bool missed = table.contains("triangle") && table.at("triangle")[i] < 0;
    Numbers& list = lists.at(static_cast<std::size_t>(table.at(owner)[i]));
    if (!missed) list.push_back(table.at(column)[i]);
  }
  return lists;
}

void compare_t(const Columns& table, const std::vector<Numbers>& expected) {
  const std::vector<Numbers> found = grouped(table, "ray", "t", expected.size());
  for (std::size_t ray = 0; ray < expected.size(); ++ray) {
    ASSERT_EQ(found[ray].size(), expected[ray].size()) << "ray " << ray;
    for (std::size_t i = 0; i < found[ray].size(); ++i) {
      EXPECT_NEAR(found[ray][i], expected[ray][i], 1e-5 * std::abs(expected[ray][i]))
          << "ray " << ray;
    }
  }
}

/// A null stands for any finite vector.
void compare_vectors(const Columns& table, char letter, const json& expected) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Numbers& found = table.at({letter, "xyz"[axis]});
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_TRUE(std::isfinite(found[i])) << "row " << i;
      if (expected[i].is_null()) continue;
      EXPECT_NEAR(found[i], expected[i][axis].get<double>(), 1e-5) << "row " << i;
    }
  }
}

void compare_bound(const json& info, const std::string& key, const json& expected) {
  double size = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    size =
        std::max(size, expected.at("max")[k].get<double>() - expected.at("min")[k].get<double>());
  }
  for (std::size_t k = 0; k < 3; ++k) {
    EXPECT_NEAR(info.at(key).at(k).get<double>(), expected[key][k].get<double>(), 1e-6 * size);
  }
}

void compare_columns(const Columns& table, const json& expected, double tolerance) {
  for (const auto& column : expected.items()) {
    const Numbers& found = table.at(column.key());
    ASSERT_EQ(found.size(), column.value().size()) << column.key();
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i], column.value()[i].get<double>(), tolerance)
          << column.key() << ", row " << i;
    }
  }
}

void compare(const Outcome& outcome, const std::string& key, const json& expected) {
  SCOPED_TRACE(key);
  const std::string& out = outcome.out;
  const json& value = expected[key];
  if (key == "t") {
    compare_t(columns_of(out), value.get<std::vector<Numbers>>());
  } else if (key == "triangles") {
    EXPECT_EQ(json::parse(out).at(key), value);
  } else if (key == "min" || key == "max") {
    compare_bound(json::parse(out), key, expected);
  } else if (key == "normal" || key == "tangent" || key == "bitangent") {
    compare_vectors(columns_of(out), key[0], value);
  } else if (key == "neighbors") {
    EXPECT_EQ(grouped(columns_of(out), "query", "point", value.size()),
              value.get<std::vector<Numbers>>());
  } else if (key == "inside") {
    EXPECT_EQ(columns_of(out).at(key), value.get<Numbers>());
  } else if (key == "columns") {
    compare_columns(columns_of(out), value, expected.at("tolerance"));
  } else if (key == "stderr_holds") {
    EXPECT_NE(outcome.err.find(value.get<std::string>()), std::string::npos) << outcome.err;
  } else if (key != "tolerance") {
    ADD_FAILURE() << "unknown expectation";
  }
}

void run_case(const std::filesystem::path& folder) {
  SCOPED_TRACE(folder.filename().string());
  const json description = json::parse(contents_of(folder / "case.json"));
  std::string line = "kerf";
  for (const json& word : description.at("command")) line += ' ' + shell_word(word);
  if (description["command"][0] == "info") line += " --json";
  const Outcome outcome = shell(folder, line);

  const json& expected = description.at("expect");
  if (expected.contains("error")) {
    EXPECT_TRUE(refused(outcome, 1, expected.at("names")));
    return;
  }
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const auto& item : expected.items()) compare(outcome, item.key(), expected);
}

void run_cases(const std::filesystem::path& cases) {
  if (!exists(cases)) GTEST_SKIP() << cases << " is absent";
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases)) {
    if (!entry.is_directory()) continue;
    run_case(entry.path());
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(SharedCases, GiveTheRightAnswer) { run_cases(KERF_SHARED_DIR "/cases"); }

TEST(SharedCases, OfImperfectInputGiveTheRightAnswer) { run_cases(KERF_SHARED_DIR "/more-cases"); }

}  // namespace
}  // namespace kerf::test
