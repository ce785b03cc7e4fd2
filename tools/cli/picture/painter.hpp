#pragma once

#include <functional>
#include <span>
#include <vector>

#include "picture/camera.hpp"
#include "picture/image.hpp"

namespace kerf::cli {

/// What one ray of a camera sees.
struct Sight {
  std::uint32_t instance = miss;
  std::uint32_t triangle = miss;  ///< Counted within the instance.
  int column = 0;  ///< Counted in samples, of which a pixel has samples_across squared.
  int row = 0;
  double depth = 0;  ///< Behind the subject's nearest point.
  Double3 point{};
  Double3 normal{};  ///< By the winding.
  Double3 facing{};  ///< The normal of the side that is seen.
};

inline constexpr int samples_across = 2;

/// Gives a colour to each of some sights, none of which is a miss.
using Coloring = std::function<std::vector<Color>(std::span<const Sight>)>;

/// Hears that `count` rows from `first` on, of `total`, are drawn next. It may throw.
using BandListener = std::function<void(int first, int count, int total)>;

/// Draws the camera's pixels at the left of `image`, a band of rows at a time. The outline is
/// in ink, and so are steps and sharp edges except on terrain.
void paint_subject(Image& image, const Subject& subject, const Camera& camera,
                   const Coloring& coloring, const BandListener& next_band);

/// The sights that are no miss on a coarse grid over the image, to choose a scale from.
std::vector<Sight> survey(const Subject& subject, const Camera& camera);

/// For each sight, the share of an even sky's light that the subject keeps from it.
std::vector<double> occlusion_of(std::span<const Sight> sights, const Subject& subject,
                                 const Camera& camera);

}  // namespace kerf::cli
