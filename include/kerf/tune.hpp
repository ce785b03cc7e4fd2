#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/context.hpp"
#include "kerf/export.hpp"

namespace kerf {

struct TuneOptions {
  /// The operations to tune, by their names in the manual. Empty: all.
  std::vector<std::string> operations{};

  /// Multiplies the size of the generated scenes, which otherwise follows the device.
  double scale = 1;

  /// Tries every combination of work-group size and items per work-item, instead of tuning first
  /// one and then the other.
  bool exhaustive = false;

  /// Whether to write the tuning file.
  bool save = true;
};

/// One way to launch a kernel.
struct TuneTrial {
  std::uint32_t group = 0;  ///< Work-items in a group.
  std::uint32_t items = 1;  ///< The most items for each work-item. 0: any number, in a loop.
  double seconds = 0;       ///< Of the device, for all of the kernel's launches in its scene.
  bool rejected = false;    ///< The answer differed.
};

struct KernelTuning {
  std::string name;  ///< A kernel, or a file whose kernels share one group size.
  std::string operation;
  TuneTrial before;
  TuneTrial chosen;
  std::vector<TuneTrial> trials;
};

struct TuneReport {
  DeviceInfo device;
  std::vector<KernelTuning> kernels;
  std::uint64_t few_rays = 0;  ///< Up to this many rays are cast cooperatively.
  std::string file;            ///< Empty if nothing was saved.
};

/// Finds the fastest way to launch the kernels that matter on one device, and saves it for the
/// contexts that are created afterwards. Answers do not depend on it. It takes up to some minutes,
/// in a context of its own that ignores `chunk` and `group_size`, and reports its progress as one
/// call.
KERF_API TuneReport tune(const ContextOptions& context = {}, const TuneOptions& options = {});

/// Some work has several kernels with the same answers, for different kinds of device. An unset
/// member leaves that choice as it was.
struct KernelChoice {
  /// Whether sorting and fitting give a tile to one work-item, as suits a CPU, or to a group.
  std::optional<bool> serial_tiles{};

  /// Up to this many rays are cast cooperatively, with a team of work-items each.
  std::optional<std::uint64_t> few_rays{};

  /// From this many rays on, those that need the exact test are deferred to a second launch.
  std::optional<std::uint64_t> many_rays{};
};

/// Overrides kerf's choice for the later calls of a context, to test or time the other kernels.
KERF_API void choose_kernels(Context& context, const KernelChoice& choice);

/// Whether the later calls of a context keep to plain OpenCL C 1.2. Otherwise kerf uses inline PTX
/// on NVIDIA's GPUs and votes on those that can, unless $KERF_PORTABLE is 1.
KERF_API void choose_portable_kernels(Context& context, bool portable = true);

}  // namespace kerf
