#include "model/extent.hpp"

#include <array>

#include "corners.hpp"

namespace kerf::cli {
namespace {

void add_if_seen(Box& box, const Pose& view, const Corners& corners) {
  if (!corners.finite() || corners.area() == 0) return;
  box.add(Corners{placed(view, corners.a), placed(view, corners.b), placed(view, corners.c)});
}

/// The box in the view of an instance's part's box.
Box seen_box(const Model& model, const Pose& view, std::uint32_t number) {
  const io::InstanceData& instance = model.data().instances[number];
  Pose both{};
  for (std::size_t k = 0; k < 4; ++k) {
    const Double3 column = placed(view, column_of(instance.pose, k));
    for (std::size_t i = 0; i < 3; ++i) both[i][k] = column[i];
  }
  return placed(both, model.part_box(instance.part));
}

}  // namespace

Box extent_of(const Model& model, const Pose& view) {
  Box extent;
  const auto add_triangles = [&](std::uint32_t instance) {
    for (std::size_t i = 0, count = model.triangle_count(instance); i < count; ++i) {
      add_if_seen(extent, view, model.corners(instance, i));
    }
  };
  if (model.is_one_mesh()) {
    for (std::uint32_t i = 0; i < model.instance_count(); ++i) add_triangles(i);
    return extent;
  }

  // The outermost instances go first, after which few others can reach any further.
  Box all;
  std::array<std::uint32_t, 6> outermost{};
  for (std::uint32_t i = 0; i < model.instance_count(); ++i) {
    const Box box = seen_box(model, view, i);
    for (std::size_t k = 0; k < 3; ++k) {
      if (box.low[k] < all.low[k]) outermost[k] = i;
      if (box.high[k] > all.high[k]) outermost[k + 3] = i;
    }
    all.add(box);
  }
  std::uint64_t effort = 6 * model.stored_triangles() + (1U << 24);
  const auto add_instance = [&](std::uint32_t instance) {
    const Box box = seen_box(model, view, instance);
    const Box known = extent.grown(0x1p-40 * extent.size());
    if (!box.finite() ||
        (known.touches({box.low, box.low}) && known.touches({box.high, box.high}))) {
      return;
    }
    if (model.triangle_count(instance) > effort) {
      extent.add(box);
    } else {
      effort -= model.triangle_count(instance);
      add_triangles(instance);
    }
  };
  for (const std::uint32_t instance : outermost) add_instance(instance);
  for (std::uint32_t i = 0; i < model.instance_count(); ++i) add_instance(i);
  return extent;
}

Box extent_of(const io::HeightMap& map, const Pose& view) {
  Box extent;
  if (map.grid.rows < 2 || map.grid.columns < 2) return extent;
  const std::size_t count = 2 * (map.grid.rows - 1) * (map.grid.columns - 1);
  for (std::size_t i = 0; i < count; ++i) add_if_seen(extent, view, corners_of(map, i));
  return extent;
}

}  // namespace kerf::cli
