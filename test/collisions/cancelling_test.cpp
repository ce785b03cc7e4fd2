// Each query reports its progress, and can be cancelled wherever it does.

#include <functional>

#include "collisions/fixtures.hpp"
#include "kerf/collisions.hpp"

namespace kerf::test::collisions {
namespace {

class CancelledCollisions : public testing::Test {
 protected:
  // `prepare` makes new meshes each time, since a query keeps what it learns of them.
  void expect_cancellable(std::string_view operation,
                          const std::function<std::function<Answer()>()>& prepare) {
    const std::function<Answer()> whole = prepare();
    watched_ = operation;
    const Answer wanted = whole();
    const std::size_t reports = fractions_.size();
    ASSERT_GT(reports, 3);
    EXPECT_TRUE(std::ranges::is_sorted(fractions_));
    EXPECT_GT(fractions_[reports - 2], 0);
    EXPECT_EQ(std::ranges::count(fractions_, 1), 1);
    EXPECT_EQ(fractions_.back(), 1);

    for (std::size_t stop = 1; stop < reports; stop += 1 + reports / 24) {
      SCOPED_TRACE(stop);
      const std::function<Answer()> query = prepare();
      fractions_.clear();
      stop_at_ = stop;
      error_of(ErrorCode::cancelled, query);
      EXPECT_EQ(fractions_.size(), stop);
      stop_at_ = 0;
      token_.reset();
      EXPECT_EQ(first_difference(query(), wanted, "the whole call"), "");
    }
  }

  [[nodiscard]] const Context& watched_context() const { return on_; }

 private:
  ContextOptions watching() {
    ContextOptions watch = options();
    watch.launch_budget = {};
    watch.cancel = token_;
    watch.progress = [this](const Progress& progress) {
      if (progress.operation != watched_) return;
      fractions_.push_back(progress.fraction);
      if (fractions_.size() == stop_at_) token_.cancel();
    };
    return watch;
  }

  CancelToken token_;
  std::string_view watched_;
  std::vector<double> fractions_;
  std::size_t stop_at_ = 0;
  Context on_{watching()};
};

TEST_F(CancelledCollisions, Intersections) {
  expect_cancellable("self_intersections", [&] {
    const auto mesh = std::make_shared<Mesh>(watched_context(), grid_triangles(300, 5, 81));
    return [mesh] {
      const TrianglePairs pairs = self_intersections(*mesh);
      return Answer{column_table("a", "pair", pairs.a.to_vector()),
                    column_table("b", "pair", pairs.b.to_vector())};
    };
  });
}

// It seeks a meeting, a buried shell, and then the nearest pair.
TEST_F(CancelledCollisions, Clearance) {
  expect_cancellable("clearance", [&] {
    const auto mesh = std::make_shared<Mesh>(watched_context(), hollow_block(3));
    return [mesh] {
      const Clearance gap = clearance(*mesh, identity_pose, *mesh,
                                      nested(shift_by({3, 3, 2.5}), scale_by({0.25, 0.25, 0.25})));
      EXPECT_EQ(gap.distance, 0.5);
      return Answer{column_table("triangles", "side", std::vector{gap.triangle_a, gap.triangle_b})};
    };
  });
}

TEST_F(CancelledCollisions, Clashes) {
  HostAssembly scene = BoxHeap(8, 3, turned_5_km_away()).scene;
  scene.parts.push_back(sheets(1));
  scene.instances.push_back(
      {static_cast<std::uint32_t>(scene.parts.size() - 1), scene.instances.front().pose});
  expect_cancellable("clashes", [&] {
    const auto assembly = std::make_shared<Assembly>(scene.build(watched_context()));
    return [assembly] { return clash_answer(assembly->clashes({.clearance = 1.5})); };
  });
}

}  // namespace
}  // namespace kerf::test::collisions
