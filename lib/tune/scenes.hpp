#pragma once

// Generated work for the tuner, done through the public operations.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "kerf/context.hpp"

namespace kerf::detail {

struct Scene {
  std::function<void()> run;

  /// A digest of the last run's answer. It spoils the answer, so that a later run which writes
  /// nothing does not pass.
  std::function<std::uint64_t()> digest;
};

struct Operation {
  std::string_view name;

  /// `size` is a number of rays that keeps the device busy; other things are counted from it.
  Scene (*make_scene)(const Context& context, std::size_t size);
};

/// A kernel that several of them launch is tuned on the first in which it matters.
std::span<const Operation> tunable_operations();

/// The closest hits and all hits of `rays` rays, for each such number: one mesh serves all.
using RayScenes = std::function<std::array<Scene, 2>(std::size_t rays)>;
RayScenes few_ray_scenes(const Context& context, std::size_t size);

}  // namespace kerf::detail
