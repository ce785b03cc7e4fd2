// usage: kerf_core_tests [GTEST_OPTION...] [SUBJECT...]
//
// Runs the tests in the folders of test/ that are named, or else all. They are one program because
// each further one would parse the heavy headers again.

#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>
#include <set>
#include <string>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::set<std::string> subjects(argv + 1, argv + argc);
  std::set<std::string> unseen = subjects;
  std::string filter = GTEST_FLAG_GET(filter);
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count() && !subjects.empty(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    for (int k = 0; k < suite.total_test_count(); ++k) {
      const testing::TestInfo& test = *suite.GetTestInfo(k);
      const std::string subject = std::filesystem::path(test.file()).parent_path().filename();
      unseen.erase(subject);
      if (subjects.contains(subject)) continue;
      // Whatever follows a filter's one minus sign is left out.
      filter += filter.find('-') == std::string::npos ? '-' : ':';
      filter.append(suite.name()).append(".").append(test.name());
    }
  }
  if (!unseen.empty()) {
    std::cerr << "there are no tests in test/" << *unseen.begin() << '\n';
    return 2;
  }
  GTEST_FLAG_SET(filter, filter);
  return RUN_ALL_TESTS();
}
