#include "picture/painter.hpp"

#include <algorithm>
#include <iterator>
#include <numbers>

#include "corners.hpp"

namespace kerf::cli {
namespace {

constexpr int samples_in_band = 1 << 18;

bool same_triangle(const Sight& one, const Sight& other) {
  return one.instance == other.instance && one.triangle == other.triangle;
}

Double3 normal_at(const Subject& subject, const Sight& sight) {
  if (subject.model == nullptr) return corners_of(*subject.terrain, sight.triangle).normal();
  return subject.model->corners(sight.instance, sight.triangle).normal();
}

// The sights of `rows` rows of `columns` samples from row `first` on, `step` pixels apart.
std::vector<Sight> look(const Subject& subject, const Camera& camera, int columns, int first,
                        int rows, double step) {
  std::vector<Sight> sights;
  std::vector<DoubleRay> rays;
  for (int row = first; row < first + rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      sights.push_back({.column = column, .row = row});
      rays.push_back(camera.ray((column + 0.5) * step, (row + 0.5) * step));
    }
  }
  SceneHits found;
  subject.scene.closest_hits(rays, found, {.uv = false, .side = false, .point = false});
  const InstanceHits& hits = found.hits;
  const Sight* last = nullptr;
  for (std::size_t i = 0; i < sights.size(); ++i) {
    Sight& sight = sights[i];
    sight.instance = hits.instance[i];
    if (sight.instance == miss) continue;
    const std::uint64_t before =
        subject.model != nullptr ? subject.model->first_triangle(sight.instance) : 0;
    sight.triangle = static_cast<std::uint32_t>(found.triangle[i] - before);
    const bool same = last != nullptr && same_triangle(*last, sight);
    sight.depth = hits.t[i] - camera.clearance();
    sight.point = rays[i].origin + hits.t[i] * rays[i].direction;
    sight.normal = same ? last->normal : normal_at(subject, sight);
    sight.facing = (dot(sight.normal, rays[i].direction) > 0 ? -1 : 1) * sight.normal;
    last = &sight;
  }
  return sights;
}

// Whether a silhouette, a step or a sharp edge lies between two neighbouring sights.
bool outline_between(const Sight& one, const Sight& other, double pixel, bool creases) {
  if (same_triangle(one, other)) return false;
  if (one.triangle == miss || other.triangle == miss) return true;
  if (!creases) return false;
  constexpr double cosine_of_sharp = 0.8;
  const Double3 step = other.point - one.point;
  return dot(one.facing, other.facing) < cosine_of_sharp ||
         std::max(std::abs(dot(step, one.facing)), std::abs(dot(step, other.facing))) > 2 * pixel;
}

}  // namespace

void paint_subject(Image& image, const Subject& subject, const Camera& camera,
                   const Coloring& coloring, const BandListener& next_band) {
  constexpr int across = samples_across;
  // A band has one more column and row, which outlines are found against.
  const int columns = camera.width() * across + 1;
  const int band = std::max(samples_in_band / (columns * across), 1);
  for (int top = 0; top < camera.height(); top += band) {
    const int height = std::min(band, camera.height() - top);
    if (next_band) next_band(top, height, camera.height());
    const std::vector<Sight> sights =
        look(subject, camera, columns, top * across, height * across + 1, 1.0 / across);
    const auto inside = [&](const Sight& sight) {
      return sight.column + 1 < columns && sight.row < (top + height) * across;
    };
    std::vector<Sight> seen;
    std::copy_if(sights.begin(), sights.end(), std::back_inserter(seen),
                 [&](const Sight& sight) { return sight.triangle != miss && inside(sight); });
    const std::vector<Color> colors = coloring(seen);

    std::vector<Color> sums(static_cast<std::size_t>(camera.width()) * height);
    for (std::size_t i = 0, next = 0; i < sights.size(); ++i) {
      const Sight& sight = sights[i];
      if (!inside(sight)) continue;
      Color color = sight.triangle == miss ? paper_color : colors[next++];
      for (const std::size_t beside : {i + 1, i + columns}) {
        if (outline_between(sight, sights[beside], camera.pixel(), subject.terrain == nullptr))
          color = ink_color;
      }
      Color& sum = sums[(sight.row / across - top) * camera.width() + sight.column / across];
      sum = sum + color;
    }
    for (int i = 0; i < camera.width() * height; ++i) {
      image.paint(i % camera.width(), top + i / camera.width(), 1.0 / (across * across) * sums[i]);
    }
  }
}

std::vector<Sight> survey(const Subject& subject, const Camera& camera) {
  const double step = std::max(camera.width(), camera.height()) / 200.0;
  const auto samples = [step](int pixels) { return static_cast<int>(std::ceil(pixels / step)); };
  std::vector<Sight> sights =
      look(subject, camera, samples(camera.width()), 0, samples(camera.height()), step);
  std::erase_if(sights, [](const Sight& sight) { return sight.triangle == miss; });
  return sights;
}

// A pixel's samples share one Fibonacci lattice on the unit disc, lifted to the hemisphere so that
// directions count by their cosine. Each pixel turns it by another angle, which trades bands for
// fine grain.
std::vector<double> occlusion_of(std::span<const Sight> sights, const Subject& subject,
                                 const Camera& camera) {
  constexpr int each = 12;
  constexpr int in_pixel = each * samples_across * samples_across;
  constexpr double turn = 2 * std::numbers::pi;
  std::array<Double3, in_pixel> lattice{};
  for (int k = 0; k < in_pixel; ++k) {
    const double square = (k + 0.5) / in_pixel;
    const double angle = turn * std::numbers::phi * k;
    lattice.at(k) = {std::sqrt(square) * std::cos(angle), std::sqrt(square) * std::sin(angle),
                     std::sqrt(1 - square)};
  }

  std::vector<double> shares(sights.size());
  std::vector<DoubleRay> rays;
  Array<std::uint8_t> blocked;
  constexpr std::size_t at_once = 1 << 16;
  for (std::size_t first = 0; first < sights.size(); first += at_once) {
    rays.clear();
    for (const Sight& sight : sights.subspan(first, std::min(at_once, sights.size() - first))) {
      const Double3& up = sight.facing;
      const Double3 side =
          unit(cross(up, std::abs(up[0]) < 0.7 ? Double3{1, 0, 0} : Double3{0, 1, 0}));
      const int x = sight.column / samples_across;
      const int y = sight.row / samples_across;
      // The steps of the R2 sequence (Roberts 2018) keep neighbours' angles far apart.
      const double angle = turn * (0.7548776662 * x + 0.5698402910 * y);
      const Double3 one = std::cos(angle) * side + std::sin(angle) * cross(up, side);
      const Double3 other = cross(up, one);
      // Lifted by less than the picture shows, so that the surface does not shade itself.
      const Double3 origin = sight.point + camera.pixel() / 4 * up;
      const int sample =
          sight.row % samples_across * samples_across + sight.column % samples_across;
      for (int k = sample * each; k < (sample + 1) * each; ++k) {
        const Double3& d = lattice.at(k);
        rays.push_back({origin, d[0] * one + d[1] * other + d[2] * up});
      }
    }
    subject.scene.any_hits(rays, blocked);
    const std::uint8_t* const flags = blocked.data();
    for (std::size_t i = 0; i < rays.size(); ++i) shares[first + i / each] += flags[i] * 1.0 / each;
  }
  return shares;
}

}  // namespace kerf::cli
