#include "support/ray_answers.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "kerf/tune.hpp"
#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

bool same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

bool same_hit(const Hit& a, const Hit& b) {
  return a.triangle == b.triangle && a.side == b.side && same_number(a.t, b.t) &&
         same_number(a.t_double, b.t_double) && same_number(a.u, b.u) && same_number(a.v, b.v) &&
         std::equal(a.point.begin(), a.point.end(), b.point.begin(), same_number);
}

template <class T, class Field>
void fetch_field(const Array<T>& array, Field Hit::*field, std::vector<Hit>& hits) {
  if (array.empty()) return;
  ASSERT_EQ(array.size(), hits.size());
  const std::vector<T> items = array.to_vector();
  for (std::size_t i = 0; i < items.size(); ++i) hits[i].*field = Field{items[i]};
}

}  // namespace

std::vector<Hit> fetch(const Hits& hits) {
  std::vector<Hit> fetched(hits.size());
  fetch_field(hits.triangle, &Hit::triangle, fetched);
  fetch_field(hits.t, &Hit::t, fetched);
  fetch_field(hits.u, &Hit::u, fetched);
  fetch_field(hits.v, &Hit::v, fetched);
  fetch_field(hits.side, &Hit::side, fetched);
  fetch_field(hits.point, &Hit::point, fetched);
  for (Hit& hit : fetched) hit.t_double = hit.t;
  fetch_field(hits.t_double, &Hit::t_double, fetched);
  return fetched;
}

HitsByRay fetch(const HitLists& lists) {
  const std::vector<std::uint64_t> offsets = lists.offsets.to_vector();
  const std::vector<Hit> hits = fetch(lists.hits);
  HitsByRay fetched;
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != hits.size() ||
      !std::is_sorted(offsets.begin(), offsets.end())) {
    ADD_FAILURE() << "the offsets do not divide up the " << hits.size() << " hits";
    return fetched;
  }
  for (std::size_t i = 0; i < lists.size(); ++i) {
    fetched.emplace_back(hits.data() + offsets[i], hits.data() + offsets[i + 1]);
  }
  return fetched;
}

RayResults::RayResults(const Context& context, Memory memory)
    : closest(context, memory),
      any(context, memory),
      all(context, memory),
      touched(context, memory) {}

void RayResults::cast(const Surface& surface, const View& rays, const RayOptions& options) {
  surface.closest_hits(rays, closest, options);
  surface.any_hits(rays, any, options);
  surface.all_hits(rays, all, options);
  surface.touched_hits(rays, touched, options);
}

RayAnswers RayResults::answers() const {
  return {fetch(closest), any.to_vector(), fetch(all), fetch(touched)};
}

RayAnswers answers_of(const Surface& surface, const View& rays) {
  return {fetch(surface.closest_hits(rays)), surface.any_hits(rays).to_vector(),
          fetch(surface.all_hits(rays)), fetch(surface.touched_hits(rays))};
}

testing::AssertionResult same_bits(const std::vector<Hit>& got, const std::vector<Hit>& wanted) {
  const auto [a, b] = std::mismatch(got.begin(), got.end(), wanted.begin(), wanted.end(), same_hit);
  if (a == got.end() && b == wanted.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "hit " << a - got.begin() << " is " << (a == got.end() ? "absent" : describe(*a))
         << "\nbut should be " << (b == wanted.end() ? "absent" : describe(*b));
}

testing::AssertionResult same_bits(const HitsByRay& got, const HitsByRay& wanted) {
  if (got.size() != wanted.size()) {
    return testing::AssertionFailure() << got.size() << " lists for " << wanted.size() << " rays";
  }
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (auto same = same_bits(got[i], wanted[i]); !same) return same << "\non ray " << i;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult same_bits(const RayAnswers& got, const RayAnswers& wanted) {
  if (auto same = same_bits(got.touched, wanted.touched); !same) return same << " (touched)";
  if (auto same = same_bits(got.all, wanted.all); !same) return same << " (all)";
  if (auto same = same_bits(got.closest, wanted.closest); !same) return same << " (closest)";
  if (got.any != wanted.any) return testing::AssertionFailure() << "any_hits differs";
  return testing::AssertionSuccess();
}

ForManyRays::ForManyRays(Way way) : usual_(call_on(context()).choices()) {
  detail::DeviceChoices choices = usual_;
  choices.few_rays = 0;
  (way == fast_path ? choices.many_rays : choices.wide_rays) = 0;
  if (way == wide_trees && context().device().platform == "Oclgrind") choices.wide_lanes = 8;
  call_on(context()).choices() = choices;
}

ForManyRays::~ForManyRays() { call_on(context()).choices() = usual_; }

RayAnswers expect_plain_loop(const Soup& soup, const Rays& rays) {
  RayAnswers wanted = plain_loop(soup, rays);
  const Mesh mesh(context(), soup);
  EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  for (const auto way : {ForManyRays::fast_path, ForManyRays::wide_trees}) {
    const ForManyRays many(way);
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted)) << "in way " << way << " for many rays";
  }
  EXPECT_TRUE(same_bits(answers_of(Mesh(other_variants(), soup), rays), wanted));
  return wanted;
}

Rays with_tight_ranges(const Soup& soup, const Rays& rays) {
  const HitsByRay hits = plain_loop(soup, rays).all;
  Rays tight = rays;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    for (const Hit& hit : hits[i]) {
      tight.push_back({rays[i].origin, rays[i].direction, hit.t, hit.t});
      tight.push_back({rays[i].origin, rays[i].direction, std::nextafter(hit.t, endless)});
    }
  }
  EXPECT_GT(tight.size(), rays.size() * 5 / 4);
  return tight;
}

std::size_t hit_count(const HitsByRay& lists) {
  std::size_t count = 0;
  for (const std::vector<Hit>& hits : lists) count += hits.size();
  return count;
}

std::vector<std::uint32_t> triangles_of(const std::vector<Hit>& hits) {
  std::vector<std::uint32_t> numbers(hits.size());
  for (std::size_t i = 0; i < hits.size(); ++i) numbers[i] = hits[i].triangle;
  return numbers;
}

std::string describe(const Ray& ray) {
  std::ostringstream text;
  text << std::hexfloat << "from";
  for (const float x : ray.origin) text << ' ' << x;
  text << " along";
  for (const float x : ray.direction) text << ' ' << x;
  text << " for t in " << ray.t_min << ' ' << ray.t_max;
  return text.str();
}

std::string describe(const Hit& hit) {
  std::ostringstream text;
  text << std::hexfloat << "triangle " << hit.triangle << " t " << hit.t_double << " u " << hit.u
       << " v " << hit.v << " side " << hit.side << " point";
  for (const double x : hit.point) text << ' ' << x;
  return text.str();
}

}  // namespace kerf::test
