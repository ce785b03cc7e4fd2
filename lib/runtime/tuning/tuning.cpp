#include "runtime/tuning/tuning.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

struct TunedKernel {
  std::string_view name;
  LaunchShape shape;
};

// Measured on an H100. Kernels that are not listed take the defaults.
constexpr std::array gpu_shapes = {
    TunedKernel{"triangle_frames", {128, 1, 1U << 26}},
    TunedKernel{"closest_hits", {64, 16, 1U << 24, 80}},
    TunedKernel{"any_hits", {64, 16, 1U << 24, 64}},
    TunedKernel{"list_hits", {64, 16, 1U << 22, 64}},
    TunedKernel{"closest_hits_fast", {64, 16, 1U << 24, 64}},
    TunedKernel{"any_hits_fast", {64, 16, 1U << 24, 64}},
    TunedKernel{"list_hits_fast", {64, 16, 1U << 22, 64}},
    TunedKernel{"order_hits", {64, 1, 1U << 22, 64}},
    TunedKernel{"write_hits", {64, 4, 1U << 26}},
    TunedKernel{"closest_instance_hits", {64, 16, 1U << 24, 128}},
    TunedKernel{"any_instance_hits", {64, 16, 1U << 24, 128}},
    TunedKernel{"list_instance_hits", {64, 16, 1U << 22, 128}},
    TunedKernel{"closest_instance_hits_fast", {64, 16, 1U << 24, 80}},
    TunedKernel{"any_instance_hits_fast", {64, 16, 1U << 24, 80}},
    TunedKernel{"list_instance_hits_fast", {64, 16, 1U << 22, 80}},
    TunedKernel{"code_points", {256, 8, 1U << 26}},
    TunedKernel{"fit_points", {32, 1, 1U << 26}},
    TunedKernel{"write_neighbors", {256, 4, 1U << 26}},
    TunedKernel{"store_heights", {256, 2, 1U << 26}},
    TunedKernel{"corner_normals", {32, 4, 1U << 26}},
    TunedKernel{"corner_tangents", {32, 1, 1U << 26}},
    TunedKernel{"face_frames", {64, 16, 1U << 26}},
    TunedKernel{"find_cuts", {32, 1, 1U << 26}},
    TunedKernel{"gather_cuts", {32, 1, 1U << 26}},
    TunedKernel{"widen_windows", {128, 1, 1U << 26}},
    TunedKernel{"write_instance_hits", {32, 2, 1U << 26}},
    TunedKernel{"find_meeting_triangles", {32, 2, 1U << 26}},
};
constexpr LaunchShape gpu_default{256, 1, 1U << 26};
constexpr LaunchShape cpu_default{64, 1, 1U << 22};

TuningKey shipped_key() { return {"NVIDIA H100 80GB HBM3", "", "sm_90", "NVIDIA Corporation"}; }

enum class Likeness { none, vendor, architecture, device, driver };

Likeness likeness(const TuningKey& a, const TuningKey& b) {
  if (a.vendor != b.vendor || a.cpu != b.cpu) return Likeness::none;
  if (a.device == b.device) return a.driver == b.driver ? Likeness::driver : Likeness::device;
  const bool same = !a.architecture.empty() && a.architecture == b.architecture;
  return same ? Likeness::architecture : Likeness::vendor;
}

}  // namespace

Tuning::Tuning(const DeviceTraits& device, const ContextOptions& options,
               std::vector<Profile> stored)
    : device_(device),
      key_{device.info.name, device.info.driver, device.architecture, device.info.vendor,
           device.info.kind == DeviceKind::cpu},
      group_(options.group_size),
      chunk_(options.chunk),
      budget_(options.launch_budget.count()) {
  if (!(budget_ >= 0)) refuse("the launch budget must be zero or more, not {} s", budget_);
  choices_.serial_tiles = key_.cpu;
  choices_.few_rays = key_.cpu ? 0 : std::uint64_t{64} * device.cores;
  choices_.many_rays = key_.cpu ? ~std::uint64_t{0} : std::uint64_t{2048} * device.cores;
  if (key_.cpu && device.vector_floats >= 8) {
    choices_.wide_lanes = device.vector_floats >= 16 ? 16 : 8;
  }
  choices_.wide_rays = 1U << 14;

  // NVIDIA's data-centre cards. On its others, doubles take 32 times as long or more.
  constexpr std::array with_quick_doubles = {"sm_60", "sm_70", "sm_80", "sm_90", "sm_100"};
  choices_.quick_doubles = std::ranges::count(with_quick_doubles, device.architecture) != 0;

  const Likeness shipped = likeness(key_, shipped_key());
  shipped_ = shipped != Likeness::none;
  if (shipped >= Likeness::device) choices_.few_rays *= 4;
  const auto likeness_of = [&](const Profile& profile) { return likeness(key_, profile.key); };
  std::ranges::stable_sort(stored, {}, likeness_of);
  for (const Profile& profile : stored) {
    if (likeness_of(profile) < std::max(shipped, Likeness::vendor)) continue;
    for (const auto& [name, setting] : profile.settings) set(name, setting);
    // The best few_rays grows with the device's size, so only the same device's value is used.
    if (likeness_of(profile) >= Likeness::device) {
      choices_.few_rays = profile.few_rays.value_or(choices_.few_rays);
    }
  }
}

std::uint32_t Tuning::tile_group(const Kernel& kernel) const {
  // Below 32, a tile's fixed costs would outweigh its work.
  const auto tuned = settings_.find(kernel.file);
  const std::size_t usual = tuned != settings_.end() ? tuned->second.group : 256;
  const std::size_t wanted = std::max<std::size_t>(group_ != 0 ? group_ : usual, 32);
  return static_cast<std::uint32_t>(std::bit_floor(
      std::min({wanted, std::size_t{kernel.largest_group}, device_.info.largest_group})));
}

LaunchShape Tuning::shape(const Kernel& kernel) const {
  LaunchShape shape = key_.cpu ? cpu_default : gpu_default;
  // A work-group holds its resources until its slowest work-item ends, so traversals use small
  // ones.
  if (!key_.cpu && kernel.work == Work::uneven) shape.group = 2 * wave();
  for (const TunedKernel& tuned : gpu_shapes) {
    if (key_.cpu || tuned.name != kernel.name) continue;
    if (shipped_) shape = tuned.shape;
    if (kernel.in_doubles && shape.registers != 0) shape.registers = 128;
    // Work-items fetch rays until none is left, so on any GPU more of them would only idle.
    if (kernel.work == Work::uneven) shape.items = tuned.shape.items;
  }
  if (const auto tuned = settings_.find(kernel.tuning_key()); tuned != settings_.end()) {
    shape.group = tuned->second.group;
    shape.items = tuned->second.items;
  }
  if (kernel.unit == Unit::tile) {
    shape.group = tile_group(kernel);
    shape.items = 1;
    shape.chunk /= shape.group;
  } else {
    const std::size_t wanted = group_ != 0 ? group_ : shape.group;
    shape.group = static_cast<std::uint32_t>(std::min(wanted, device_.info.largest_group));
  }
  if (chunk_ != 0) shape.chunk = chunk_;
  return shape;
}

ChunkLimits Tuning::chunk_limits(const Kernel& kernel, std::uint32_t group) const {
  const bool cpu = key_.cpu;
  const bool tiles = kernel.unit == Unit::tile;
  // The items or tiles, in whole work-groups, that give each core `work_items` work-items.
  const auto holding = [&](std::uint64_t work_items) {
    return device_.cores * divide_up(work_items, group) * (tiles ? 1 : group);
  };
  // A GPU's core holds about 2,048 work-items, and needs an eighth of them to hide any
  // latency. Steps grow faster on a GPU, since each ends with most of the device idle.
  ChunkLimits limits{.budget = budget_,
                     .aim = cpu ? 0.25 : 0.5,
                     .least = holding(cpu ? 1 : 256),
                     .fill = holding(cpu ? 1 : 2048),
                     .growth = cpu ? 4U : 256U};
  if (kernel.work == Work::uneven) {
    limits.start = limits.least;
    limits.probe = holding(cpu ? 1 : 1024);
    // On a GPU, a work-group finishes one cooperative traversal sooner than one for each of its
    // work-items, so more tiles are safe.
    limits.restart = limits.fill * (tiles && !cpu ? 8 : 1);
  } else {
    // A tile's work-items have several items each.
    limits.start = holding((cpu ? 65536 : 16384) / (tiles ? 8 : 1));
    limits.restart = limits.probe = limits.start * (cpu ? 4 : 64);
  }
  return limits;
}

std::uint64_t Tuning::whole_chunks(std::uint64_t count) const {
  return chunk_ != 0 ? round_up(count, chunk_) : count;
}

}  // namespace kerf::detail
