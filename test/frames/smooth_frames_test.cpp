#include <numbers>

#include "frames/frame_checks.hpp"

namespace kerf::test::frames {
namespace {

void expect_smooth(const Sheet& sheet, const SmoothOptions& options) {
  const std::vector<Float3>& soup = sheet.soup;
  const std::vector<Float2>& uvs = sheet.uvs;
  const Frames frames = Topology(context(), {soup, uvs}).corner_frames(soup, options);
  const std::vector<Reference> wanted = smooth_reference(soup, uvs, options);
  ASSERT_EQ(frames.normal.size(), soup.size());
  expect_orthonormal(frames);
  for (std::size_t c = 0; c < soup.size(); ++c) {
    ASSERT_LT(gap(frames.normal[c], wanted[c].normal), 1e-6) << c;
    ASSERT_LT(gap(frames.tangent[c], wanted[c].tangent), 1e-6) << c;
    ASSERT_EQ(frames.sign[c], wanted[c].sign) << c;
    ASSERT_EQ(frames.degenerate[c], 0) << c;
  }
}

TEST(SmoothFramesSmall, AgreeWithAReference) { expect_smooth(Sheet(2), {.crease_degrees = 30}); }

TEST(SmoothFrames, AgreeWithAReferenceForEveryWeightCreaseAndSize) {
  for (const double size : {1.0, 1e-30, 1e30}) {
    Sheet sheet(12);
    sheet.soup = scaled(sheet.soup, size);
    for (const Weighting weighting : {Weighting::angle, Weighting::area, Weighting::equal}) {
      for (const double crease : {0, 35, 180}) expect_smooth(sheet, {{}, weighting, crease});
    }
  }
}

// Each number is a multiple of 2^-20, so that moving it there and back is exact.
TEST(SmoothFrames, KeepThePrecisionOfFarDoubles) {
  Sheet sheet(8);
  std::vector<Double3> far;
  for (Float3& p : sheet.soup) {
    for (float& x : p) x = std::round(x * 0x1p20F) * 0x1p-20F;
    far.push_back({p[0] + 5e5, p[1] + 4e6, p[2] + 100.0});
  }
  const Frames frames = Topology(context(), {far, sheet.uvs}).corner_frames(far);
  const std::vector<Reference> wanted = smooth_reference(sheet.soup, sheet.uvs, {});
  for (std::size_t c = 0; c < far.size(); ++c) {
    ASSERT_LT(gap(frames.normal[c], wanted[c].normal), 1e-6) << c;
    ASSERT_LT(gap(frames.tangent[c], wanted[c].tangent), 1e-6) << c;
  }
}

TEST(SmoothFrames, HaveTheSameBitsEverywhere) {
  const Sheet sheet(20);
  const Topology topology(context(), {sheet.soup, sheet.uvs});
  const std::uint64_t bits = bits_of(topology.corner_frames(sheet.soup, {.crease_degrees = 40}));
  const std::vector<Float3> tiny = scaled(sheet.soup, 0x1p-80);
  EXPECT_EQ(bits_of(topology.corner_frames(tiny, {.crease_degrees = 40})), bits);
  ContextOptions odd = options();
  odd.chunk = 333;
  EXPECT_EQ(bits_of(Topology(Context(odd), {sheet.soup, sheet.uvs})
                        .corner_frames(sheet.soup, {.crease_degrees = 40})),
            bits);
  // The sum that PoCL and an H100 both give.
  if (context().device().correctly_rounded) {
    EXPECT_EQ(bits, 1660718650667520333U);
  }
}

TEST(SmoothFramesSmall, GiveEachVertexItsFirstSoundCornerWhereverItMoves) {
  Sheet sheet(2);
  sheet.triangles.insert(sheet.triangles.begin(), {4, 4, 5});
  sheet.vertices.push_back({9, 9, 9});
  std::vector<Float2> uvs;
  for (const Float3& p : sheet.vertices) uvs.push_back({p[0], p[1]});
  const Topology topology(context(), {std::vector<Float3>(10), uvs, sheet.triangles});
  const Frames corners = topology.corner_frames(sheet.vertices);
  const Frames vertices = topology.vertex_frames(sheet.vertices);
  expect_orthonormal(corners);
  expect_orthonormal(vertices);
  for (std::size_t c = 0; c < corners.normal.size(); ++c) {
    const std::uint32_t vertex = sheet.triangles[c / 3][c % 3];
    EXPECT_EQ(vertices.normal[vertex], corners.normal[c]);
    EXPECT_EQ(vertices.tangent[vertex], corners.tangent[c]);
    EXPECT_EQ(vertices.degenerate[vertex], 0);
    EXPECT_EQ(corners.degenerate[c], c < 3 ? 3 : 0);
  }
  EXPECT_EQ(vertices.degenerate[9], 3);
}

TEST(SmoothFramesSmall, TellTheFacesOfATwoSidedSheetApart) {
  const std::vector<Float3> square = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  const std::vector<Float2> uvs = {{0, 0}, {1, 0.5F}, {1, 1}, {0, 1}};
  const std::vector<Triangle> front = {{0, 1, 2}, {0, 2, 3}};
  const std::vector<Triangle> both = {{0, 1, 2}, {0, 2, 1}, {0, 3, 2}, {0, 2, 3}};
  const std::vector<Triangle> mixed = {both[1], both[0], both[2], both[3]};
  std::vector<Float3> normals(12, {0, 0, -5});
  for (const std::size_t c : {3, 4, 5, 9, 10, 11}) normals[c] = {0, 0, 5};
  const Frames one = Topology(context(), {square, uvs, front}).corner_frames(square);
  const Topology topology(context(), {square, uvs, mixed});
  const Frames two = topology.corner_frames(square, {.corner_normals = normals});
  for (std::size_t c = 0; c < 6; ++c) EXPECT_EQ(two.tangent[c + (c < 3 ? 3 : 6)], one.tangent[c]);

  const Frames cancelled = topology.vertex_frames(square);
  expect_orthonormal(cancelled);
  EXPECT_EQ(cancelled.degenerate[0], Frames::no_area);
}

TEST(SmoothFrames, StayFiniteAndLocalAroundNaN) {
  Sheet sheet(6);
  const Frames clean = Topology(context(), {sheet.soup, sheet.uvs}).corner_frames(sheet.soup);
  sheet.soup[1][0] = sheet.uvs[7][1] = NAN;
  sheet.soup[14][2] = INFINITY;
  const Topology topology(context(), {sheet.soup, sheet.uvs});
  for (const Weighting weighting : {Weighting::area, Weighting::angle}) {
    expect_orthonormal(topology.corner_frames(sheet.soup, {{}, weighting, 50}));
  }
  expect_orthonormal(topology.corner_frames(sheet.soup, {.vertex_normals = sheet.soup}));
  const Frames frames = topology.corner_frames(sheet.soup);
  EXPECT_EQ(frames.degenerate[0], Frames::no_area);
  EXPECT_EQ(frames.degenerate[6], Frames::no_uv_area);
  for (std::size_t c = 108; c < sheet.soup.size(); ++c)
    ASSERT_EQ(frames.tangent[c], clean.tangent[c]);
}

TEST(SmoothFrames, KeepAnEdgeOfExactlyTheCreaseAngleSmooth) {
  const std::vector<Float3> p = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 0}, {0, 0, -1}};
  const Topology topology(context(), {p});
  EXPECT_LT(
      gap(topology.corner_frames(p, {.crease_degrees = 90}).normal[0], Vector{0, -1, 1}.unit()),
      1e-6);
  EXPECT_EQ(topology.corner_frames(p, {.crease_degrees = 89.99}).normal[0], (Float3{0, 0, 1}));
}

TEST(SmoothFrames, TakeHugeFansAndHeapsOfEqualPoints) {
  constexpr std::size_t count = 100'000;
  std::vector<Float3> soup;
  std::vector<Float2> uvs;
  for (std::size_t c = 0; c < 3 * count; ++c) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>((c / 3 + c % 3) % count) / count;
    const Float3 rim{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle)), 0};
    soup.push_back(c % 3 == 0 ? Float3{0, 0, 1} : rim);
    uvs.push_back({soup[c][0], soup[c][1]});
  }
  const Frames cone = Topology(context(), {soup, uvs}).corner_frames(soup, {.crease_degrees = 20});
  for (std::size_t c = 0; c < soup.size(); c += 3) {
    ASSERT_LT(gap(cone.normal[c], {0, 0, 1}) + gap(cone.tangent[c], {1, 0, 0}), 1e-6);
  }
  for (const float value : {1.0F, NAN}) {
    soup.assign(soup.size(), {value, 0, 0});
    const Frames heap = Topology(context(), {soup, uvs}).vertex_frames(soup);
    EXPECT_EQ(std::count(heap.degenerate.begin(), heap.degenerate.end(), 0), 0);
  }
}

TEST(TopologySmall, WeldsAndFindsNeighbours) {
  const std::vector<Float3> p = {{0, 0, 0},     {1, 0, 0}, {1, 1, 0},
                                 {-0.0F, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  const std::vector<Triangle> triangles = {{0, 1, 2}, {3, 4, 5}};
  const Topology welded(context(), {p, {}, triangles}, {.weld = true});
  EXPECT_EQ(welded.welded_vertices().to_vector(), (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(welded.adjacent_triangles().to_vector(),
            (std::vector<Triangle>{{miss, miss, 1}, {0, miss, miss}}));
  const Topology apart(context(), {p, {}, triangles});
  EXPECT_EQ(apart.welded_vertices()[3], 3U);
  EXPECT_EQ(apart.adjacent_triangles()[0], (Triangle{miss, miss, miss}));
}

TEST(Topology, TakesNothingAndRefusesWhatDisagrees) {
  const Topology empty(context(), {});
  EXPECT_TRUE(empty.corner_frames({}).normal.empty() && empty.adjacent_triangles().empty());
  Sheet sheet(2);
  const View p = sheet.vertices;
  EXPECT_EQ(Topology(context(), {p, {}, View()}).vertex_frames(p).degenerate[8], Frames::no_area);
  const Topology topology(context(), {p, {}, sheet.triangles});
  const auto refuses = [&](const std::string& words, View moved, const SmoothOptions& options) {
    return refused(words, [&] { (void)topology.vertex_frames(moved, options); });
  };
  EXPECT_TRUE(refuses("9 positions are needed, not 8", p.slice(0, 8), {}));
  EXPECT_TRUE(refuses("crease angle", p, {.crease_degrees = NAN}));
  EXPECT_TRUE(refuses("24 corner normals", p, {.corner_normals = p}));
  EXPECT_TRUE(refuses("not both", p, {.vertex_normals = p, .corner_normals = p}));
  sheet.triangles[5][1] = 9;
  EXPECT_TRUE(refused("triangle 5 names a vertex", [&] {
    const Topology bad(context(), {p, {}, sheet.triangles}, {.weld = true});
  }));
}

}  // namespace
}  // namespace kerf::test::frames
