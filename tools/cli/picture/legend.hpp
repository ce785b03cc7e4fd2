#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "picture/color_scale.hpp"
#include "picture/image.hpp"

namespace kerf::cli {

/// What a picture's colours mean.
struct Legend {
  std::string title;
  std::optional<ColorScale> scale;
  bool below = false;  ///< Whether there are numbers beyond the scale's low end.
  bool above = false;
  std::vector<std::pair<std::string, Color>> swatches;
};

/// The columns at the right of an image that its legend takes.
int legend_width(const Image& image);

/// The swatches that fit into a legend with no scale.
int most_swatches(const Image& image);

void draw_legend(Image& image, const Legend& legend);

}  // namespace kerf::cli
