#include "operations/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kerf::detail {
namespace {

// The sine of an angle given in turns, by its series: std::sin differs between hosts.
double sine(double turns) {
  const double x = 2 * std::numbers::pi * (turns - std::round(turns));
  double sum = 1;
  for (int n = 17; n > 1; n -= 2) sum = 1 - x * x / (n * (n - 1)) * sum;
  return x * sum;
}

double cosine(double turns) { return sine(turns + 0.25); }

// The surface point(s, t) for s and t from 0 to 1. If it `wraps`, it is joined up both ways.
template <class Function>
Shape sample_surface(const Context& context, std::size_t count, bool wraps, const Function& point) {
  const auto side = static_cast<std::uint32_t>(side_for(count));
  const std::uint32_t around = 3 * side;
  const std::uint32_t along = std::max(side / 3 + 1, 3U);
  std::vector<Float3> vertices;
  std::vector<Triangle> triangles;
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t j = 0; j < along; ++j) {
      const Double3 p = point(static_cast<double>(i) / around, static_cast<double>(j) / along);
      vertices.push_back(
          {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])});
      if (!wraps && (i + 1 == around || j + 1 == along)) continue;
      const auto at = [&](std::uint32_t di, std::uint32_t dj) {
        return (i + di) % around * along + (j + dj) % along;
      };
      triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
      triangles.push_back({at(0, 0), at(1, 1), at(0, 1)});
    }
  }
  return {{context, Memory::device, vertices}, {context, Memory::device, triangles}};
}

constexpr RayOptions distances_only{.fields = {.uv = false, .side = false, .point = false}};

}  // namespace

std::size_t side_for(std::size_t triangles) {
  return 3 + static_cast<std::size_t>(std::sqrt(static_cast<double>(triangles) / 2));
}

Shape scroll(const Context& context, std::size_t triangles) {
  return sample_surface(context, triangles, false, [](double s, double t) {
    const double radius = 0.3 + 0.6 * s + 0.04 * sine(5 * t + 21 * s);
    return Double3{radius * cosine(3 * s), radius * sine(3 * s), 1.6 * t - 0.8};
  });
}

Shape ring(const Context& context, std::size_t triangles) {
  return sample_surface(context, triangles, true, [](double s, double t) {
    const double tube = 0.3 + 0.04 * sine(7 * s + 5 * t);
    const double radius = 0.6 + tube * cosine(t);
    return Double3{radius * cosine(s), radius * sine(s), 2 * tube * sine(t)};
  });
}

Scene closest_hits_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                         std::size_t rays) {
  const auto input = random_items<6>(context, rays);
  const auto hits = kept<Hits>(context, Memory::device);
  return {[=] { surface->closest_hits(*input, *hits, distances_only); },
          [=] { return take_digest(hits->triangle, hits->t); }};
}

Scene all_hits_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                     std::size_t rays) {
  const auto input = random_items<6>(context, rays);
  const auto lists = kept<HitLists>(context, Memory::device);
  return {[=] { surface->all_hits(*input, *lists, distances_only); },
          [=] { return take_digest(lists->offsets, lists->hits.triangle, lists->hits.t); }};
}

std::vector<Precision> precisions_of(const Context& context) {
  if (!context.device().has_double) return {Precision::float32};
  return {Precision::float32, Precision::float64};
}

Tetrahedron Tetrahedron::clashing() {
  Tetrahedron shape;
  std::swap(shape.triangles[0][0], shape.triangles[0][1]);
  return shape;
}

Mesh Tetrahedron::mesh(const Context& context, Precision precision, std::size_t faces) const {
  return {context, vertices, View(triangles).slice(0, faces), {.precision = precision}};
}

std::vector<Mesh> Tetrahedron::meshes(const Context& context, std::size_t faces) const {
  std::vector<Mesh> all;
  for (const Precision precision : precisions_of(context)) {
    all.push_back(mesh(context, precision, faces));
    all.emplace_back(context, needles(48, faces), MeshOptions{.precision = precision});
  }
  return all;
}

std::vector<Float3> Tetrahedron::needles(std::size_t copies, std::size_t faces) const {
  std::vector<Float3> soup;
  for (std::size_t i = 0; i < 3 * faces * copies; ++i) {
    const auto [x, y, z] = vertices.at(triangles.at(i / 3 % faces).at(i % 3));
    const std::size_t copy = i / 3 / faces;
    soup.push_back({x + 2 * static_cast<float>(copy) + 1000 * z, y + 1000 * z, 1000 * z});
  }
  return soup;
}

void for_each_schedule(Context context, const std::function<void()>& cast) {
  if (context.device().kind == DeviceKind::cpu) return cast();
  constexpr std::uint64_t never = ~std::uint64_t{0};
  for (const auto& [few, many] : {std::array<std::uint64_t, 2>{never, never}, {0, never}, {0, 0}}) {
    choose_kernels(context, {.few_rays = few, .many_rays = many});
    cast();
  }
}

}  // namespace kerf::detail
