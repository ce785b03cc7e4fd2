// Intersections, clearance and clashes through the C API.

#include <algorithm>
#include <cmath>

#include "c/assembly_fixture.hpp"
#include "kerf/clashes.hpp"

namespace kerf::test {
namespace {

Doubles shifted_by(double x, double y, double z) { return {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z}; }

/// A small upright triangle through the top of the box, where that is triangle 2.
const Floats fin_corners{6, 1, 1, 6, 2, 3, 6, 1, 3};

class CCollisions : public CAssembly {
 public:
  void SetUp() override {
    CAssembly::SetUp();
    ok(kerf_mesh_create(context, view(fin_corners, 3), kerf_no_view(), nullptr, &fin, &error));
  }
  void TearDown() override {
    kerf_surface_destroy(fin);
    CAssembly::TearDown();
  }

  /// The pairs of instances that clash, one after the other.
  Numbers clashing(const kerf_clash_options* options, bool later = false) {
    kerf_pending* pending = nullptr;
    ok(kerf_assembly_clashes(assembly, options, results, later ? &pending : nullptr, &error));
    EXPECT_EQ(pending != nullptr, later);
    ok(kerf_pending_wait(pending, &error));
    const Numbers a = numbers(KERF_CLASH_A);
    const Numbers b = numbers(KERF_CLASH_B);
    Numbers pairs;
    for (std::size_t i = 0; i < a.size(); ++i) pairs.insert(pairs.end(), {a[i], b.at(i)});
    return pairs;
  }

  /// Instance 3 is half a unit deep in instance 0, and instance 4 stands on instance 2.
  void add_clashing_boxes() {
    std::uint32_t first = 0;
    for (const Doubles& pose : {shifted_by(4, 4, -1.5), shifted_by(20, 0, 4)}) {
      ok(kerf_assembly_add(assembly, kerf_one_number(&part), view(pose, 12), &first, &error));
    }
  }

  kerf_surface* fin = nullptr;
};

TEST_F(CCollisions, FindsPairsOfTrianglesNowOrLater) {
  for (const bool later : {false, true}) {
    const auto meet = [&](Doubles pose_a, Doubles pose_b) {
      kerf_pending* pending = nullptr;
      ok(kerf_intersections(box, pose_a.empty() ? nullptr : pose_a.data(), fin,
                            pose_b.empty() ? nullptr : pose_b.data(), nullptr, results,
                            later ? &pending : nullptr, &error));
      std::ranges::fill(pose_a, NAN);
      std::ranges::fill(pose_b, NAN);
      EXPECT_EQ(pending != nullptr, later);
      ok(kerf_pending_wait(pending, &error));
      return numbers(KERF_PAIR_A);
    };
    EXPECT_EQ(meet({}, {}), Numbers{2});
    EXPECT_EQ(numbers(KERF_PAIR_B), Numbers{0});
    EXPECT_EQ(meet({}, shifted_by(-5, 4, 0)), Numbers{3});
    EXPECT_EQ(meet(shifted_by(0, 0, 2), {}), Numbers{0});
    EXPECT_EQ(meet(shifted_by(0, 0, 9), {}), Numbers{});
  }
}

TEST_F(CCollisions, SaysWhetherMeshesMeetWhereTheMasksSeeThem) {
  const Numbers masks(12, 1);
  ok(kerf_mesh_set_masks(box, view(masks, 1), &error));
  kerf_intersection_options options = KERF_INTERSECTION_OPTIONS;
  options.mask_b = 2;
  std::int32_t found = -1;
  ok(kerf_intersects(box, nullptr, fin, nullptr, &options, &found, &error));
  EXPECT_EQ(found, 1);
  ok(kerf_intersects(fin, nullptr, box, nullptr, &options, &found, &error));
  EXPECT_EQ(found, 0);
}

TEST_F(CCollisions, FindsWhereAMeshCrossesItself) {
  std::int32_t found = -1;
  ok(kerf_intersects_itself(box, nullptr, &found, &error));
  EXPECT_EQ(found, 0);

  Floats vertices = box_vertices;
  Numbers triangles = box_triangles;
  vertices.insert(vertices.end(), fin_corners.begin(), fin_corners.end());
  triangles.insert(triangles.end(), {8, 9, 10});
  ok(kerf_mesh_assign(box, view(vertices, 3), view(triangles, 3), &error));
  ok(kerf_intersects_itself(box, nullptr, &found, &error));
  EXPECT_EQ(found, 1);
  kerf_pending* pending = nullptr;
  ok(kerf_self_intersections(box, nullptr, results, &pending, &error));
  ok(kerf_pending_wait(pending, &error));
  EXPECT_EQ(numbers(KERF_PAIR_A), Numbers{2});
  EXPECT_EQ(numbers(KERF_PAIR_B), Numbers{12});
  ok(kerf_self_intersections(fin, nullptr, results, nullptr, &error));
  EXPECT_EQ(numbers(KERF_PAIR_A), Numbers{});
}

TEST_F(CCollisions, MeasuresAClearanceNowOrLater) {
  const Doubles raised = shifted_by(0, 0, 1.5);
  for (const bool later : {false, true}) {
    const auto measure = [&](const kerf_clearance_options* options) {
      kerf_clearance_info nearest{};
      nearest.size = sizeof nearest;
      kerf_pending* pending = nullptr;
      ok(kerf_clearance(box, nullptr, fin, raised.data(), options, &nearest,
                        later ? &pending : nullptr, &error));
      EXPECT_EQ(pending != nullptr, later);
      ok(kerf_pending_wait(pending, &error));
      return nearest;
    };
    const kerf_clearance_info nearest = measure(nullptr);
    EXPECT_EQ(nearest.distance, 0.5);
    EXPECT_EQ((Numbers{nearest.triangle_a, nearest.triangle_b}), (Numbers{2, 0}));
    EXPECT_EQ(Doubles(nearest.point_a, nearest.point_a + 3), (Doubles{6, 1, 2}));
    EXPECT_EQ(Doubles(nearest.point_b, nearest.point_b + 3), (Doubles{6, 1, 2.5}));

    kerf_clearance_options options = KERF_CLEARANCE_OPTIONS;
    options.max_distance = 0.25;
    EXPECT_EQ(measure(&options).distance, INFINITY);
    EXPECT_EQ(measure(&options).triangle_a, KERF_MISS);
  }
}

TEST_F(CCollisions, FindsClashesOfEachKindNowOrLater) {
  add_clashing_boxes();
  kerf_clash_options options = KERF_CLASH_OPTIONS;
  EXPECT_EQ(options.effort, ClashOptions().effort);
  options.clearance = 3.5;
  for (const bool later : {false, true}) {
    ASSERT_EQ(clashing(&options, later), (Numbers{0, 1, 0, 3, 2, 4}));
    EXPECT_EQ(field<std::uint8_t>(KERF_CLASH_KIND), (Bytes{KERF_NEARBY, KERF_OVERLAP, KERF_TOUCH}));
    EXPECT_EQ(field<std::uint8_t>(KERF_CLASH_DECIDED), (Bytes{1, 1, 1}));
    EXPECT_EQ(field<double>(KERF_CLASH_DISTANCE), (Doubles{3, 0, 0}));
    EXPECT_NEAR(field<double>(KERF_CLASH_DEPTH).at(1), 0.475, 0.0251);
    EXPECT_EQ(field<double>(KERF_CLASH_POINT).at(2), 3.5);
  }

  const double tolerance = 0.75;
  options.tolerance = &tolerance;
  options.with_depth = 0;
  clashing(&options);
  EXPECT_EQ(field<std::uint8_t>(KERF_CLASH_KIND), (Bytes{KERF_NEARBY, KERF_TOUCH, KERF_TOUCH}));
  EXPECT_TRUE(field<double>(KERF_CLASH_DEPTH).empty());
}

TEST_F(CCollisions, ChecksTheChosenInstances) {
  add_clashing_boxes();
  EXPECT_EQ(clashing(nullptr), (Numbers{0, 3, 2, 4}));
  const std::array<std::int64_t, 2> wide = {4, 2};
  const Numbers some = {0, 1};
  kerf_clash_options options = KERF_CLASH_OPTIONS;
  options.excluded = kerf_view_of(wide.data(), KERF_INT64, 1, 2);
  EXPECT_EQ(clashing(&options), (Numbers{0, 3}));
  options.excluded = kerf_no_view();
  options.first = kerf_view_of(wide.data(), KERF_INT64, 1, 1);
  EXPECT_EQ(clashing(&options), (Numbers{2, 4}));
  options.second = view(some, 1);
  EXPECT_EQ(clashing(&options), Numbers{});

  // An empty list is not one that is left out.
  options.first = kerf_view_of(some.data(), KERF_UINT32, 0, 1);
  options.second = kerf_no_view();
  EXPECT_EQ(clashing(&options), Numbers{});

  options.first = kerf_no_view();
  options.mask = 1;
  ok(kerf_assembly_set_mask(assembly, view(some, 1), 2, &error));
  EXPECT_EQ(clashing(&options), (Numbers{2, 4}));
}

TEST_F(CCollisions, RefusesBadArguments) {
  const Doubles flat(12, 0);
  kerf_clearance_info nearest{};
  EXPECT_TRUE(refuses("'mesh_b' is null", kerf_intersections(box, nullptr, nullptr, nullptr,
                                                             nullptr, results, nullptr, &error)));
  EXPECT_TRUE(refuses("pose", kerf_intersections(box, nullptr, fin, flat.data(), nullptr, results,
                                                 nullptr, &error)));
  EXPECT_TRUE(refuses("'found' is null", kerf_intersects_itself(box, nullptr, nullptr, &error)));
  EXPECT_TRUE(refuses(
      "nearest", kerf_clearance(box, nullptr, fin, nullptr, nullptr, &nearest, nullptr, &error)));

  const auto check = [&](const kerf_clash_options& options) {
    return kerf_assembly_clashes(assembly, &options, results, nullptr, &error);
  };
  const double negative = -1;
  kerf_clash_options options = KERF_CLASH_OPTIONS;
  options.tolerance = &negative;
  EXPECT_TRUE(refuses("tolerance", check(options)));
  options.tolerance = nullptr;
  options.first = view(flat, 1);
  EXPECT_TRUE(refuses("first", check(options)));
  const Numbers absent = {7};
  options.first = view(absent, 1);
  EXPECT_TRUE(refuses("7", check(options)));
}

}  // namespace
}  // namespace kerf::test
