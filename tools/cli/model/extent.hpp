#pragma once

#include <cstddef>

#include "kerf/io/height_map.hpp"
#include "model/model.hpp"

namespace kerf::cli {

/// The box, after the turn `view`, of the triangles that have an area. For a model of very many
/// turned instances it may be a little larger.
Box extent_of(const Model& model, const Pose& view);
Box extent_of(const io::HeightMap& map, const Pose& view);

}  // namespace kerf::cli
