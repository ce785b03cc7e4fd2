// No count, layout, kind of memory or launch setting changes a bit of an answer.

#include <algorithm>
#include <cstring>

#include "support/call.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

constexpr std::array ray_memories = {Memory::host, Memory::pinned, Memory::device};

// Rough ground, which gives some rays more hits than they have records of their own.
struct Ground {
  explicit Ground(std::size_t ray_count = 500) : rays(rays_at(soup, ray_count / 4)) {
    Dice dice(51);
    while (rays.size() < ray_count)
      rays.push_back({step({35, 4, 0.5F}, 1, dice.point(0.5F)), dice.point(1)});
    wanted = plain_loop(soup, rays);
  }

  static std::vector<float> rough(std::size_t count) {
    Dice dice(50);
    std::vector<float> heights(count);
    for (float& height : heights) height = dice.real(0, 1);
    return heights;
  }

  Grid grid{70, 9};
  std::vector<float> heights = rough(grid.columns * grid.rows);
  workloads::IndexedMesh mesh = triangulate(grid, heights);
  Soup soup = workloads::soup(mesh);
  Rays rays;
  RayAnswers wanted;
};

template <class T>
std::vector<T> cycled(const std::vector<T>& items, std::size_t count) {
  std::vector<T> repeated(count);
  for (std::size_t i = 0; i < count; ++i) repeated[i] = items[i % items.size()];
  return repeated;
}

RayAnswers cycled(const RayAnswers& answers, std::size_t count) {
  return {cycled(answers.closest, count), cycled(answers.any, count), cycled(answers.all, count),
          cycled(answers.touched, count)};
}

// The numbers of `items` as another type.
template <class To, class From, class Item>
std::vector<To> numbers_as(const std::vector<Item>& items) {
  std::vector<To> numbers;
  for (const Item& item : items) {
    std::array<From, Layout<Item>::width> own{};
    std::memcpy(own.data(), &item, sizeof(Item));
    numbers.insert(numbers.end(), own.begin(), own.end());
  }
  return numbers;
}

// Items of `Width` numbers as an Array, with another number before and after each.
template <class Number, std::size_t Width>
struct Interleaved {
  Interleaved(const std::vector<Number>& numbers, Memory memory) {
    std::vector<std::array<Number, Width + 2>> items(numbers.size() / Width);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      items[i / Width].at(i % Width + 1) = numbers[i];
    array = {context(), memory, items};
  }

  [[nodiscard]] View view() const { return View(array).columns(1, Width); }

  Array<std::array<Number, Width + 2>> array;
};

void cooperate(const Context& context, bool wanted) {
  call_on(context).choices().few_rays = wanted ? std::numeric_limits<std::uint64_t>::max() : 0;
}

void expect_same_on_ground(const Context& context, const Ground& ground, std::size_t ray_count) {
  const Rays rays = cycled(ground.rays, ray_count);
  const RayAnswers wanted = cycled(ground.wanted, ray_count);
  const Mesh mesh(context, ground.mesh.vertices, ground.mesh.triangles);
  EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  EXPECT_TRUE(
      same_bits(answers_of(HeightField(context, ground.heights, ground.grid), rays), wanted));
}

TEST(RayForms, AnyCountIntoReusedResultsInAnyMemory) {
  const Ground ground(251);
  const Mesh mesh(context(), ground.soup);
  for (const Memory memory : ray_memories) {
    RayResults results(context(), memory);
    for (const std::size_t count : {0, 1, memory == Memory::device ? 65'536 : 20'000, 300, 0}) {
      results.cast(mesh, Array<Ray>(context(), memory, cycled(ground.rays, count)));
      EXPECT_TRUE(same_bits(results.answers(), cycled(ground.wanted, count))) << count;
    }
  }
}

TEST(RayFormsLarge, MoreRaysThanAFloatCounts) {
  const std::size_t count = (std::size_t{1} << 24) + 1;
  // A prime period, so that no shift by a batch or a group goes unseen.
  Rays period(1021, ray_down(5, 5));
  for (std::size_t i = 0; i < period.size(); i += 4) {
    period[i] = ray_down(0.5F, 0.25F, static_cast<float>(i + 1));
  }
  const RayAnswers wanted = plain_loop(sheets(1), period);
  const Rays rays = cycled(period, count);
  ASSERT_TRUE(wanted.closest[(count - 1) % period.size()]);

  const Mesh mesh(context(), sheets(1));
  const RayOptions only_t{{.uv = false, .side = false, .point = false}};
  const Hits closest = mesh.closest_hits(rays, only_t);
  const Array<std::uint8_t> any = mesh.any_hits(rays);
  const HitLists all = mesh.all_hits(rays, only_t);
  std::vector<float> ts;
  for (const Hit& hit : wanted.closest) ts.push_back(hit.t);
  ts = cycled(ts, count);
  EXPECT_TRUE(std::ranges::equal(closest.t, ts));
  EXPECT_TRUE(std::ranges::equal(any, cycled(wanted.any, count)));
  std::vector<std::uint64_t> offsets(count + 1);
  for (std::size_t i = 0; i < count; ++i) offsets[i + 1] = offsets[i] + (ts[i] < endless ? 1 : 0);
  EXPECT_TRUE(std::ranges::equal(all.offsets, offsets));
  std::erase(ts, endless);
  EXPECT_TRUE(std::ranges::equal(all.hits.t, ts));
}

TEST(RayForms, LayoutsOfAMesh) {
  const Ground ground(200);
  const auto& [vertices, triangles] = ground.mesh;
  const auto floats = numbers_as<float, float>(vertices);
  const auto doubles = numbers_as<double, float>(vertices);
  const auto narrow = numbers_as<std::int32_t, std::uint32_t>(triangles);
  const auto wide = numbers_as<std::int64_t, std::uint32_t>(triangles);
  const auto same = [&](const Mesh& mesh) {
    return same_bits(answers_of(mesh, ground.rays), ground.wanted);
  };
  const Context& on = context();
  EXPECT_TRUE(same({on, floats, narrow}));
  EXPECT_TRUE(same({on, doubles, wide, {Purpose::update}}));
  EXPECT_TRUE(same({on, numbers_as<double, float>(ground.soup)}));
  for (const Memory memory : ray_memories) {
    SCOPED_TRACE(static_cast<int>(memory));
    EXPECT_TRUE(
        same({on, Array<Float3>(on, memory, vertices), Array<Triangle>(on, memory, triangles)}));
    EXPECT_TRUE(same({on, Interleaved<float, 3>(floats, memory).view(),
                      Interleaved<std::int32_t, 3>(narrow, memory).view()}));
    EXPECT_TRUE(same({on, Interleaved<double, 3>(doubles, memory).view(),
                      Interleaved<std::int64_t, 3>(wide, memory).view()}));
  }
}

TEST(RayForms, LayoutsOfRays) {
  const Ground ground(200);
  Rays whole = ground.rays;
  for (Ray& ray : whole) ray = {ray.origin, ray.direction};
  const RayAnswers without_range = plain_loop(ground.soup, whole);
  const Mesh mesh(context(), ground.soup);
  for (const Memory memory : ray_memories) {
    const Interleaved<float, 8> floats(numbers_as<float, float>(ground.rays), memory);
    const Interleaved<double, 8> doubles(numbers_as<double, float>(ground.rays), memory);
    for (const View& rays : {floats.view(), doubles.view()}) {
      EXPECT_TRUE(same_bits(answers_of(mesh, rays), ground.wanted));
      EXPECT_TRUE(same_bits(answers_of(mesh, rays.columns(0, 6)), without_range));
      EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays.slice(150, 50))),
                            {ground.wanted.all.begin() + 150, ground.wanted.all.end()}));
    }
  }
}

std::vector<Hit> with_only(const HitFields& fields, std::vector<Hit> hits) {
  for (Hit& hit : hits) {
    if (!fields.t) hit.t_double = hit.t = Hit().t;
    if (!fields.uv) hit.u = hit.v = 0;
    if (!fields.side) hit.side = 0;
    if (!fields.point) hit.point = {};
  }
  return hits;
}

TEST(RayForms, EverySubsetOfFields) {
  const Ground ground(100);
  const Mesh mesh(context(), ground.soup);
  for (const Memory memory : ray_memories) {
    RayResults results(context(), memory);
    for (int bits = 15; bits >= 0; --bits) {
      const HitFields fields{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
      RayAnswers wanted = ground.wanted;
      wanted.closest = with_only(fields, wanted.closest);
      for (auto& hits : wanted.all) hits = with_only(fields, hits);
      for (auto& hits : wanted.touched) hits = with_only(fields, hits);
      results.cast(mesh, ground.rays, {fields});
      EXPECT_TRUE(same_bits(results.answers(), wanted)) << bits;
    }
  }
}

TEST(RayFormsLarge, Chunks) {
  const Ground ground(101);
  for (const std::uint64_t chunk : {1, 7, 65'535}) {
    SCOPED_TRACE(chunk);
    ContextOptions settings = options();
    settings.chunk = chunk;
    const Context chunked(settings);
    expect_same_on_ground(chunked, ground, chunk == 65'535 ? 65'536 : 101);
    if (chunk != 7) continue;
    cooperate(chunked, true);
    expect_same_on_ground(chunked, ground, 101);
  }
}

TEST(RayFormsLarge, GroupSizes) {
  const Ground ground;
  for (const std::size_t group_size : {1, 48}) {
    SCOPED_TRACE(group_size);
    ContextOptions settings = options();
    settings.group_size = group_size;
    const Context grouped(settings);
    cooperate(grouped, false);
    EXPECT_TRUE(same_bits(answers_of(Mesh(grouped, ground.soup), ground.rays), ground.wanted));
  }
}

TEST(RayFormsLarge, EightMebibytes) {
  ContextOptions settings = options();
  settings.memory_limit = 8 << 20;
  const Context small(settings);
  const Ground ground(251);
  expect_same_on_ground(small, ground, 60'000);

  // More hits than the limit could hold, in long lists among short ones.
  const Soup stack = sheets(2000);
  const Rays rays =
      cycled(Rays{ray_down(0.5F, 0.25F, 3000), ray_down(2, 2), ray_down(0.1F, 0.2F, 2.5F)}, 1500);
  const Mesh mesh(small, stack);
  EXPECT_TRUE(same_bits(fetch(mesh.all_hits(rays)),
                        cycled(plain_loop(stack, {rays.begin(), rays.begin() + 3}).all, 1500)));

  error_of(ErrorCode::out_of_memory, [&] {
    HeightField(small, std::vector<float>(4'000'000), {2000, 2000});
  });

  // This one is built in pieces, and shuffling puts the triangles at an edge in different ones.
  const Soup large = shuffled(workloads::torus_soup(250, 200));
  const Rays aimed = rays_at(large, 200);
  Mesh changing(small, ground.soup);
  changing.assign(large);
  EXPECT_EQ(changing.device_bytes(), 0U);
  EXPECT_TRUE(same_bits(answers_of(changing, aimed), plain_loop(large, aimed)));
  changing.assign(ground.soup);
  EXPECT_TRUE(same_bits(answers_of(changing, ground.rays), ground.wanted));
  EXPECT_LE(small.usage().peak_bytes_held, settings.memory_limit);
}

// The heights then arrive in many batches, and blocks are fitted while later rows are on their way.
TEST(RayFormsLarge, HeightsInBatches) {
  ContextOptions settings = options();
  settings.memory_limit = 8 << 20;
  const Grid grid{1000, 1000, {0.001, 0.001}};
  const std::vector<float> heights = workloads::terrain_heights(1000, 1);
  const std::vector<double> doubles(heights.begin(), heights.end());
  const Rays rays = workloads::terrain_rays(5000, 1);
  const HitsByRay wanted = fetch(HeightField(context(), heights, grid).all_hits(rays));
  EXPECT_GT(hit_count(wanted), 5000U);

  HeightField field(Context(settings), std::vector<float>(heights.size(), 9), grid);
  field.update_heights({0, 0, 1000, 333}, View(doubles).slice(0, 333'000));
  const View rows(&doubles[333'000], 667, 1000, 8000);
  field.update_heights({0, 333, 401, 667}, rows.columns(0, 401));
  field.update_heights({401, 333, 599, 667}, rows.columns(401, 599));
  EXPECT_TRUE(same_bits(fetch(field.all_hits(rays)), wanted));
}

}  // namespace
}  // namespace kerf::test
