// Faces are drawn in whole numbers, where areas are exact, and tilted into decimals, which put the
// corners of a straight side only nearly in line.

#include <cmath>

#include "formats.hpp"

namespace kerf::test {
namespace {

using WholePoint = std::array<std::int64_t, 2>;
using WholeOutline = std::vector<WholePoint>;

/// Reads the outlines as faces of one file, each in a random plane.
Triangles split_tilted(const std::vector<WholeOutline>& outlines, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&] { return static_cast<std::int64_t>(random() % 1999) - 999; };
  std::string text;
  for (const WholeOutline& outline : outlines) {
    const std::array<std::int64_t, 3> a = {draw(), draw(), draw() | 1};
    const std::array<std::int64_t, 3> b = {a[1] - a[2], -a[0], a[0] + (draw() | 1)};
    const std::array<std::int64_t, 3> c = {draw(), draw(), draw()};
    std::string face = "f";
    for (std::size_t i = 0; i < outline.size(); ++i) {
      text += 'v';
      for (std::size_t k = 0; k < 3; ++k) {
        text += ' ' + std::to_string(outline[i][0] * a[k] + outline[i][1] * b[k] + c[k]) + "e-3";
      }
      text += '\n';
      face += " -" + std::to_string(outline.size() - i);
    }
    text += face + '\n';
  }
  return mesh_in("faces.obj", text).triangles;
}

/// The faces whose triangles do not have the area of the shoelace formula between them.
std::vector<std::size_t> badly_split(const std::vector<WholeOutline>& outlines,
                                     const Triangles& triangles) {
  std::vector<std::size_t> faces;
  std::size_t first_vertex = 0;
  for (std::size_t face = 0; face < outlines.size(); first_vertex += outlines[face++].size()) {
    const WholeOutline& outline = outlines[face];
    const auto cross = [&](std::size_t i, std::size_t j) {
      return outline.at(i)[0] * outline.at(j)[1] - outline.at(i)[1] * outline.at(j)[0];
    };
    std::int64_t area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) area += cross(i, (i + 1) % outline.size());
    std::int64_t covered = 0;
    for (std::size_t i = 0; i + 2 < outline.size(); ++i) {
      Triangle t = triangles.at(first_vertex - 2 * face + i);
      for (std::uint32_t& corner : t) corner -= static_cast<std::uint32_t>(first_vertex);
      covered += std::abs(cross(t[0], t[1]) + cross(t[1], t[2]) + cross(t[2], t[0]));
    }
    if (covered != std::abs(area)) faces.push_back(face);
  }
  return faces;
}

/// Faces with steps along both long sides, and a corner at every whole number of the outline.
std::vector<WholeOutline> stepped_outlines(std::size_t count, std::int64_t width) {
  std::mt19937 random(1);
  std::vector<WholeOutline> outlines(count);
  for (WholeOutline& outline : outlines) {
    for (const std::int64_t side : {1, -1}) {
      std::int64_t height = 0;
      for (std::int64_t x = -width; x <= width; ++x) {
        const auto wanted = x == width ? 1 : 1 + static_cast<std::int64_t>(random() % 3);
        for (; height != wanted; height += wanted > height ? 1 : -1) {
          outline.push_back({side * x, side * height});
        }
        outline.push_back({side * x, side * height});
      }
    }
  }
  return outlines;
}

TEST(FaceSplitting, TiltedFacesWithCornersInLineAreCoveredOnce) {
  const std::vector<WholeOutline> outlines = stepped_outlines(2000, 6);
  EXPECT_EQ(badly_split(outlines, split_tilted(outlines, 1)), std::vector<std::size_t>());
}

// The digest is that of release 0.1.0, which splits each of these faces correctly.
TEST(FaceSplitting, TrianglesKeepTheirReleasedNumbers) {
  std::vector<WholeOutline> outlines = stepped_outlines(20, 6);
  outlines.push_back(stepped_outlines(1, 100)[0]);
  outlines.resize(60, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {1, 2}, {0, 2}, {0, 1}});
  const Triangles triangles = split_tilted(outlines, 2);
  EXPECT_EQ(badly_split(outlines, triangles), std::vector<std::size_t>());
  EXPECT_EQ(crc_of(bytes_of(triangles)), 2751255725U);
}

// Shapes on which plain ear clipping takes quadratic time.
TEST(FaceSplitting, CombsSpiralsAndFlowers) {
  constexpr std::int64_t n = 5000;
  WholeOutline comb = {{2 * n, 0}, {0, 0}};
  WholeOutline spiral(2 * n);
  WholeOutline flower;
  for (std::int64_t i = 0; i < n; ++i) {
    comb.insert(comb.end(), {{2 * i, 1}, {2 * i, 99}, {2 * i + 1, 99}, {2 * i + 1, 1}});
    const WholePoint way = {(i + 1) % 4 < 2 ? 1 : -1, i % 4 < 2 ? 1 : -1};
    spiral[i] = {(i + 10) * way[0], (i + 10) * way[1]};
    spiral[2 * n - 1 - i] = {(i + 9) * way[0], (i + 9) * way[1]};
    flower.insert(flower.end(), {{0, 0}, {n, 2 * i}, {n, 2 * i + 1}});
  }
  const std::vector<WholeOutline> outlines = {comb, spiral, flower};
  EXPECT_EQ(badly_split(outlines, split_tilted(outlines, 3)), std::vector<std::size_t>());
}

}  // namespace
}  // namespace kerf::test
