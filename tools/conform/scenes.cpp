#include "conform/scenes.hpp"

#include <map>
#include <utility>

namespace kerf::conform {

workloads::IndexedMesh lumpy_ball(int n, std::uint64_t seed) {
  Dice dice(seed);
  workloads::IndexedMesh ball;
  std::map<Float3, std::uint32_t> numbers;
  // Of the point (i, j) on a face of a cube. Opposite faces run opposite ways.
  const auto vertex = [&](int face, int i, int j) {
    Float3 p{};
    p.at(face % 3) = static_cast<float>(face < 3 ? n : -n);
    p.at((face + 1) % 3) = static_cast<float>(2 * (face < 3 ? i : j) - n);
    p.at((face + 2) % 3) = static_cast<float>(2 * (face < 3 ? j : i) - n);
    const auto [known, is_new] = numbers.emplace(p, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) ball.vertices.push_back(step({}, dice.real(1, 1.25F) / length_of(p), p));
    return known->second;
  };
  for (int face = 0; face < 6; ++face) {
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        const std::array corners{vertex(face, i, j), vertex(face, i + 1, j),
                                 vertex(face, i + 1, j + 1), vertex(face, i, j + 1)};
        ball.triangles.push_back({corners[0], corners[1], corners[2]});
        ball.triangles.push_back({corners[0], corners[2], corners[3]});
      }
    }
  }
  ball.vertices = snapped(ball.vertices, 12);
  return ball;
}

Soup hollow_ball(int n) {
  Soup soup = workloads::soup(lumpy_ball(n));
  const Soup cavity = placed(workloads::soup(lumpy_ball(n, 2)), 0.5F);
  soup.insert(soup.end(), cavity.rbegin(), cavity.rend());
  return soup;
}

Soup inside_out(Soup soup) {
  for (std::size_t i = 0; i < soup.size(); i += 3) std::swap(soup[i + 1], soup[i + 2]);
  return soup;
}

Soup muddled(Soup soup, std::uint64_t seed) {
  Dice dice(seed);
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    if (dice.below(2) == 0) std::swap(soup[i + 1], soup[i + 2]);
  }
  return soup;
}

Soup two_sided(Soup soup) {
  append(soup, inside_out(soup));
  return soup;
}

Float3 beside_rod(float along, float x, float y) {
  return step(step(step({}, x / 7, {3, -6, 2}), y / 7, {6, 2, -3}), along / 7, {2, 3, 6});
}

Soup long_rod(int n, float length) {
  const auto rim = [&](int side, float along) {
    const float t = static_cast<float>(side % n) / static_cast<float>(n);
    Float2 p{(1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)};
    for (int quarter = 0; quarter < side / n % 4; ++quarter) p = {-p[1], p[0]};
    return beside_rod(along, p[0], p[1]);
  };
  Soup soup;
  for (int i = 0; i < 4 * n; ++i) {
    append(soup, {rim(i, 0), rim(i + 1, 0), rim(i + 1, length), rim(i, 0), rim(i + 1, length),
                  rim(i, length), beside_rod(length, 0, 0), rim(i, length), rim(i + 1, length),
                  Float3{}, rim(i + 1, 0), rim(i, 0)});
  }
  return soup;
}

Soup crossed_rods(int n, float length) {
  const Soup rod = long_rod(n, length);
  Soup soup = rod;
  for (const auto& [x, y, z] : rod) soup.push_back({y + 9, z, x});
  for (const auto& [x, y, z] : rod) soup.push_back({z, x, y - 9});
  for (const auto& [x, y, z] : rod) soup.push_back({length / 2 - x, length / 2 - y, z});
  return snapped(soup, 12);
}

Masked::Masked(Soup soup) : masks(soup.size() / 3), seen(std::move(soup)) {
  Dice dice(6);
  for (std::size_t i = 0; i < masks.size(); ++i) {
    masks[i] = std::array{0U, 1U, 0x7FFFFFFEU, 0x80000000U}.at(dice.below(4));
    if ((masks[i] & mask) == 0) seen[3 * i][0] = NAN;
  }
}

Soup hard_soup(int n) {
  Soup soup = workloads::soup(lumpy_ball(n));
  for (std::size_t i = 0; i < 3 * static_cast<std::size_t>(n); i += 3) {
    const Float3 a = soup[5 * i];
    const Float3 b = soup[5 * i + 1];
    const Float3 c = soup[5 * i + 2];
    append(soup, {a, b, c, a, c, b, a, a, b, a, b, step(b, 1, step(b, -1, a))});
  }
  append(soup, placed(sheets(n + 1), 0.5F, {0, 0, -1}));
  append(soup, {{0, 0, 0}, {1, NAN, 0}, {0, 1, 1}, {0, 0, 0}, {endless, 0, 0}, {0, 1, 1}});
  return shuffled(soup);
}

Rays hard_rays(const Soup& soup, std::size_t count) {
  Rays rays = rays_at(soup, count);
  append(rays, {{{0, NAN, 0}, {0, 0, 1}},
                {{0, 0, 0}, {0, 0, 0}},
                {{0, 0, 0}, {endless, 1, 0}},
                {{0, 0, 0}, {0, 0, 1}, 2, 1},
                {{0, 0, 0}, {0, 0, 1}, NAN, 9}});
  return rays;
}

std::vector<Double3> double_corners(const Soup& soup) {
  std::vector<Double3> corners;
  for (const auto& [x, y, z] : soup) corners.push_back({x, y, z});
  return corners;
}

std::vector<Double3> moved_far_away(const std::vector<Float3>& points) {
  std::vector<Double3> moved(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t k = 0; k < 3; ++k) moved[i][k] = points[i][k] + far_away[k];
  }
  return moved;
}

}  // namespace kerf::conform
