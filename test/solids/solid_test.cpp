// Watertight meshes in every winding, against the boxes that they are made of and against the same
// meshes wound soundly.

#include <nlohmann/json.hpp>

#include "distances/distance_reference.hpp"
#include "support/observed.hpp"

namespace kerf::test {
namespace {

// A box from `low` to `high` along x, and from `inset` to 12 - `inset` along y and z.
struct Brick {
  float low, high, inset;
  bool hollow = false;

  [[nodiscard]] bool holds(const Float3& p) const {
    return low < p[0] && p[0] < high && std::min(p[1], p[2]) > inset &&
           std::max(p[1], p[2]) < 12 - inset;
  }
};

using Bricks = std::vector<Brick>;

Soup soup_of(const Bricks& bricks) {
  Soup soup;
  for (const auto& [low, high, inset, hollow] : bricks) {
    const Soup box = box_between<float>({low, inset, inset}, {high, 12 - inset, 12 - inset});
    append(soup, hollow ? inside_out(box) : box);
  }
  return soup;
}

// By a matrix of whole numbers, so that faces in contact stay so.
Soup leaning(Soup points) {
  for (Float3& p : points) p = {9 * p[0] + p[1] - 2 * p[2], 8 * p[1] - p[0], 2 * p[0] + 7 * p[2]};
  return points;
}

Soup cell_centres() { return placed(lattice_between(-1, 12), 1, {0.5F, 0.5F, 0.5F}); }

// Later bricks lie over earlier ones.
Flags inside_of(const Bricks& bricks) {
  Flags inside;
  for (const Float3& p : cell_centres()) {
    inside.push_back(0);
    for (const Brick& brick : bricks) {
      if (brick.holds(p)) inside.back() = brick.hollow ? 0 : 1;
    }
  }
  return inside;
}

void expect_solid(const Bricks& bricks, const Soup& soup) {
  const Mesh mesh(context(), leaning(soup));
  EXPECT_TRUE(mesh.is_solid());
  EXPECT_EQ(mesh.inside(leaning(cell_centres())).to_vector(), inside_of(bricks));
}

// Each triangle has the wall of the one in its place in `sound`.
void expect_walls(const Soup& sound, const Soup& soup) {
  const Walls wanted = Mesh(context(), sound).thickness();
  const Walls found = Mesh(context(), soup).thickness();
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_EQ(found.thickness[i], wanted.thickness[i % wanted.size()]) << i;
  }
}

const Bricks nested = {{0, 12, 0}, {1, 11, 1, true}, {3, 9, 3}, {5, 7, 5, true}};
const Bricks apart = {{0, 4, 0}, {1, 3, 2, true}, {6, 12, 3}};
const Bricks overlapping = {{0, 7, 0}, {5, 12, 2}};
const Bricks touching = {{0, 3, 1}, {3, 8, 1}, {8, 12, 1}};
const Bricks resting = {{0, 12, 0}, {1, 11, 1, true}, {1, 5, 3}};

TEST(Solids, HaveOneInsideHoweverTheyAreWound) {
  for (const Bricks& bricks : {nested, apart, overlapping, touching, resting}) {
    const Soup sound = soup_of(bricks);
    expect_solid(bricks, inside_out(sound));
    expect_solid(bricks, shuffled(two_sided(sound)));
    for (std::uint64_t seed = 1; seed < 9; ++seed) {
      SCOPED_TRACE(testing::Message() << bricks.size() << " bricks, seed " << seed);
      expect_solid(bricks, shuffled(muddled(sound, seed)));
      expect_solid(bricks, muddled(two_sided(sound), seed));
    }
  }
}

TEST(Solids, HaveOneSetOfWallsHoweverTheyAreWound) {
  for (const Bricks& bricks : {nested, apart, overlapping}) {
    const Soup sound = soup_of(bricks);
    for (const Soup& soup : {inside_out(sound), muddled(sound), two_sided(sound)}) {
      expect_walls(sound, soup);
    }
  }
}

TEST(Solids, InContactKeepTheirOwnWalls) {
  const Soup sound = soup_of(touching);
  expect_walls(sound, inside_out(sound));
  // The two ends, whose walls run to a shared face.
  for (std::uint64_t seed = 1; seed < 9; ++seed) {
    const Walls walls = Mesh(context(), muddled(sound, seed)).thickness();
    EXPECT_EQ(walls.thickness[0], 3);
    EXPECT_EQ(walls.thickness[26], 4);
  }
}

TEST(Solids, OneFaultyBodyLeavesTheOthersAsTheyAre) {
  // A buried part, a flush overlap, a cavity across two bodies, and an insert that fills a cavity.
  for (Bricks bricks : std::vector<Bricks>{{{0, 8, 0}, {2, 6, 2}},
                                           {{0, 8, 0}, {0, 4, 0}},
                                           {{0, 4, 0}, {4, 8, 1}, {2, 6, 3, true}},
                                           {{0, 8, 0}, {2, 6, 2, true}, {2, 6, 2}}}) {
    const Soup others = soup_of(bricks);
    bricks.push_back({9, 12, 4});
    const Soup last = soup_of({bricks.back()});
    for (const Soup& faulty : {muddled(last), two_sided(last), inside_out(last)}) {
      Soup soup = others;
      append(soup, faulty);
      expect_solid(bricks, soup);
      const Walls walls = Mesh(context(), soup).thickness();
      EXPECT_EQ(walls.thickness[others.size() / 3], 3);
      EXPECT_EQ(walls.thickness[0], Mesh(context(), others).thickness().thickness[0]);
    }
  }
}

TEST(Solids, OneFlippedFaceChangesNoBodysKind) {
  // A buried part, a pin across a cavity, and a cavity across two bodies.
  for (const Bricks& bricks : std::vector<Bricks>{{{0, 12, 0}, {2, 6, 2}},
                                                  {{0, 12, 0}, {5, 7, 1, true}, {2, 10, 4}},
                                                  {{0, 6, 0}, {6, 12, 1}, {2, 9, 3, true}}}) {
    Soup soup = soup_of(bricks);
    for (const std::size_t back : {1, 4})
      std::swap(soup[soup.size() - back], soup[soup.size() - back - 1]);
    expect_solid(bricks, soup);
    expect_solid(bricks, inside_out(soup));
  }
}

TEST(Solids, MayMixOneSidedAndTwoSidedShells) {
  Soup hollow = two_sided(soup_of({apart[0], apart[2]}));
  append(hollow, soup_of({apart[1]}));
  expect_solid(apart, hollow);

  for (std::size_t doubled = 0; doubled < touching.size(); ++doubled) {
    Soup soup = soup_of(touching);
    append(soup, inside_out(soup_of({touching[doubled]})));
    expect_solid(touching, soup);
    expect_solid(touching, muddled(soup));
  }

  Soup along_an_edge = box_between({0, 0, 0}, {2, 2, 2});
  append(along_an_edge, two_sided(box_between({2, 2, 0}, {4, 4, 2})));
  EXPECT_EQ(
      Mesh(context(), along_an_edge).inside(Soup{{1, 1, 1}, {3, 3, 1}, {1, 3, 1}}).to_vector(),
      (Flags{1, 1, 0}));
}

TEST(Solids, MayBeCubesThatEachHaveTheirOwnFaces) {
  Soup cubes;
  for (const Float3& p : lattice_between(0, 2)) {
    if (p != Float3{1, 1, 1}) append(cubes, box_between(p, step(p, 1, {1, 1, 1})));
  }
  const Soup points = cell_centres();
  const Flags wanted = Mesh(context(), cubes).inside(points).to_vector();
  EXPECT_EQ(std::count(wanted.begin(), wanted.end(), 1), 26);
  EXPECT_EQ(Mesh(context(), muddled(cubes)).inside(points).to_vector(), wanted);
}

TEST(Solids, AMirroredPartIsFoundInsideASoundHousing) {
  Soup sound = soup_of({{0, 12, 0}, {1, 11, 1, true}});
  Soup soup = sound;
  const Soup part = placed(workloads::soup(lumpy_ball(16)), 2, {6, 6, 6});
  append(sound, part);
  append(soup, inside_out(part));
  const Walls wanted = Mesh(context(), sound).thickness();
  for (const Context& own : {context(), other_variants(), piecewise_context()}) {
    EXPECT_EQ(Mesh(own, soup).thickness().opposite.to_vector(), wanted.opposite.to_vector());
  }
}

// A fan from the first corner splits a quad and its reverse along different diagonals.
TEST(Solids, MayHaveTwoSidesThatAreSplitDifferently) {
  for (const float twist : {0.0F, 0.25F}) {
    Soup soup = soup_of({apart[0], {apart[1].low, apart[1].high, apart[1].inset}, apart[2]});
    for (Float3& p : soup) p[0] += p[0] == 12 && p[1] == 9 && p[2] == 9 ? twist : 0;
    for (std::size_t i = 0, end = soup.size(); i < end; i += 6) {
      append(soup, {soup[i + 5], soup[i + 2], soup[i + 1], soup[i + 5], soup[i + 1], soup[i]});
    }
    expect_solid(apart, soup);
  }
}

TEST(Solids, ASheetHasNoInside) {
  Soup bowl = soup_of({{0, 12, 0}});
  bowl.resize(30);
  expect_solid({}, two_sided(bowl));
}

// The projective plane on six vertices: every edge has two triangles, but it has only one side.
TEST(Solids, AOneSidedSurfaceIsNone) {
  const Soup vertices{{0, 0, 9}, {9, 0, 0}, {3, 8, 1}, {-7, 5, 2}, {-7, -5, 0}, {3, -8, 3}};
  const std::vector<Triangle> triangles{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}, {0, 5, 1},
                                        {1, 2, 4}, {2, 3, 5}, {3, 4, 1}, {4, 5, 2}, {5, 1, 3}};
  const Mesh mesh(context(), vertices, triangles);
  EXPECT_FALSE(mesh.is_solid());
  EXPECT_EQ(mesh.inside(Soup{{99, 0, 0}, {0, 0, -99}}).to_vector(), (Flags{0, 0}));
}

TEST(Solids, AreTheSameInPiecesAndInDoubles) {
  const Soup sound = shuffled(hollow_ball(12));
  const Soup points = snapped(points_around(sound, 300), 12);
  const Flags inside = Mesh(context(), sound).inside(points).to_vector();
  const Context small = piecewise_context();
  for (const Soup& soup : {muddled(sound), two_sided(sound), inside_out(sound)}) {
    const Mesh pieces(small, soup);
    ASSERT_EQ(pieces.device_bytes(), 0);
    EXPECT_EQ(pieces.thickness().thickness.to_vector(),
              Mesh(context(), soup).thickness().thickness.to_vector());
    EXPECT_EQ(pieces.inside(points).to_vector(), inside);
    EXPECT_EQ(pieces.device_bytes(), 0);
    const Mesh doubles(context(), soup, {.precision = Precision::float64});
    EXPECT_EQ(doubles.inside(points).to_vector(), inside);
  }
}

TEST(SolidsSmall, FollowTheMaskAndChangesAndLeaveRaysAlone) {
  Soup soup = muddled(soup_of({{0, 12, 0}, {2, 10, 2, true}}));
  const Soup points{{1, 6, 6}, {6, 6, 6}, {13, 6, 6}};
  Mesh mesh(context(), soup);
  const std::vector<Ray> rays{ray_down(5, 6, 20), ray_down(7, 6, 20)};
  const auto sides = mesh.all_hits(rays).hits.side.to_vector();
  EXPECT_FALSE(mesh.is_closed());
  EXPECT_EQ(mesh.closest_points(points, {.with_sign = true}).distance.to_vector(),
            (std::vector<double>{-1, 4, 1}));
  EXPECT_EQ(mesh.all_hits(rays).hits.side.to_vector(), sides);

  std::vector<std::uint32_t> masks(12, 1);
  masks.resize(24, 2);
  mesh.set_masks(masks);
  EXPECT_EQ(mesh.inside(points, {.mask = 2}).to_vector(), (Flags{0, 1, 0}));
  EXPECT_EQ(mesh.inside(points).to_vector(), (Flags{1, 0, 0}));
  mesh.update_vertices(two_sided(soup_of({{4, 14, 0}})));
  EXPECT_EQ(mesh.inside(points).to_vector(), (Flags{0, 1, 1}));
}

TEST(Solids, AreOrientedOnceAndOnlyAtNeedAndSaySo) {
  Messages messages;
  ContextOptions traced = messages.options();
  traced.trace = true;
  const Context own(traced);
  const auto orientations = [&] {
    const nlohmann::json events = nlohmann::json::parse(own.trace()).at("traceEvents");
    return std::count_if(events.begin(), events.end(), [](const nlohmann::json& event) {
      return event.value("name", "") == "label_shells";
    });
  };
  const Soup sound = soup_of(apart);
  long count = 0;
  for (const auto& [soup, words] : {std::pair(sound, ""),
                                    {muddled(sound), "not consistently wound"},
                                    {two_sided(sound), "both windings"},
                                    {inside_out(sound), "with 36 of its 36 triangles reversed"}}) {
    const Mesh mesh(own, soup);
    for (int round = 0; round < 2; ++round) {
      (void)mesh.inside(sound);
      (void)mesh.thickness();
    }
    ASSERT_EQ(messages.warnings.size(), count);
    EXPECT_EQ(orientations(), count);
    EXPECT_TRUE(count++ == 0 || messages.warnings.back().find(words) != std::string::npos);
  }
}

}  // namespace
}  // namespace kerf::test
