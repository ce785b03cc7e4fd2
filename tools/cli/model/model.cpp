#include "model/model.hpp"

#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "corners.hpp"
#include "output.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

/// A flattened mesh of this size takes some ten gigabytes on the host.
constexpr std::uint64_t most_flattened_triangles = 1U << 28;

/// Flags that concern the flattened file get it up to this size, which takes a few gigabytes.
constexpr std::uint64_t most_flattened_for_flags = 1U << 25;

io::AssemblyData read_model_files(const ModelFlags& flags) {
  std::vector<std::filesystem::path> paths;
  paths.reserve(flags.paths.size());
  for (const std::string& path : flags.paths) paths.push_back(detail::path_from_text(path));
  const bool several = paths.size() > 1;
  io::AssemblyData data = several ? io::read_assembly(paths, flags.reading)
                                  : io::read_assembly(paths.front(), flags.reading);
  const std::string prefix = several ? "" : flags.paths.front() + ": ";
  for (const std::string& remark : data.remarks) report(prefix + remark);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::uint64_t count =
        several ? data.parts[data.instances[i].part].mesh.triangle_count() : data.triangle_count();
    if (count == 0) report(flags.paths[i] + " has no triangles");
  }
  return data;
}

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

Model::Model(const ModelFlags& flags)
    : name_(flags.paths.size() == 1 ? flags.paths.front()
                                    : "the assembly of " + counted(flags.paths.size(), "file")),
      options_(flags.options),
      data_(read_model_files(flags)) {
  for (const io::PartData& part : data_.parts) stored_ += part.mesh.triangle_count();
  firsts_.reserve(data_.instances.size() + 1);
  for (const io::InstanceData& instance : data_.instances) {
    firsts_.push_back(firsts_.back() + data_.parts[instance.part].mesh.triangle_count());
  }
  one_mesh_ = instance_count() <= 1 || (flags.paths.size() == 1 && !poses_or_repeats(data_)) ||
              ((flags.weld || options_.local_origin) && flattens_within(most_flattened_for_flags));
  if (!one_mesh_ && options_.local_origin) {
    report(name_ + " is too large for one --local-origin, so each part keeps its own");
    options_.local_origin.reset();
  }
  if (flags.weld) weld(flags.welding);
  if (instance_count() <= 1) return;
  part_boxes_.reserve(data_.parts.size());
  for (const io::PartData& part : data_.parts) part_boxes_.push_back(box_of(part.mesh));
}

void Model::weld(const io::WeldOptions& options) {
  if (one_mesh_ && (instance_count() != 1 || poses_or_repeats(data_))) {
    io::MeshData mesh = io::flatten(data_);
    report_welding(name_, io::weld(mesh, options));
    welded_ = std::make_shared<const io::MeshData>(std::move(mesh));
    return;
  }
  if (!one_mesh_) report(name_ + " is too large to weld as one mesh, so each part is by itself");
  io::WeldResult all;
  for (io::PartData& part : data_.parts) {
    const io::WeldResult one = io::weld(part.mesh, options);
    all = {std::max(all.tolerance, one.tolerance), all.moved + one.moved};
  }
  report_welding(name_, all);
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
    throw std::runtime_error(name_ + ": " + reason + ", and it is too large to flatten: " +
                             counted(triangle_count(), "triangle") + ", where the limit is " +
                             counted(most_flattened_triangles, "triangle"));
  }
  return io::make_mesh(context, *flattened(), options_);
}

}  // namespace kerf::cli
