#pragma once

#include <vector>

#include "clash/findings.hpp"
#include "clash/pair_rays.hpp"
#include "picture/image.hpp"

namespace kerf::cli {

/// All solids in grey, with a dot at each clash, hidden or not. There must be a clash.
Image draw_overview(Solids& solids, const std::vector<ClashGroup>& groups);

/// Draws a clash as three panels: both solids as glass, a section through the place, and a closer
/// look at that or else a second section.
class ClashPainter {
 public:
  explicit ClashPainter(Solids& solids) : solids_(solids), rays_(solids) {}

  Image draw(const Clash& clash);

 private:
  /// Three axes. The first leads from the clash's point to the nearest surface.
  [[nodiscard]] std::array<Double3, 3> axes_at(const Clash& clash, std::uint32_t smaller) const;

  /// Planes through the clash, those first that show most of both solids.
  std::vector<Window> sections_at(const Clash& clash, std::uint32_t smaller, double width,
                                  double offset);

  Solids& solids_;
  PairRays rays_;
};

}  // namespace kerf::cli
