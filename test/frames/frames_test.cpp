#include <limits>

#include "bench/workloads.hpp"
#include "frames/frame_checks.hpp"

namespace kerf::test::frames {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

struct Soup {
  std::vector<Float3> positions;
  std::vector<Float2> uvs;

  explicit Soup(std::size_t triangles) : positions(3 * triangles), uvs(3 * triangles) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      // Thirds fill the mantissa, so that differences round.
      const auto at = [&](int k) { return static_cast<float>((workloads::u(7, i, k) - 0.5) / 3); };
      positions[i] = {at(0), at(1), at(2)};
      uvs[i] = {at(3), at(4)};
    }
  }

  [[nodiscard]] Frames frames(const Context& on = context()) const {
    return triangle_frames(on, positions, uvs);
  }
};

// The bounds of docs/queries/frames.md.
template <class Point, class Uv>
void expect_accurate(const std::vector<Point>& positions, const std::vector<Uv>& uvs) {
  const Frames frames = triangle_frames(context(), positions, uvs);
  ASSERT_EQ(frames.normal.size(), positions.size() / 3);
  std::array<double, 3> worst{};
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < frames.normal.size(); ++i) {
    const auto [normal, tangent, sign] = reference(&positions[3 * i], &uvs[3 * i]);
    worst[0] = std::max(worst[0], gap(frames.normal[i], normal));
    worst[1] = std::max(worst[1], gap(frames.tangent[i], tangent));
    worst[2] = std::max(worst[2], gap(frames.bitangent[i], normal.cross(tangent) * sign));
    wrong += frames.sign[i] != sign || frames.degenerate[i] != 0 ? 1 : 0;
  }
  EXPECT_LE(worst[0], 0x1p-21);
  EXPECT_LE(worst[1], 0x1p-21);
  EXPECT_LE(worst[2], 0x1p-20);
  EXPECT_EQ(wrong, 0U);
  testing::Test::RecordProperty("worst_of_" + std::to_string(positions.size() / 3),
                                testing::PrintToString(worst));
}

void expect_accurate(const Soup& soup) { expect_accurate(soup.positions, soup.uvs); }

TEST(TriangleFramesSmall, TakeFlatArrays) {
  const std::vector<float> positions = {0, 0, 0, 3, 0, 0, 0, 7, 0, 0, 0, 0, 3, 0, 0, 0, 7, 0};
  const std::vector<float> uvs = {0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1};
  const auto frames = triangle_frames(context(), positions, uvs);
  EXPECT_EQ(frames.normal.to_vector(), (std::vector<Float3>{{0, 0, 1}, {0, 0, 1}}));
  EXPECT_EQ(frames.tangent.to_vector(), (std::vector<Float3>{{1, 0, 0}, {-1, 0, 0}}));
  EXPECT_EQ(frames.bitangent.to_vector(), (std::vector<Float3>{{0, 1, 0}, {0, 1, 0}}));
  EXPECT_EQ(frames.sign.to_vector(), (std::vector<float>{1, -1}));

  const auto alone = triangle_frames(context(), positions);
  EXPECT_EQ(alone.normal.to_vector(), frames.normal.to_vector());
  EXPECT_TRUE(alone.tangent.empty() && alone.bitangent.empty() && alone.sign.empty());
  EXPECT_EQ(alone.degenerate.to_vector(), (std::vector<std::uint8_t>{0, 0}));
}

TEST(TriangleFramesSmall, FlagExactlyWhatIsDegenerate) {
  Soup soup(7);
  // In line, although their differences round.
  const Float3 d{3, 5, 7};
  soup.positions[0] = scaled(std::vector{d}, 0x1p-30)[0];
  soup.positions[1] = d;
  soup.positions[2] = scaled(std::vector{d}, -1001)[0];
  soup.positions[4] = soup.positions[3];
  soup.positions[7][1] = not_a_number;
  soup.positions[9][2] = INFINITY;
  soup.uvs[12] = soup.uvs[13] = soup.uvs[14];
  soup.uvs[16][0] = not_a_number;
  // Off the line by the least float, between the largest.
  soup.positions[18] = {-3e38F, -3e38F, 0};
  soup.positions[19] = {3e38F, 3e38F, 0};
  soup.positions[20] = {0x1p-126F, 0, 0};
  const Frames frames = soup.frames();
  EXPECT_EQ(frames.degenerate.to_vector(), (std::vector<std::uint8_t>{1, 1, 1, 1, 2, 2, 0}));
  expect_orthonormal(frames);
  EXPECT_LT(gap(frames.normal[5], reference(&soup.positions[15], &soup.uvs[0]).normal), 1e-6);
  EXPECT_EQ(frames.normal[6], (Float3{0, 0, -1}));
}

TEST(TriangleFrames, TakeAnyCount) {
  for (const std::size_t count : {0, 1, 65'535, 65'536, 65'537}) expect_accurate(Soup(count));
}

TEST(TriangleFramesLarge, TakeMoreThanAFloatCounts) { expect_accurate(Soup((1U << 24) + 1)); }

TEST(TriangleFrames, TakePartsAndUvsOfAnySize) {
  const Soup soup(2000);
  for (const double size : {1e-36, 1e-6, 1e6, 2e39}) {
    for (const double uv_size : {1e-36, 1e-7, -1.0, 2e39}) {
      expect_accurate(scaled(soup.positions, size), scaled(soup.uvs, uv_size));
    }
  }
  EXPECT_EQ(bits_of(triangle_frames(context(), scaled(soup.positions, 0x1p-70),
                                    scaled(soup.uvs, 0x1p90))),
            bits_of(soup.frames()));
}

// From 1 in 16 to as thin as floats allow, on both sides of the switch to exact sums.
Soup slivers() {
  Soup soup(3000);
  for (std::size_t i = 0; i < soup.positions.size(); i += 3) {
    const float height = std::ldexp(1.0F, -4 - static_cast<int>(i / 3 % 22));
    const auto flatten = [&](auto* p) {
      for (std::size_t k = 0; k < p->size(); ++k) {
        p[2][k] = p[0][k] + 0.3F * (p[1][k] - p[0][k]) + height * p[2][k];
      }
    };
    flatten(&soup.positions[i]);
    if (i % 2 == 0) flatten(&soup.uvs[i]);
  }
  return soup;
}

TEST(TriangleFrames, AreAccurateOnSlivers) { expect_accurate(slivers()); }

TEST(TriangleFrames, KeepThePrecisionOfFarDoubles) {
  const Soup soup(500);
  std::vector<Double3> positions;
  std::vector<Double2> uvs;
  const auto coarse = [](float number) { return std::round(number * 0x1p20) * 0x1p-20; };
  for (const Float3& p : soup.positions) {
    positions.push_back({coarse(p[0]) + 636'001, coarse(p[1]) - 4'848'935, coarse(p[2])});
  }
  for (const Float2& uv : soup.uvs) uvs.push_back({coarse(uv[0]) + 1e7, coarse(uv[1]) - 1e6});
  expect_accurate(positions, uvs);
}

TEST(TriangleFrames, HaveTheSameBitsEverywhere) {
  const Soup soup = slivers();
  const std::uint64_t bits = bits_of(soup.frames());
  ContextOptions odd = options();
  odd.chunk = 777;
  odd.group_size = 24;
  odd.memory_limit = 200'000;
  EXPECT_EQ(bits_of(soup.frames(Context(odd))), bits);
  // The sum that PoCL and an H100 both give.
  if (context().device().correctly_rounded) {
    EXPECT_EQ(bits, 15197414748997310881U);
  }
}

TEST(TriangleFrames, ReadAndWriteEveryKindOfMemoryAndReuseIt) {
  const Soup soup(1000);
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    const Array<Float3> positions(context(), memory, soup.positions);
    const Array<Float2> uvs(context(), memory, soup.uvs);
    Frames frames(context(), memory);
    triangle_frames(context(), {positions, uvs}, frames);
    const std::uint64_t allocations = context().usage().allocations;
    triangle_frames(context(), {positions, uvs}, frames);
    EXPECT_EQ(context().usage().allocations, allocations);
    EXPECT_EQ(bits_of(frames), bits_of(soup.frames()));
    triangle_frames(context(), {positions, uvs}, frames, {{.normal = false, .sign = false}});
    EXPECT_TRUE(frames.normal.empty() && frames.sign.empty());
    EXPECT_EQ(frames.tangent.to_vector(), soup.frames().tangent.to_vector());
  }
}

TEST(TriangleFrames, ReadAndWriteInterleavedBuffers) {
  using Vertex = std::array<float, 8>;
  const Soup soup(100);
  const Frames expected = soup.frames();
  for (const Memory memory : {Memory::host, Memory::device}) {
    Array<Vertex> vertices(context(), memory, std::vector<Vertex>(300));
    copy(soup.positions, MutableView(vertices).columns(1, 3));
    copy(soup.uvs, MutableView(vertices).columns(5, 2));
    Array<Vertex> results(context(), memory, std::vector<Vertex>(100, {9, 9, 9, 9, 9, 9, 9, 9}));
    const MutableView out = results;
    triangle_frames(
        context(), {View(vertices).columns(1, 3), View(vertices).columns(5, 2)},
        {.normal = out.columns(0, 3), .tangent = out.columns(4, 3), .sign = out.columns(7, 1)});
    const std::vector<Vertex> found = results.to_vector();
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Float3& n = expected.normal[i];
      const Float3& t = expected.tangent[i];
      ASSERT_EQ(found[i], (Vertex{n[0], n[1], n[2], 9, t[0], t[1], t[2], expected.sign[i]}));
    }
  }
}

// The small context cannot hold the points, so the host follows the indices.
TEST(TriangleFrames, FollowIndicesWithinAnyBudget) {
  const Soup points(4000);
  std::vector<Triangle> triangles(5000);
  std::vector<Triangle> uv_triangles(5000);
  for (std::uint32_t i = 0; i < 5000; ++i) {
    triangles[i] = {i * 7 % 12'000, i + 1, 11'999 - i};
    uv_triangles[i] = {i, i * 5 % 12'000, i + 6000};
  }
  const std::vector<Float3> soup = by_corner(points.positions, triangles);
  std::vector<Float2> uvs = by_corner(points.uvs, uv_triangles);
  uv_triangles[17][1] = miss;
  uvs[17 * 3 + 1][0] = not_a_number;
  const std::uint64_t own = bits_of(triangle_frames(context(), soup, uvs));
  const std::uint64_t shared =
      bits_of(triangle_frames(context(), soup, by_corner(points.uvs, triangles)));
  ContextOptions tight = options();
  tight.memory_limit = 100'000;
  for (const Context& on : {context(), Context(tight)}) {
    const View all = points.positions;
    EXPECT_EQ(bits_of(triangle_frames(on, {all, points.uvs, triangles})), shared);
    EXPECT_EQ(bits_of(triangle_frames(on, {all, points.uvs, triangles, uv_triangles})), own);
    EXPECT_EQ(bits_of(triangle_frames(on, {soup, points.uvs, {}, uv_triangles})), own);

    std::vector<Triangle> bad = triangles;
    bad[4321][2] = bad[4999][0] = 12'000;
    EXPECT_TRUE(refused("triangle 4321 names a vertex", [&] {
      triangle_frames(on, {all, points.uvs, bad});
    }));
    EXPECT_TRUE(refused("triangle 4321 names a UV", [&] {
      triangle_frames(on, {all, points.uvs, triangles, bad});
    }));
  }
}

TEST(TriangleFramesSmall, RefuseWhatDisagrees) {
  const Soup soup(2);
  const View p = soup.positions;
  const View uvs = soup.uvs;
  const std::vector<std::int64_t> one = {0, 1, 2};
  const std::vector<std::int64_t> wide = {0, 1, std::int64_t{1} << 32};
  const auto refuses = [](const std::string& words, const FrameInput& input) {
    return refused(words, [&] { triangle_frames(context(), input); });
  };
  EXPECT_TRUE(refuses("three positions to a triangle, not 4", {p.slice(0, 4)}));
  EXPECT_TRUE(refuses("6 positions, but 5 UVs", {p, uvs.slice(0, 5)}));
  EXPECT_TRUE(refuses("2 triangles, but 1 UV triangles", {p, uvs, {}, one}));
  EXPECT_TRUE(refuses("triangle 0 names a vertex", {p, uvs, wide}));
  EXPECT_TRUE(refuses("triangle 0 names a vertex", {{}, {}, one}));
  EXPECT_TRUE(refuses("triangle 0 names a UV", {p, uvs, one, wide}));
  EXPECT_TRUE(refuses("triangle 0 names a UV", {p, {}, one, one}));
  std::vector<Float3> three(3);
  EXPECT_TRUE(refused("2 frames, but room for 3 tangents", [&] {
    triangle_frames(context(), {p, uvs}, FrameViews{.tangent = three});
  }));
}

}  // namespace
}  // namespace kerf::test::frames
