// The checks of `kerf conform` in the tests' own contexts, whose kernels are mostly compiled
// already. The command adds other chunks, groups and memory limits.

#include <cmath>

#include "conform/checks.hpp"
#include "kerf/types.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

class Conformance : public testing::TestWithParam<std::size_t> {};

TEST_P(Conformance, Holds) {
  const conform::Check check = conform::all_checks().at(GetParam());
  conform::Trial trial(check, conform::Size::standard);
  trial.run(context(), "default");
  if ((check.setups & conform::not_cooperative) == 0) trial.run(other_variants(), "other variants");
  const conform::Result& result = trial.result();
  if (result.status == conform::Status::skipped) GTEST_SKIP() << result.message;
  EXPECT_EQ(result.status, conform::Status::passed) << result.message;
}

INSTANTIATE_TEST_SUITE_P(Each, Conformance,
                         testing::Range(std::size_t{0}, conform::all_checks().size()),
                         [](const auto& each) {
                           std::string name(conform::all_checks().at(each.param).name);
                           for (char& c : name) c = c == '/' || c == '-' ? '_' : c;
                           return name;
                         });

conform::Answer answer_with(const conform::Row& row, const conform::Row& slack = {}) {
  conform::Table table{"all_hits", "ray", {"triangle", "t"}, {{}, row}};
  if (!slack.empty()) table.slack = {{}, slack};
  return {table};
}

TEST(ConformAnswers, NameTheFirstDifferenceWithBothValues) {
  const auto against = [](const conform::Row& found, const conform::Answer& wanted) {
    return conform::first_difference(answer_with(found), wanted, "it");
  };
  EXPECT_EQ(against({3, NAN}, answer_with({3, -NAN})), "");
  EXPECT_EQ(against({3, -0.0}, answer_with({3, 0})), "all_hits, ray 1: t is -0, but it has 0");
  EXPECT_EQ(against({3, 1, 4, 0.1F}, answer_with({3, 1, 4, std::nextafter(0.1F, 1.0F)})),
            "all_hits, ray 1, entry 1: t is 0.1, but it has 0.10000001");
  EXPECT_EQ(against({}, answer_with({miss, 1})),
            "all_hits, ray 1: triangle is absent, but it has 4294967295");
  EXPECT_EQ(against({3, 1.25}, answer_with({3, 1}, {0, 0.25})), "");
  EXPECT_NE(against({3, 1.5}, answer_with({3, 1}, {0, 0.25})), "");
  EXPECT_NE(against({3, NAN}, answer_with({3, 1}, {0, HUGE_VAL})), "");
}

TEST(ConformAnswers, DigestEveryBitAndWhereListsEnd) {
  const auto digest = [](const conform::Answer& answer) { return conform::digest_of(answer, 0); };
  EXPECT_EQ(digest(answer_with({3, NAN})), digest(answer_with({3, -NAN})));
  EXPECT_NE(digest(answer_with({3, 0.0})), digest(answer_with({3, -0.0})));
  conform::Answer swapped = answer_with({3, 0});
  std::swap(swapped[0].rows[0], swapped[0].rows[1]);
  EXPECT_NE(digest(swapped), digest(answer_with({3, 0})));
}

TEST(ConformTrial, FailsACheckThatAnswersNothing) {
  const conform::Check idle{"rays/hard", [](conform::Trial&) {}};
  conform::Trial trial(idle, conform::Size::standard);
  EXPECT_EQ(trial.result().status, conform::Status::skipped);
  trial.run(context(), "default");
  EXPECT_EQ(trial.result().status, conform::Status::failed);
}

}  // namespace
}  // namespace kerf::test
