#include "model/model.hpp"

#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "corners.hpp"
#include "number_text.hpp"

namespace kerf::cli {
namespace {

/// A flattened mesh of this size takes some ten gigabytes on the host.
constexpr std::uint64_t most_flattened_triangles = 1U << 28;

/// Flags that concern the flattened file get it up to this size, which takes a few gigabytes.
constexpr std::uint64_t most_flattened_for_flags = 1U << 25;

bool poses_or_repeats(const io::AssemblyData& data) {
  std::vector<bool> used(data.parts.size());
  for (const io::InstanceData& instance : data.instances) {
    if (instance.pose != identity_pose || used[instance.part]) return true;
    used[instance.part] = true;
  }
  return false;
}

}  // namespace

Box box_of(const io::MeshData& mesh) {
  Box box;
  for (std::size_t i = 0, count = mesh.triangle_count(); i < count; ++i) {
    const Corners corners = corners_of(mesh, i);
    if (corners.finite()) box.add(corners);
  }
  return box;
}

void report_welding(const Reporter& to, const std::string& name, const io::WeldResult& welded) {
  if (welded.moved == 0) return;
  to(name + ": welded " + counted(welded.moved, "position") + " within " +
     real_text(welded.tolerance));
}

Model::Model(ModelSource source)
    : name_(std::move(source.name)),
      reporter_(std::move(source.reporter)),
      options_(source.options),
      data_(std::move(source.data)) {
  for (const io::PartData& part : data_.parts) stored_ += part.mesh.triangle_count();
  firsts_.reserve(data_.instances.size() + 1);
  for (const io::InstanceData& instance : data_.instances) {
    firsts_.push_back(firsts_.back() + data_.parts[instance.part].mesh.triangle_count());
  }
  one_mesh_ =
      instance_count() <= 1 || (!source.several_files && !poses_or_repeats(data_)) ||
      ((source.welding || options_.local_origin) && flattens_within(most_flattened_for_flags));
  if (!one_mesh_ && options_.local_origin) {
    report(name_ + " is too large for one --local-origin, so each part keeps its own");
    options_.local_origin.reset();
  }
  if (source.welding) weld(*source.welding);
  if (instance_count() <= 1) return;
  part_boxes_.reserve(data_.parts.size());
  for (const io::PartData& part : data_.parts) part_boxes_.push_back(box_of(part.mesh));
}

void Model::weld(const io::WeldOptions& options) {
  if (one_mesh_ && (instance_count() != 1 || poses_or_repeats(data_))) {
    io::MeshData mesh = io::flatten(data_);
    report_welding(reporter_, name_, io::weld(mesh, options));
    welded_ = std::make_shared<const io::MeshData>(std::move(mesh));
    return;
  }
  if (!one_mesh_) report(name_ + " is too large to weld as one mesh, so each part is by itself");
  io::WeldResult all;
  for (io::PartData& part : data_.parts) {
    const io::WeldResult one = io::weld(part.mesh, options);
    all = {std::max(all.tolerance, one.tolerance), all.moved + one.moved};
  }
  report_welding(reporter_, name_, all);
}

void Model::report_non_finite(std::uint64_t triangles) const {
  if (triangles == 0) return;
  report(name_ + ": ignoring " + counted(triangles, "triangle") + " with a NaN or infinite vertex");
}

Members Model::all_instances() const {
  Members all(instance_count());
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

std::uint64_t Model::triangle_count(const Members& instances) const {
  std::uint64_t count = 0;
  for (const std::uint32_t instance : instances) count += triangle_count(instance);
  return count;
}

std::uint32_t Model::instance_of(std::uint64_t triangle) const {
  const auto after = std::upper_bound(firsts_.begin(), firsts_.end(), triangle);
  return static_cast<std::uint32_t>(after - firsts_.begin() - 1);
}

Corners Model::corners(std::uint32_t instance, std::size_t triangle) const {
  if (welded_) return corners_of(*welded_, firsts_[instance] + triangle);
  const Pose& pose = data_.instances[instance].pose;
  const Corners own = corners_of(data_.parts[data_.instances[instance].part].mesh, triangle);
  if (pose == identity_pose) return own;
  Corners corners{placed(pose, own.a), placed(pose, own.b), placed(pose, own.c)};
  if (mirrors(pose)) std::swap(corners.b, corners.c);
  return corners;
}

Box Model::box(std::uint32_t instance) const {
  return placed(data_.instances[instance].pose, part_box(data_.instances[instance].part));
}

SharedMesh Model::part_of(std::uint32_t instance) const {
  return {SharedMesh(), &data_.parts[data_.instances[instance].part].mesh};
}

SharedMesh Model::joined(const Members& instances) const {
  if (instances.size() == instance_count()) return flattened();
  io::AssemblyData some;
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (const std::uint32_t number : instances) {
    const io::InstanceData& instance = data_.instances[number];
    const auto [found, is_new] =
        numbers.try_emplace(instance.part, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) some.parts.push_back({data_.parts[instance.part].mesh});
    some.instances.push_back({found->second, instance.pose});
  }
  io::MeshData mesh = io::flatten(some);
  // Faces that are turned into place miss each other by the last bits of a double. Whether rounding
  // to floats closes such a crack would depend on the mesh's local origin.
  const auto differs = [&some](const io::InstanceData& instance) {
    return instance.pose != some.instances.front().pose;
  };
  if (std::any_of(some.instances.begin(), some.instances.end(), differs)) {
    const Box round = box_of(mesh);
    const double reach = std::max(length(round.low), length(round.high));
    if (std::isfinite(reach)) io::weld(mesh, {0x1p-48 * reach});
  }
  return std::make_shared<const io::MeshData>(std::move(mesh));
}

SharedMesh Model::flattened() const {
  if (welded_) return welded_;
  if (instance_count() == 1 && !poses_or_repeats(data_)) return part_of(0);
  return std::make_shared<const io::MeshData>(io::flatten(data_));
}

Mesh Model::as_one_mesh(const Context& context, const std::string& reason) const {
  if (!flattens_within(most_flattened_triangles)) {
    throw std::length_error(name_ + ": " + reason + ", and it is too large to flatten: " +
                            counted(triangle_count(), "triangle") + ", where the limit is " +
                            counted(most_flattened_triangles, "triangle"));
  }
  return io::make_mesh(context, *flattened(), options_);
}

}  // namespace kerf::cli
