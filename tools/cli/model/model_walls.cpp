#include "model/model_walls.hpp"

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

namespace kerf::cli {
namespace {

/// Up to this size, a model is flattened to find what lies behind its open sheets.
constexpr std::uint64_t most_flattened_for_sheets = 1U << 21;

/// A rotation that was stored in floats stretches by less than this.
constexpr double unseen_stretch = 0x1p-21;

/// What is left of a pose without its turn, mirror and shift: an upper triangular matrix.
Pose stretch_in(const Pose& pose) {
  const std::array<Double3, 3> axes = axes_of(pose);
  Pose stretch{};
  for (std::size_t k = 0; k < 3; ++k) {
    for (std::size_t j = 0; j <= k; ++j) stretch[j][k] = dot(axes[j], column_of(pose, k));
  }
  return stretch;
}

/// A stretch without its size, rounded. It is zero for an even one.
using Proportions = std::array<std::int64_t, 5>;

Proportions proportions_of(const Pose& stretch) {
  const auto rounded = [](double x) -> std::int64_t {
    return std::llround(x / 2 / unseen_stretch);
  };
  return {rounded(std::log(stretch[1][1] / stretch[0][0])),
          rounded(std::log(stretch[2][2] / stretch[0][0])), rounded(stretch[0][1] / stretch[1][1]),
          rounded(stretch[0][2] / stretch[2][2]), rounded(stretch[1][2] / stretch[2][2])};
}

}  // namespace

ModelWalls::ModelWalls(const Context& context, const Model& model, const WallRequest& request)
    : model_(model), sources_(model.instance_count()) {
  if (model.is_one_mesh()) {
    measure_flattened(context, request, model.all_instances());
    return;
  }
  bodies_ = join_instances(model, Joining::solids);
  measure_bodies(context, request);
  if (bodies_.list.size() > 1 && model.flattens_within(most_flattened_for_sheets)) {
    measure_flattened(context, request, leaking_instances());
  }
}

void ModelWalls::measure_bodies(const Context& context, const WallRequest& request) {
  std::vector<StretchedShape> shapes;
  std::map<std::pair<std::uint32_t, Proportions>, std::uint32_t> numbers;
  for (std::uint32_t i = 0; i < bodies_.list.size(); ++i) {
    const Body& body = bodies_.list[i];
    const Pose stretch = stretch_in(body.pose);
    const Proportions proportions = proportions_of(stretch);
    const auto [found, is_new] =
        numbers.try_emplace({body.shape, proportions}, static_cast<std::uint32_t>(shapes.size()));
    if (is_new) {
      shapes.push_back({body.shape, proportions == Proportions{} ? identity_pose : stretch});
    }
    double scale = stretch[0][0] / shapes[found->second].stretch[0][0];
    if (std::abs(scale - 1) < unseen_stretch) scale = 1;
    for (std::size_t k = 0; k < body.members.size(); ++k) {
      sources_[body.members[k]] = {i, found->second, bodies_.shapes[body.shape].firsts[k], scale};
    }
  }
  walls_ = measure_shapes(context, model_, bodies_, shapes, request);
}

void ModelWalls::measure_flattened(const Context& context, const WallRequest& request,
                                   const Members& instances) {
  if (instances.empty()) return;
  const SharedMesh data = model_.flattened();
  for (const std::uint32_t instance : instances) {
    sources_[instance] = {static_cast<std::uint32_t>(bodies_.list.size()),
                          static_cast<std::uint32_t>(walls_.size()),
                          model_.first_triangle(instance)};
  }
  bodies_.add(model_, model_.all_instances());
  walls_.push_back(measure_mesh(io::make_mesh(context, *data, model_.options()), *data, request));
}

Members ModelWalls::leaking_instances() const {
  const auto leaks_out = [this](const Source& source) {
    const ShapeWalls& walls = walls_[source.walls];
    for (std::size_t i = 0; i < walls.area.size(); ++i) {
      if (walls.area[i] > 0 && walls.opposite[i] == miss) {
        return !io::summarize(*bodies_.mesh(model_, bodies_.list[source.body].shape)).closed;
      }
    }
    return false;
  };
  std::vector<std::optional<bool>> leaks(walls_.size());
  Members leaking;
  for (std::uint32_t instance = 0; instance < sources_.size(); ++instance) {
    std::optional<bool>& known = leaks[sources_[instance].walls];
    if (!known.has_value()) known = leaks_out(sources_[instance]);
    if (*known) leaking.push_back(instance);
  }
  return leaking;
}

float ModelWalls::thickness(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  return static_cast<float>(source.scale * walls_[source.walls].thickness[source.first + triangle]);
}

std::int64_t ModelWalls::opposite(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  return bodies_.locate(model_, source.body, walls_[source.walls].opposite[source.first + triangle])
      .number;
}

float ModelWalls::least(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  return static_cast<float>(source.scale *
                            walls_[source.walls].least[source.first + triangle].thickness);
}

ModelWalls::Path ModelWalls::least_path(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  const LeastWall& wall = walls_[source.walls].least[source.first + triangle];
  if (wall.opposite == miss) return {};
  // The shape was measured with the pose's stretch, but for its size.
  const Pose& pose = bodies_.list[source.body].pose;
  const std::array<Double3, 3> axes = axes_of(pose);
  const auto in_world = [&](const Double3& p) {
    return column_of(pose, 3) + source.scale * (p[0] * axes[0] + p[1] * axes[1] + p[2] * axes[2]);
  };
  return {in_world(wall.start), in_world(wall.end),
          bodies_.locate(model_, source.body, wall.opposite).number};
}

double ModelWalls::area(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  return source.scale * source.scale * walls_[source.walls].area[source.first + triangle];
}

double ModelWalls::rounding(std::uint32_t instance, std::size_t triangle) const {
  const Source& source = sources_[instance];
  const ShapeWalls& walls = walls_[source.walls];
  const std::uint64_t i = source.first + triangle;
  const LeastWall& wall = walls.least[i];
  const double of_scale = source.scale == 1 ? 0 : unseen_stretch * wall.thickness;
  return source.scale * (walls.rounding[i] + walls.rounding[wall.opposite] + of_scale);
}

std::vector<ModelWalls::Repeated> ModelWalls::distinct() const {
  std::vector<Repeated> kinds;
  std::map<std::tuple<std::uint32_t, std::uint64_t, double>, std::size_t> numbers;
  for (std::uint32_t instance = 0; instance < sources_.size(); ++instance) {
    if (model_.triangle_count(instance) == 0) continue;
    const Source& source = sources_[instance];
    const auto [found, is_new] =
        numbers.try_emplace({source.walls, source.first, source.scale}, kinds.size());
    if (is_new) kinds.push_back({instance});
    ++kinds[found->second].count;
  }
  return kinds;
}

}  // namespace kerf::cli
