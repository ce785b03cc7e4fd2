// Heaps of boxes that touch, each written in a way of its own, against a count of their cells.

#include <numeric>
#include <set>

#include "distances/distance_reference.hpp"
#include "solids/shells.hpp"
#include "support/mesh_state.hpp"

namespace kerf::test::knots {
namespace {

using Cell = std::array<int, 3>;
using Ways = std::vector<std::string>;

Float3 middle_of(const Cell& cell) {
  return {static_cast<float>(cell[0]) + 0.5F, static_cast<float>(cell[1]) + 0.5F,
          static_cast<float>(cell[2]) + 0.5F};
}

struct Heap {
  Soup soup;
  std::set<Cell> cells;

  // Of the faces between a cell and air.
  [[nodiscard]] double area() const {
    double sum = 0;
    for (const Cell& cell : cells) {
      for (std::size_t k = 0; k < 6; ++k) {
        Cell beside = cell;
        beside[k / 2] += k % 2 == 0 ? 1 : -1;
        sum += cells.contains(beside) ? 0 : 1;
      }
    }
    return sum;
  }
  [[nodiscard]] double volume() const { return static_cast<double>(cells.size()); }
};

// Each face has either diagonal.
Soup random_box(const Float3& low, const Float3& high, Dice& dice) {
  const Soup box = box_between(low, high);
  Soup soup;
  for (std::size_t i = 0; i < box.size(); i += 6) {
    const bool other = dice.below(2) == 0;
    for (const int k : other ? std::array{1, 2, 5, 1, 5, 0} : std::array{0, 1, 2, 3, 4, 5}) {
      soup.push_back(box[i + k]);
    }
  }
  return soup;
}

// A box is written in one of the `ways`: a letter for each copy, which faces (o)ut or (i)n.
Heap random_heap(std::uint64_t seed, const Ways& ways, int longest = 1) {
  Dice dice(seed);
  Heap heap;
  for (int tries = dice.whole(4, 90); tries > 0; --tries) {
    const Cell first = {dice.whole(0, 3), dice.whole(0, 3), dice.whole(0, 3)};
    Cell last = first;
    last[dice.below(3)] += dice.whole(0, longest - 1);
    if (heap.cells.contains(first) || heap.cells.contains(last)) continue;
    heap.cells.insert({first, last});
    const Float3 low = step(middle_of(first), -0.5F, {1, 1, 1});
    const Float3 high = step(middle_of(last), 0.5F, {1, 1, 1});
    for (const char way : ways[dice.below(ways.size())]) {
      const Soup box = random_box(low, high, dice);
      append(heap.soup, way == 'o' ? box : inside_out(box));
    }
  }
  heap.soup = shuffled(heap.soup);
  return heap;
}

const Ways every_way = {"o", "i", "oi", "oo"};

void expect_solid(const Soup& soup, double volume, std::optional<double> area = {}) {
  const MassProperties mass = mass_properties(soup);
  EXPECT_TRUE(mass.solid);
  EXPECT_NEAR(mass.volume, volume, 1e-9);
  EXPECT_NEAR(mass.area, area.value_or(mass.area), 1e-9);
}

TEST(Knots, KeepATwoSidedCubeThatIsTouchedAllRoundItsTop) {
  const Soup cube = box_between({0, 0, 0}, {1, 1, 1});
  Soup soup = two_sided(cube);
  for (const Float3& shift : {Float3{1, 0, 1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, 1}}) {
    append(soup, placed(cube, 1, shift));
  }
  expect_solid(soup, 5, 30);
}

TEST(Knots, HeapsOfCubesHaveTheVolumeAndAreaOfTheirCells) {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    for (const auto& ways : {{"oi"}, {"o", "oi"}, {"o", "i"}, {"o", "oo"}, every_way}) {
      const Heap heap = random_heap(seed, ways);
      expect_solid(heap.soup, heap.volume(), heap.area());
      expect_solid(muddled(heap.soup, seed), heap.volume(), heap.area());
    }
  }
}

TEST(Knots, BoxesMayTouchWithAPartOfAFace) {
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    const Heap heap = random_heap(seed, every_way, 2);
    expect_solid(heap.soup, heap.volume());
  }
}

TEST(Knots, AHeapMayBeACavityOrLieBesideAnOpenShell) {
  const Soup block = box_between({-1, -1, -1}, {5, 5, 5});
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE(seed);
    const Heap heap = random_heap(seed, {"oi"});
    expect_solid(together({two_sided(block), heap.soup}), 216 - heap.volume(), 216 + heap.area());
    const Soup beside = together({heap.soup, placed(sheets(1), 1, {9, 0, 0})});
    EXPECT_NEAR(mass_properties(beside).area, heap.area() + 1, 1e-9);
  }
}

// The first box shares an edge with the second, and the last two overlap that.
TEST(Knots, BoxesThatOverlapCountInFull) {
  expect_solid(together({box_between({1, 1, 0}, {2, 2, 2}), box_between({1, 0, 1}, {2, 1, 2}),
                         box_between({1, 0, 1}, {3, 1, 2})}),
               5);
}

TEST(Knots, SectionsAndDraftTakeTheSameFaces) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    const Heap heap = random_heap(seed, every_way);
    const Mesh mesh(context(), heap.soup);
    EXPECT_NEAR(mesh.mass_properties().volume, heap.volume(), 1e-9);
    const Sections layers = mesh.section({0, 0, 1}, std::vector{0.5, 1.5, 2.5, 3.5});
    EXPECT_NEAR(std::accumulate(layers.area.begin(), layers.area.end(), 0.0), heap.volume(), 1e-5);

    const Undercuts found = mesh.undercuts({0, 0, 1});
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Float3 &a = heap.soup[3 * i], &b = heap.soup[3 * i + 1], &c = heap.soup[3 * i + 2];
      if (a[2] != b[2] || a[2] != c[2]) continue;
      const auto has = [&](float z) {
        return heap.cells.contains({static_cast<int>((a[0] + b[0] + c[0]) / 3),
                                    static_cast<int>((a[1] + b[1] + c[1]) / 3),
                                    static_cast<int>(z)});
      };
      if (has(a[2]) && has(a[2] - 1)) {
        EXPECT_TRUE(std::isnan(found.draft[i])) << i;
      } else {
        EXPECT_EQ(found.draft[i], has(a[2]) ? -90 : 90) << i;
      }
    }
  }
}

TEST(Knots, InsideIsTheCellsAndWallsEndAtEachCube) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    const Heap heap = random_heap(seed, seed % 2 == 0 ? every_way : Ways{"o", "oi"});
    Soup centres;
    Flags wanted;
    for (int i = 0; i < 64; ++i) {
      const Cell cell = {i % 4, i / 4 % 4, i / 16};
      centres.push_back(middle_of(cell));
      wanted.push_back(heap.cells.contains(cell) ? 1 : 0);
    }
    const Mesh mesh(context(), heap.soup);
    EXPECT_TRUE(mesh.is_solid());
    EXPECT_EQ(mesh.inside(centres).to_vector(), wanted);
    const Walls walls = mesh.thickness();
    const Undercuts outer = mesh.undercuts({0, 0, 1});
    for (std::size_t i = 0; i < walls.size(); ++i) {
      if (!std::isnan(outer.draft[i])) {
        ASSERT_NEAR(walls.thickness[i], 1, 1e-6) << i;
      }
    }
  }
}

bool looks_two_sided(const Soup& soup) {
  const Mesh mesh(context(), soup);
  bool may = false;
  state_of(mesh).run_query(
      "test", [&](detail::Call& call) { may = may_be_two_sided(call, state_of(mesh), ~0U); });
  return may;
}

TEST(Knots, OfSoundCubesNeedNoUntyingForInside) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_FALSE(looks_two_sided(random_heap(seed, {"o"}).soup)) << seed;
  }
}

// Only the winding of its twelve neighbours tells its faces from those that two cubes share.
TEST(KnotsSmall, ShowATwoSidedCubeThatIsTouchedAtEveryEdge) {
  const Soup cube = box_between({0, 0, 0}, {1, 1, 1});
  Soup soup = two_sided(cube);
  for (std::size_t k = 0; k < 12; ++k) {
    Float3 shift{};
    shift[k / 4] = k % 2 == 0 ? 1 : -1;
    shift[(k / 4 + 1) % 3] = k % 4 < 2 ? 1 : -1;
    append(soup, placed(cube, 1, shift));
  }
  EXPECT_TRUE(looks_two_sided(soup));
}

}  // namespace
}  // namespace kerf::test::knots
