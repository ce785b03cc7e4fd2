#include "conform/ray_scenes.hpp"

#include <utility>

namespace kerf::conform {

Soup placed(Soup points, float factor, const Float3& shift) {
  for (Float3& point : points) point = step(shift, factor, point);
  return points;
}

Soup snapped(Soup points, int bits) {
  for (Float3& point : points) {
    for (float& x : point) x = std::ldexp(std::round(std::ldexp(x, bits)), -bits);
  }
  return points;
}

Soup shuffled(Soup soup) {
  Dice dice(21);
  for (std::size_t left = soup.size() / 3; left > 1; --left) {
    const std::size_t other = dice.below(left);
    for (std::size_t k = 0; k < 3; ++k) std::swap(soup[3 * (left - 1) + k], soup[3 * other + k]);
  }
  return soup;
}

Soup sheets(std::size_t count) {
  Soup soup;
  for (std::size_t k = 0; k < count; ++k) {
    const auto z = static_cast<float>(k);
    append(soup, {{0, 0, z}, {1, 0, z}, {1, 1, z}, {0, 0, z}, {1, 1, z}, {0, 1, z}});
  }
  return soup;
}

Soup shrinking_clusters(std::size_t clusters, std::size_t each, float ratio) {
  Dice dice(20);
  Soup soup;
  float size = 0x1p40F;
  for (std::size_t cluster = 0; cluster < clusters; ++cluster, size *= ratio) {
    for (std::size_t i = 0; i < each; ++i) {
      const Float3 centre = step({1, 1, 1}, 1, dice.point(0.25F));
      for (int k = 0; k < 3; ++k) soup.push_back(step({}, size, step(centre, 1, dice.point(0.1F))));
    }
  }
  return soup;
}

Rays rays_at(const Soup& soup, std::size_t count, std::uint64_t seed) {
  Dice dice(seed);
  Rays rays(count);
  for (Ray& ray : rays) {
    const Float3* corners = &soup[3 * dice.below(soup.size() / 3)];
    const std::array targets = {corners[dice.below(3)], on_triangle(corners, 0.5F, 0),
                                on_triangle(corners, 0.5F, 0.5F), on_triangle(corners, 0.3F, 0.3F)};
    const Float3 target = targets.at(dice.below(4));
    const Float3 edge = step(corners[1], -1, corners[0]);
    const float size = length_of(edge);
    const Float3 anywhere = dice.point(size);
    Float3 along_axis{};
    along_axis.at(dice.below(3)) = dice.below(2) == 0 ? 8 * size : -8 * size;
    const std::array choices = {ray_between(step(target, 1, along_axis), target),
                                ray_between(step(target, 8, anywhere), target),
                                ray_between(step(target, 1e5F, anywhere), target),
                                ray_between(soup[dice.below(soup.size())], target),
                                Ray{target, anywhere},
                                Ray{target, edge}};
    ray = choices.at(dice.below(choices.size()));
    ray.t_min = std::array{0.0F, 0.0F, 0.0F, -endless, -1.0F, 1.0F}.at(dice.below(6));
    if (dice.below(4) == 0) ray.t_max = 1;
  }
  return rays;
}

workloads::IndexedMesh triangulate(const Grid& grid, const std::vector<float>& heights,
                                   const Double3& origin) {
  const auto place = [&](std::size_t axis, std::size_t i) {
    return static_cast<float>(grid.origin.at(axis) +
                              static_cast<double>(i) * grid.spacing.at(axis) - origin.at(axis));
  };
  workloads::IndexedMesh mesh;
  for (std::size_t j = 0; j < grid.rows; ++j) {
    for (std::size_t i = 0; i < grid.columns; ++i) {
      const auto here = static_cast<std::uint32_t>(j * grid.columns + i);
      const auto above = static_cast<std::uint32_t>(here + grid.columns);
      mesh.vertices.push_back(
          {place(0, i), place(1, j), static_cast<float>(heights.at(here) - origin[2])});
      if (i + 1 == grid.columns || j + 1 == grid.rows) continue;
      mesh.triangles.push_back({here, here + 1, above + 1});
      mesh.triangles.push_back({here, above + 1, above});
    }
  }
  return mesh;
}

}  // namespace kerf::conform
