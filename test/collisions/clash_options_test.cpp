// Which pairs of a whole assembly are checked, in which forms, and with how much work.

#include <numeric>

#include "bench/plant.hpp"
#include "bench/turned_parts.hpp"
#include "collisions/pair_checks.hpp"
#include "kerf/profile.hpp"

namespace kerf::test::collisions {
namespace {

using Numbers = std::vector<std::uint32_t>;

// Those that `keep` accepts, by their two instances.
template <class Keep>
auto rows_of(const Clashes& found, const Keep& keep) {
  std::vector<decltype(fields_of(Clash{}))> rows;
  for (const Clash& clash : found) {
    if (keep(clash.a, clash.b)) rows.push_back(fields_of(clash));
  }
  return rows;
}

auto rows_of(const Clashes& found) {
  return rows_of(found, [](std::uint32_t, std::uint32_t) { return true; });
}

std::string difference_from(const BoxHeap& heap, const Clashes& found,
                            const ClashOptions& options) {
  return first_difference(clash_answer(found, heap.place), heap.clashes(options), "the reference");
}

TEST(ClashHeaps, OfBoxesEqualThoseOfTheirCoordinates) {
  for (const Pose& place : {identity_pose, turned_5_km_away()}) {
    const BoxHeap heap(40, 8, place, 2);
    const Assembly assembly = heap.scene.build(context());
    for (const ClashOptions& options :
         {ClashOptions{}, ClashOptions{.clearance = 1.5, .with_depth = false},
          ClashOptions{.tolerance = 1.2, .clearance = 2.1}, ClashOptions{.tolerance = 0.5}}) {
      EXPECT_EQ(difference_from(heap, assembly.clashes(options), options), "")
          << "tolerance " << options.tolerance.value_or(0) << ", clearance " << options.clearance;
    }
  }
}

TEST(ClashHeaps, ScaleWithTheScene) {
  const auto rows_at = [](float scale) {
    HostAssembly scene = heap_of_balls(1, 8);
    for (Soup& part : scene.parts) part = placed(part, scale);
    for (HostAssembly::Placing& placing : scene.instances) {
      for (auto& row : placing.pose) row[3] *= scale;
    }
    Clashes found = scene.build(context()).clashes({.clearance = scale});
    for (std::size_t i = 0; i < found.size(); ++i) {
      found.distance[i] /= scale;
      found.depth[i] /= scale;
      for (double& x : found.point[i]) x /= scale;
    }
    return rows_of(found);
  };
  const auto wanted = rows_at(1);
  EXPECT_GT(wanted.size(), 3);
  for (const float scale : {0x1p-20F, 0x1p20F}) EXPECT_EQ(rows_at(scale), wanted) << scale;
}

// Many pairs are searched depth first, and the few of one instance level by level.
TEST(ClashHeaps, OfToriHaveTheSameFirstContactsInEverySearch) {
  const workloads::Plant plant = workloads::plant(80, 0.25, 0.08);
  const auto assembled_on = [&](const Context& on) {
    Assembly assembly(on);
    for (const auto& part : plant.parts) assembly.add_part(part.vertices, part.triangles);
    for (std::size_t i = 0; i < plant.poses.size(); ++i) {
      assembly.add(plant.part_of[i], plant.poses[i]);
    }
    return assembly;
  };
  const Clashes all = assembled_on(context()).clashes({.with_depth = false});
  const Assembly other = assembled_on(other_variants());
  EXPECT_GT(all.size(), 200);
  EXPECT_EQ(rows_of(other.clashes({.with_depth = false})), rows_of(all));
  for (std::uint32_t own = 0; own < 8; ++own) {
    EXPECT_EQ(rows_of(other.clashes({.with_depth = false, .first = Numbers{own}})),
              rows_of(all, [&](auto a, auto b) { return a == own || b == own; }));
  }
}

// The floats of a part that is drawn far away are 2^-7 apart, which widens its tolerance.
TEST(ClashHeaps, FollowTheWidestToleranceThroughChanges) {
  Assembly assembly(context());
  const std::uint32_t cube = assembly.add_part(block({0, 0, 0}, {1, 1, 1}));
  for (const double z : {0, 3, 6}) assembly.add(cube, shift_by({0, 0, z}));
  EXPECT_EQ(assembly.clashes().size(), 0);
  const std::uint32_t rough = assembly.add_part(block({1e5, 0, 0}, {1e5 + 1, 1, 1}));
  const std::uint32_t first = assembly.add(rough, shift_by({1.003 - 1e5, 0, 0}));
  EXPECT_EQ(assembly.clashes().size(), 1);
  const std::uint32_t second = assembly.add(rough, shift_by({1.003 - 1e5, 0, 3}));
  EXPECT_EQ(assembly.clashes().size(), 2);
  assembly.hide(second);
  EXPECT_EQ(assembly.clashes().size(), 1);
  assembly.set_mask(first, 2);
  EXPECT_EQ(assembly.clashes({.mask = 1}).size(), 0);
  EXPECT_EQ(assembly.clashes().size(), 1);
}

class ClashChoices : public testing::Test {
 protected:
  [[nodiscard]] auto rows_with(ClashOptions options) const {
    options.clearance = usual.clearance;
    return rows_of(assembly.clashes(options));
  }

  // A pair has the same bits whichever others are checked.
  template <class Keep>
  [[nodiscard]] auto rows_where(const Keep& keep) const {
    auto rows = rows_of(all, keep);
    EXPECT_FALSE(rows.empty());
    EXPECT_LT(rows.size(), all.size());
    return rows;
  }

  const BoxHeap heap{16, 5, turned_5_km_away(), 3};
  const ClashOptions usual{.clearance = 1.5};
  Assembly assembly = heap.scene.build(context());
  const Clashes all = assembly.clashes(usual);
};

TEST_F(ClashChoices, SomeInstancesAgainstTheRest) {
  const auto has_5 = [](auto a, auto b) { return a == 5 || b == 5; };
  EXPECT_EQ(rows_with({.first = Numbers{5}}), rows_where(has_5));
  EXPECT_EQ(rows_with({.second = Numbers{5, 5}}), rows_where(has_5));
  EXPECT_EQ(rows_with({.first = Numbers{15, 0, 10, 5}}),
            rows_where([](auto a, auto b) { return a % 5 == 0 || b % 5 == 0; }));
  EXPECT_TRUE(rows_with({.first = Numbers{}}).empty());
  EXPECT_TRUE(rows_with({.second = Numbers{}}).empty());
}

TEST_F(ClashChoices, OneSetAgainstAnother) {
  const Numbers even{0, 2, 4, 6, 8, 10, 12, 14};
  const Numbers thirds{15, 12, 9, 6, 3, 0};
  const auto wanted = rows_where(
      [](auto a, auto b) { return (a % 2 == 0 && b % 3 == 0) || (a % 3 == 0 && b % 2 == 0); });
  EXPECT_EQ(rows_with({.first = even, .second = thirds}), wanted);
  EXPECT_EQ(rows_with({.first = thirds, .second = even}), wanted);
  EXPECT_EQ(rows_with({.first = even, .second = even}),
            rows_where([](auto a, auto b) { return a % 2 == 0 && b % 2 == 0; }));
  EXPECT_TRUE(rows_with({.first = Numbers{3}, .second = Numbers{3}}).empty());
}

TEST_F(ClashChoices, AllButTheExcludedPairs) {
  ClashOptions options;
  for (const Clash& clash : all) {
    if ((clash.a + clash.b) % 3 != 0) continue;
    options.excluded.insert(options.excluded.begin(), clash.a % 2 == 0
                                                          ? std::array{clash.a, clash.b}
                                                          : std::array{clash.b, clash.a});
  }
  options.excluded.push_back(options.excluded.front());
  EXPECT_EQ(rows_with(options), rows_where([](auto a, auto b) { return (a + b) % 3 != 0; }));
  options.first = {5};
  EXPECT_EQ(rows_with(options),
            rows_where([](auto a, auto b) { return (a + b) % 3 != 0 && (a == 5 || b == 5); }));
}

TEST_F(ClashChoices, NoneThatIsMaskedHiddenOrRemoved) {
  assembly.set_mask({0, 4, 8, 12}, 2);
  EXPECT_EQ(rows_with({.mask = 2}), rows_of(all));
  EXPECT_EQ(rows_with({.mask = 1}),
            rows_where([](auto a, auto b) { return a % 4 != 0 && b % 4 != 0; }));
  EXPECT_TRUE(rows_with({.mask = 0}).empty());
  EXPECT_TRUE(rows_with({.first = Numbers{4}, .mask = 1}).empty());
  assembly.hide({1, 5, 9, 13});
  assembly.remove({3, 7, 11, 15});
  EXPECT_EQ(rows_with({}), rows_where([](auto a, auto b) { return a % 2 == 0 && b % 2 == 0; }));
  EXPECT_TRUE(rows_with({.first = Numbers{5}}).empty());
}

TEST_F(ClashChoices, FollowMovesAndNewParts) {
  assembly.move(5, identity_pose);
  EXPECT_EQ(rows_with({}), rows_where([](auto a, auto b) { return a != 5 && b != 5; }));
  assembly.move(5, heap.scene.instances[5].pose);
  EXPECT_EQ(rows_with({}), rows_of(all));

  const std::uint32_t hall =
      assembly.add(assembly.add_part(block({-1, -1, -1}, {20, 20, 20})), heap.place);
  const Clashes buried = assembly.clashes({.first = Numbers{hall}});
  EXPECT_EQ(buried.kind.to_vector(), std::vector<std::uint8_t>(16, 0));
}

TEST_F(ClashChoices, InEveryFormAndMemory) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    Clashes found(context(), memory);
    // The options are gone before the call runs.
    Pending call = [&] {
      Numbers everyone(16);
      std::iota(everyone.begin(), everyone.end(), 0);
      return assembly.clashes_async(found, {.clearance = 1.5, .first = everyone});
    }();
    call.wait();
    EXPECT_EQ(first_difference(clash_answer(found), clash_answer(all), "the host"), "");
    EXPECT_EQ(found.point.memory(), memory);

    assembly.clashes(found, {.clearance = 1.5, .with_depth = false});
    EXPECT_TRUE(found.depth.empty());
    EXPECT_EQ(found.kind.to_vector(), all.kind.to_vector());
    assembly.clashes(found, {.mask = 0});
    EXPECT_EQ(found.size() + found.b.size() + found.kind.size() + found.point.size(), 0);
  }
}

TEST_F(ClashChoices, HaveTheSameBitsInLittleMemoryAndAnyChunks) {
  ContextOptions odd = options();
  odd.chunk = 97;
  odd.group_size = 37;
  for (const Context& on : {steady_context(256 << 10), Context(odd), other_variants()})
    EXPECT_EQ(rows_of(heap.scene.build(on).clashes(usual)), rows_of(all));
}

TEST_F(ClashChoices, RefuseBadInput) {
  const auto refuses = [&](const std::string& words, const ClashOptions& options) {
    return refused(words, [&] { (void)assembly.clashes(options); });
  };
  for (const double bad : {-1e-9, double{NAN}}) {
    EXPECT_TRUE(refuses("tolerance", {.tolerance = bad}));
    EXPECT_TRUE(refuses("clearance", {.clearance = bad}));
  }
  EXPECT_TRUE(refuses("16", {.first = Numbers{1, 16}}));
  EXPECT_TRUE(refuses("99", {.second = Numbers{99}}));
  EXPECT_TRUE(refuses("77", {.excluded = {{1, 77}}}));
  Clashes elsewhere(other_variants(), Memory::device);
  EXPECT_TRUE(refused("context", [&] { assembly.clashes(elsewhere); }));
  EXPECT_EQ(rows_with({}), rows_of(all));
}

TEST_F(ClashChoices, AnEndlessClearanceListsEveryPair) {
  const ClashOptions endlessly{.clearance = HUGE_VAL, .with_depth = false};
  const Clashes found = assembly.clashes(endlessly);
  EXPECT_EQ(found.size(), 16 * 15 / 2);
  EXPECT_EQ(difference_from(heap, found, endlessly), "");
}

TEST(ClashHeaps, OfEmptyPartsAndAssembliesAreNone) {
  Assembly assembly(context());
  EXPECT_EQ(assembly.clashes().size(), 0);
  assembly.add(assembly.add_part(block({-1, -1, -1}, {1, 1, 1})));
  EXPECT_EQ(assembly.clashes().size(), 0);
  assembly.add(assembly.add_part(Soup()));
  assembly.add(assembly.add_part(Soup(6, {NAN, 0, 0})));
  EXPECT_EQ(assembly.clashes({.clearance = 10}).size(), 0);
}

// What a second call takes, once the parts are known to be solids.
struct ClashWork {
  ClashWork(const Context& on, const Assembly& assembly, const ClashOptions& options) {
    (void)assembly.clashes(options);
    (void)take_profile(on);
    const std::uint64_t before = on.usage().launches;
    found = assembly.clashes(options);
    launches = on.usage().launches - before;
    for (const KernelProfile& entry : take_profile(on)) {
      if (entry.name == "upload") uploaded = entry.bytes;
    }
  }

  Clashes found;
  std::uint64_t launches = 0;
  std::uint64_t uploaded = 0;  // Mostly probes.
};

TEST(ClashEffort, LaunchesDoNotGrowWithThePairs) {
  const Context on = steady_context();
  const auto work_for = [&](int copies) {
    HostAssembly scene{{workloads::soup(lumpy_ball(2)), block({0, 0, 0}, {2, 2, 2})}};
    for (int i = 0; i < copies; ++i) {
      const auto add = [&](std::uint32_t part, double x, double y) {
        scene.instances.push_back({part, shift_by({x, y, 10.0 * i})});
      };
      add(0, 0, 0);
      add(0, 1.5, 0.25);
      add(1, 10, 0);
      add(1, 12, 0.5);
      add(1, 14.25, 0);
    }
    return ClashWork(on, scene.build(on), {.clearance = 0.5});
  };
  const ClashWork few = work_for(2);
  const ClashWork many = work_for(200);
  EXPECT_EQ(few.found.size(), 6);
  EXPECT_EQ(many.found.size(), 600);
  EXPECT_LE(many.launches, few.launches + few.launches / 2);
}

Assembly shafts_in_bushes(const Context& on, std::size_t count, double radius) {
  const workloads::Plant plant = workloads::fits(count, radius, {0.9, 0.6});
  Assembly assembly(on);
  for (const workloads::IndexedMesh& part : plant.parts)
    assembly.add_part(part.vertices, part.triangles);
  assembly.add(plant.part_of, plant.poses);
  return assembly;
}

const double bore_deflection = 10 * workloads::deflection(workloads::bore_sides);

// The other pair has as many triangles, and a plain overlap whose depth is wanted.
TEST(ClashEffort, AShaftInItsHoleTakesAboutAsMuchAsAnotherPair) {
  const Context on = steady_context();
  const ClashOptions options{.tolerance = 2 * bore_deflection};
  const ClashWork sliding(on, shafts_in_bushes(on, 4, 10), options);
  const ClashWork jammed(on, shafts_in_bushes(on, 4, 13), options);
  ASSERT_EQ(sliding.found.size(), 4);
  for (const Clash& clash : sliding.found)
    EXPECT_EQ(fault_in_numbers(clash, touch_at(), true, 0), "");
  for (const Clash& clash : jammed.found)
    EXPECT_EQ(fault_in_numbers(clash, overlap_of({2.98, 3.02}), true, 0), "");
  EXPECT_LE(sliding.launches, 2 * jammed.launches);
  EXPECT_LE(sliding.uploaded, 4 * jammed.uploaded);
}

// The shafts are too wide by nearly the tolerance, which takes long to show.
TEST(ClashEffort, APairThatIsGivenUpIsAMarkedOverlap) {
  const Assembly assembly = shafts_in_bushes(context(), 2, 10.5);
  ClashOptions options{.tolerance = 0.5 + 1.5 * bore_deflection};
  for (const bool with_depth : {true, false}) {
    options.with_depth = with_depth;
    options.effort = 0;
    const Clashes given_up = assembly.clashes(options);
    ASSERT_EQ(given_up.size(), 2);
    for (const Clash& clash : given_up) {
      EXPECT_FALSE(clash.decided);
      EXPECT_EQ(clash.kind, ClashKind::overlap);
      EXPECT_EQ(clash.distance, 0);
      EXPECT_LE(clash.depth, 0.5 + bore_deflection);
      EXPECT_TRUE(std::isfinite(clash.point[0] + clash.point[1] + clash.point[2]));
    }
    for (const std::uint32_t effort : {1U, 8U, 0xFFFFFFFFU}) {
      options.effort = effort;
      const Clashes found = assembly.clashes(options);
      ASSERT_EQ(found.size(), 2);
      for (const Clash& clash : found) {
        EXPECT_EQ(clash.kind, clash.decided ? ClashKind::touch : ClashKind::overlap) << effort;
        EXPECT_TRUE(clash.decided || effort <= 8);
      }
    }
  }
}

}  // namespace
}  // namespace kerf::test::collisions
