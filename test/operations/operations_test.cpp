// The requirements on the scene of every registered operation.

#include <set>

#include "operations/operation.hpp"
#include "support/context.hpp"
#include "support/opencl_spy.hpp"

namespace kerf::test {
namespace {

class Registered : public testing::TestWithParam<std::size_t> {
 protected:
  [[nodiscard]] static detail::Scene scene_of(std::size_t size) {
    return detail::operations().at(GetParam()).make_scene(context(), size);
  }
};

// A digest must overwrite its answer, or the tuner would accept a setting with which a kernel does
// nothing.
TEST_P(Registered, ADigestSpoilsItsAnswer) {
  const detail::Scene scene = scene_of(detail::standard_scene_size);
  const std::uint64_t answer = scene.answer();
  EXPECT_NE(scene.digest(), answer);
  EXPECT_EQ(scene.answer(), answer);
}

// Each OpenCL call in turn reports a shortage of memory, which is retried, or another failure.
TEST_P(Registered, SurvivesAFailureAnywhere) {
  constexpr int no_memory = -4;
  constexpr int no_resources = -5;
  const detail::Scene scene = scene_of(detail::small_scene_size);
  const std::uint64_t answer = scene.answer();
  OpenclSpy spy;
  std::uint64_t call = 0;
  for (bool reached = true; reached && !HasFailure(); ++call) {
    SCOPED_TRACE(call);
    spy.fail(call, call % 2 == 0 ? no_memory : no_resources);
    bool done = true;
    try {
      scene.run();
    } catch (const Error& error) {
      EXPECT_NE(call % 2, 0U) << error.what();
      done = false;
    }
    reached = !spy.heal().empty();
    EXPECT_EQ(spy.unfinished_commands(), 0);
    EXPECT_EQ(done ? scene.digest() : scene.answer(), answer);
  }
  EXPECT_GT(call, 10U);
}

INSTANTIATE_TEST_SUITE_P(Each, Registered,
                         testing::Range(std::size_t{0}, detail::operations().size()),
                         [](const auto& each) {
                           return std::string(detail::operations().at(each.param).name);
                         });

TEST(Register, HasEachNameAndRankOnce) {
  std::set<std::string_view> names;
  std::set<int> ranks;
  for (const detail::Operation& operation : detail::operations()) {
    EXPECT_TRUE(names.insert(operation.name).second) << operation.name;
    EXPECT_TRUE(ranks.insert(operation.rank).second) << operation.name;
  }
  EXPECT_TRUE(names.contains("thickness"));
}

}  // namespace
}  // namespace kerf::test
