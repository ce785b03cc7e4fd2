// Inside and outside against boxes, exact integers and the whole sum of solid angles.

#include <filesystem>

#include "distances/distance_reference.hpp"
#include "distances/point_search.hpp"
#include "kerf/io/mesh_data.hpp"
#include "runtime/retry.hpp"
#include "support/mesh_state.hpp"

namespace kerf::test {
namespace {

template <class Rule>
Flags flags_where(const Soup& points, const Rule& rule) {
  Flags flags;
  for (const Float3& p : points) flags.push_back(rule(p) ? 1 : 0);
  return flags;
}

bool in_cube(const Float3& p, float low, float high) {
  return std::all_of(p.begin(), p.end(), [&](float x) { return low <= x && x <= high; });
}

Soup cube_between(float low, float high) {
  return box_between({low, low, low}, {high, high, high});
}

// By a matrix of whole numbers, so that a lattice stays exactly on the edges and faces.
Soup skewed(Soup points) {
  for (Float3& p : points) {
    p = {3001 * p[0] + 7 * p[1] - 1999 * p[2], 2003 * p[1] - 11 * p[0] + 997 * p[2],
         1511 * p[0] - 701 * p[1] + 4003 * p[2]};
  }
  return points;
}

TEST(Inside, IsRightOnALatticeThroughCavitiesAndOverlappingShells) {
  Soup soup = cube_between(0, 8);
  append(soup, inside_out(cube_between(1, 4)));
  append(soup, cube_between(6, 10));
  const Soup points = lattice_between(-1, 11);
  const Flags wanted = flags_where(points, [](const Float3& p) {
    return (in_cube(p, 0, 8) && !in_cube(p, 2, 3)) || in_cube(p, 6, 10);
  });
  const auto expect_wanted = [&](const Soup& corners, const Soup& lattice) {
    const Mesh mesh(context(), corners);
    EXPECT_TRUE(mesh.is_closed());
    EXPECT_EQ(mesh.inside(lattice).to_vector(), wanted);
  };
  expect_wanted(soup, points);
  expect_wanted(shuffled(inside_out(soup)), points);
  for (const float factor : {0x1p-140F, 0x1p-30F, 1.0F, 0x1p100F}) {
    expect_wanted(placed(skewed(soup), factor), placed(skewed(points), factor));
  }
  const Mesh in_double(context(), skewed(soup), {.precision = Precision::float64});
  EXPECT_EQ(in_double.inside(skewed(points)).to_vector(), wanted);
}

// Points within a rounding of a tetrahedron's faces, with coordinates that 128 bits can multiply.
TEST(Inside, IsExactBesideAFace) {
  __extension__ using Whole = __int128;
  const auto side = [](const Float3& p, const Float3* t) {
    const auto at = [&](std::size_t i, std::size_t k) {
      return Whole(t[i][k % 3]) - Whole(p[k % 3]);
    };
    Whole sum = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      sum += at(0, k) * (at(1, k + 1) * at(2, k + 2) - at(1, k + 2) * at(2, k + 1));
    }
    return sum;
  };
  Dice dice(2);
  for (int round = 0; round < 10; ++round) {
    Soup v = snapped({dice.point(8e6F), dice.point(8e6F), dice.point(8e6F), dice.point(8e6F)}, 0);
    if (side(v[3], v.data()) < 0) std::swap(v[0], v[1]);
    const Soup soup{v[0], v[1], v[2], v[1], v[0], v[3], v[2], v[1], v[3], v[0], v[2], v[3]};
    const Soup points = snapped(points_around(soup, 1500), 0);
    const Flags wanted = flags_where(points, [&](const Float3& p) {
      return std::min(
                 {side(p, &soup[0]), side(p, &soup[3]), side(p, &soup[6]), side(p, &soup[9])}) >= 0;
    });
    EXPECT_EQ(Mesh(context(), soup).inside(points).to_vector(), wanted);
  }
}

TEST(Inside, CountsRepeatedTriangles) {
  const Soup points = lattice_between(-1, 4);
  Soup soup;
  for (int copy = 0; copy < 20; ++copy) append(soup, cube_between(0, 3));
  append(soup, inside_out(cube_between(0, 3)));
  EXPECT_EQ(Mesh(context(), soup).inside(points).to_vector(),
            flags_where(points, [](const Float3& p) { return in_cube(p, 0, 3); }));
  for (int copy = 0; copy < 19; ++copy) append(soup, inside_out(cube_between(0, 3)));
  EXPECT_EQ(
      Mesh(context(), soup).inside(points).to_vector(),
      flags_where(points, [](const Float3& p) { return in_cube(p, 0, 3) && !in_cube(p, 1, 2); }));
}

TEST(Inside, HoldsForPointsOnTrianglesWithNoArea) {
  const Soup soup{{0, 0, 0}, {4, 4, 4}, {2, 2, 2}, {3, 0, 1}, {3, 0, 1}, {3, 0, 1}};
  const Soup points = lattice_between(-1, 5);
  EXPECT_EQ(Mesh(context(), soup).inside(points).to_vector(),
            flags_where(points, [](const Float3& p) {
              return (p[0] == p[1] && p[1] == p[2] && in_cube(p, 0, 4)) || p == Float3{3, 0, 1};
            }));
}

template <std::size_t Edges>
std::size_t at_most(std::size_t /*slivers*/) {
  return Edges;
}

// By the skirt below the open edges, or else by the tree of solid angles.
std::vector<float> windings_of(const Mesh& mesh, const Soup& points, bool by_skirt) {
  Array<float> windings;
  detail::MeshState& state = state_of(mesh);
  state.run_query("test", [&](detail::Call& call) {
    const auto edges = detail::find_open_edges(call, state, ~0U, at_most<65536>).value();
    state.for_each_view(call, ~0U, [&](const detail::MeshView& view) {
      search_points(call, view,
                    {.points = state.coordinates(points),
                     .windings = &windings,
                     .closed = false,
                     .open_edges = by_skirt ? &edges : nullptr});
    });
  });
  return windings.to_vector();
}

// Points on a triangle have an infinite winding number, and are left out.
void expect_sums_of_solid_angles(const Soup& soup, const Soup& points,
                                 Precision precision = Precision::float32) {
  const Mesh mesh(context(), soup, {.precision = precision});
  EXPECT_FALSE(mesh.is_closed());
  const std::vector<float> by_skirt = windings_of(mesh, points, true);
  const std::vector<float> by_tree = windings_of(mesh, points, false);
  const Flags inside = mesh.inside(points).to_vector();
  const std::vector<float>& used = state_of(mesh).solidity(~0U).open_edges ? by_skirt : by_tree;
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(inside[i], std::abs(used[i]) > 0.5F ? 1 : 0) << i;
    ASSERT_EQ(std::isinf(by_skirt[i]), reference_distance(points[i], soup) < 1e-13) << i;
    if (std::isinf(by_skirt[i])) continue;
    const double wanted = reference_winding(points[i], soup);
    ASSERT_NEAR(by_skirt[i], wanted, 1e-4) << i;
    ASSERT_NEAR(by_tree[i], wanted, 0.01) << i;
  }
  EXPECT_GT(std::count(inside.begin(), inside.end(), 1), points.size() / 20);
}

// Lattice points lie straight above and below open edges and their ends, and in the skirt.
TEST(Inside, OfAnOpenMeshHoldsInLineWithItsEdges) {
  Dice dice(9);
  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    Soup soup = cube_between(0, 4);
    for (int hole = 0; hole <= round % 4; ++hole) {
      const auto first = soup.begin() + 3 * dice.whole(0, 8);
      soup.erase(first, first + 3);
    }
    for (int corner = 0; corner < 3 * round; ++corner) append(soup, snapped({dice.point(4)}, 0));
    expect_sums_of_solid_angles(soup, lattice_between(-2, 5),
                                round % 3 == 0 ? Precision::float64 : Precision::float32);
  }
}

// The points are down to one float from an open edge that is 1,000 long, upright or not.
TEST(Inside, OfAnOpenMeshHoldsBesideItsEdges) {
  Dice dice(10);
  for (const Float3& end : {Float3{300, 400, 800}, {0, 0, 1000}, {0.01F, 0, -1000}, {900, 0, 0}}) {
    Soup soup = cube_between(-9, 9);
    append(soup, {{1, 2, 3}, step({1, 2, 3}, 1, end), {-40, 70, 20}});
    Soup points;
    for (int i = 0; i < 400; ++i) {
      const float along = i % 2 == 0 ? dice.real(0, 1) : dice.real(0, 0.005F);
      points.push_back(stepped(step({1, 2, 3}, along, end), 1 << i % 9, dice));
    }
    expect_sums_of_solid_angles(soup, points);
  }
}

TEST(Inside, OfAnOpenMeshFollowsTheSumOfSolidAngles) {
  Soup soup = workloads::torus_soup(48, 24);
  soup.resize(soup.size() / 12 * 9);
  const Soup points = workloads::box_points(6, 400);
  expect_sums_of_solid_angles(soup, points);
  for (const float factor : {0x1p-80F, 0x1p80F}) {
    EXPECT_EQ(Mesh(context(), placed(soup, factor)).inside(placed(points, factor)).to_vector(),
              Mesh(context(), inside_out(soup)).inside(points).to_vector());
  }
}

// The points are down to one float from a wall, whose triangles are 60,000 times as long as wide.
TEST(Inside, OfAnOpenMeshHoldsBesideLongTriangles) {
  for (const float length : {100.0F, 12'000.0F}) {
    Soup soup = long_rod(8, length);
    const Mesh closed(context(), soup);
    Dice dice(8);
    Soup points;
    for (int i = 0; i < 600; ++i) {
      const Float3* side = &soup[12 * dice.below(soup.size() / 12)];
      const Float3 wall = on_triangle(side, i % 2 == 0 ? 0 : 0.1F, dice.real(0.2F, 0.8F));
      points.push_back(stepped(wall, 1 << i % 9, dice));
    }
    soup.resize(soup.size() - 3);
    // From so far away, the hole adds less than 1e-4 to the closed rod's exact winding number.
    const Flags wanted = closed.inside(points).to_vector();
    for (const bool by_skirt : {true, false}) {
      const std::vector<float> windings = windings_of(Mesh(context(), soup), points, by_skirt);
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (std::isinf(windings[i])) continue;
        ASSERT_NEAR(windings[i], wanted[i], 0.01) << i;
      }
    }
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      EXPECT_EQ(Mesh(context(), soup, {.precision = precision}).inside(points).to_vector(), wanted);
    }
  }
}

TEST(Inside, OfARealPartWithCracks) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/angle_block.STL";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  const io::MeshData part = io::read_mesh(path);
  Soup soup(part.vertices.size());
  copy(part.vertices, soup);
  Dice dice(4);
  Soup points;
  for (int i = 0; i < 500; ++i)
    points.push_back(step(soup[dice.below(soup.size())], 1, dice.point(0.3F)));
  expect_sums_of_solid_angles(soup, points);
}

TEST(Inside, IsTheSameInPieces) {
  Soup soup = shuffled(snapped(workloads::torus_soup(60, 30), 8));
  const Soup points = snapped(points_around(soup, 600), 9);
  const Context small = piecewise_context();
  Mesh pieces(small, soup);
  ASSERT_EQ(pieces.device_bytes(), 0);
  EXPECT_TRUE(pieces.is_closed());
  const Flags wanted = Mesh(context(), soup).inside(points).to_vector();
  EXPECT_EQ(pieces.inside(points).to_vector(), wanted);

  // A crack too fine to change an answer.
  const Soup moved{step(soup[0], 0x1p-20F, {1, 1, 1})};
  pieces.update_vertices(0, moved);
  EXPECT_FALSE(pieces.is_closed());
  const Soup others = workloads::box_points(6, 300);
  EXPECT_EQ(pieces.inside(others).to_vector(), Mesh(context(), soup).inside(others).to_vector());
}

TEST(OpenEdges, AreThoseLeftWithoutAPartner) {
  Soup soup = shuffled(snapped(workloads::torus_soup(60, 30), 8));
  const auto wide = [](const Float3& p) { return Double3{p[0], p[1], p[2]}; };
  // A hole, a flipped triangle, which counts twice, and a triangle with no area.
  std::vector<detail::DirectedEdge> wanted;
  std::swap(soup[0], soup[1]);
  for (std::size_t k = 0; k < 3; ++k) {
    wanted.insert(wanted.end(), 2, {wide(soup[k]), wide(soup[(k + 1) % 3])});
    wanted.push_back({wide(soup[3 + (k + 1) % 3]), wide(soup[3 + k])});
  }
  soup[3][0] = NAN;
  append(soup, {{0.0F, 0, 0}, {-0.0F, 0, 0}, {1, 2, 3}});
  std::ranges::sort(wanted);
  for (const Context& on : {context(), piecewise_context()}) {
    const Mesh mesh(on, soup);
    detail::MeshState& state = state_of(mesh);
    state.run_query("test", [&](detail::Call& call) {
      std::vector<detail::DirectedEdge> found =
          find_open_edges(call, state, ~0U, at_most<9>).value();
      std::ranges::sort(found);
      EXPECT_EQ(found, wanted);
      EXPECT_FALSE(find_open_edges(call, state, ~0U, at_most<8>));
    });
  }
}

// A small mesh has few buckets, so the edges of its hole share one.
TEST(OpenEdges, DoNotCancelAroundAHole) {
  const Soup points{{0.3F, 0.4F, -1000}, {0.5F, 0.4F, 0.1F}};
  Mesh mesh(context(), Soup());
  for (int i = 0; i < 100; ++i) {
    const Float3 high{static_cast<float>(1 + i % 10), 1 + std::floor(static_cast<float>(i) / 10),
                      1};
    Soup box = box_between<float>({0, 0, 0}, high);
    const Soup lid(box.end() - 6, box.end());
    box.resize(30);
    mesh.assign(lid);
    ASSERT_EQ(mesh.inside(points).to_vector(), (Flags{0, 0})) << i;
    mesh.assign(box);
    ASSERT_EQ(mesh.inside(points).to_vector(), (Flags{0, 1})) << i;
  }
}

TEST(OpenEdges, GetASkirtIfTheyAreFewOrTheMeshHasSlivers) {
  const auto gets_skirt = [](Soup soup, std::size_t holes) {
    for (std::size_t i = 0; i < holes; ++i) soup[60 * i + 3][0] = NAN;
    const Mesh mesh(context(), soup);
    (void)mesh.inside(Soup(1));
    return state_of(mesh).solidity(~0U).open_edges.has_value();
  };
  EXPECT_TRUE(gets_skirt(workloads::soup(lumpy_ball(12)), 5));
  EXPECT_FALSE(gets_skirt(workloads::soup(lumpy_ball(12)), 30));
  EXPECT_TRUE(gets_skirt(long_rod(108, 100), 30));
}

TEST(InsideSmall, FollowsChangesOfTheMeshAndTheMask) {
  Soup soup = cube_between(0, 4);
  append(soup, cube_between(8, 12));
  soup[0] = {-0.0F, 0, -0.0F};
  const Soup points{{2, 1, 2}, {9, 9, 10}, {6, 6, 6}, {0, 0, 4}, {2, NAN, 2}};
  Mesh mesh(context(), soup);
  EXPECT_TRUE(mesh.is_closed());
  EXPECT_EQ(mesh.inside(points).to_vector(), (Flags{1, 1, 0, 1, 0}));

  // Bit 0 is the first cube, bit 1 the second, and bit 2 the first less a triangle.
  std::vector<std::uint32_t> masks(24, 2);
  std::fill_n(masks.begin(), 12, 5);
  masks[3] = 1;
  EXPECT_TRUE(mesh.is_closed(4));
  mesh.set_masks(masks);
  EXPECT_FALSE(mesh.is_closed(4));
  EXPECT_TRUE(mesh.is_closed(1));
  EXPECT_EQ(mesh.inside(points, {.mask = 2}).to_vector(), (Flags{0, 1, 0, 0, 0}));
  EXPECT_EQ(mesh.inside(points, {.mask = 4}).to_vector(), (Flags{1, 0, 0, 1, 0}));
  EXPECT_EQ(mesh.closest_points(points, {.with_sign = true, .mask = 1}).distance[0], -1);
  EXPECT_GT(mesh.closest_points(points, {.with_sign = true, .mask = 1}).distance[1], 9);
  EXPECT_EQ(mesh.inside(points, {.mask = 0}).to_vector(), Flags(5, 0));

  EXPECT_TRUE(mesh.is_closed());
  mesh.update_vertices(40, Soup{{NAN, 0, 0}});
  EXPECT_FALSE(mesh.is_closed());
  Array<std::uint8_t> later(context(), Memory::device);
  mesh.inside_async(points, later).wait();
  EXPECT_EQ(later.to_vector(), (Flags{1, 1, 0, 1, 0}));

  mesh.assign(cube_between(5, 7));
  EXPECT_TRUE(mesh.is_closed());
  mesh.assign(Soup{});
  EXPECT_FALSE(mesh.is_closed());
  EXPECT_EQ(mesh.inside(points).to_vector(), Flags(5, 0));
}

// Only thousands of points are sorted, and no answer shows by which coordinates.
TEST(InsideSmall, SortsDoublesInTheCoordinatesOfTheTree) {
  const Double3 site{1e9, 2e9, 0};
  const std::vector<Double3> points{site, {1e9 + 0.5, 2e9, 0}, {1e9, 2e9 - 0.25, 3}};
  detail::run_call(*detail::Access::runtime(context()), "test", [&](detail::Call& call) {
    const detail::Column column{points, Scalar::float64};
    const detail::TriangleTree tree(call, column, nullptr, Purpose::query, site);
    const detail::Resident given(call, column);
    const detail::Buffer rounded = round_points(call, {tree, ~0U}, given.span(), 3);
    using Three = std::array<Float3, 3>;
    EXPECT_EQ(call.read<Three>(rounded), (Three{{{0, 0, 0}, {0.5F, 0, 0}, {0, -0.25F, 3}}}));
  });
}

// Counting crossings as they are written would call all below the flipped triangle inside.
TEST(InsideSmall, DoesNotTakeClashingWindingsForClosed) {
  Soup soup = cube_between(0, 4);
  std::swap(soup[33], soup[34]);
  const Mesh mesh(context(), soup);
  EXPECT_FALSE(mesh.is_closed());
  EXPECT_EQ(mesh.inside(Soup{{1, 3, 1}, {1, 3, -9}}).to_vector(), (Flags{1, 0}));
}

}  // namespace
}  // namespace kerf::test
