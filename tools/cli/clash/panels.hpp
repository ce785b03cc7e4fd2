#pragma once

// The panels of a clash's picture. Each is drawn from column `left` of an image on.

#include <span>
#include <vector>

#include "clash/pair_rays.hpp"
#include "picture/image.hpp"

namespace kerf::cli {

/// Both solids as glass. With `overlap`, the lines of sight through both at once are red.
void draw_through(Image& image, int left, PairRays& rays, const Window& window, bool overlap);

/// Both solids, cut in the window's plane.
void draw_section(Image& image, int left, PairRays& rays, const Window& window);

/// For each window, a figure that grows with how much its section shows of both solids.
std::vector<double> rate_sections(PairRays& rays, std::span<const Window> windows);

}  // namespace kerf::cli
