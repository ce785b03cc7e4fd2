#pragma once

// Questions about single parts of an assembly, in their own frames. See cl/collisions/probe.h.

#include <array>
#include <cstdint>
#include <span>

#include "assembly/assembly_state.hpp"
#include "collisions/couple.hpp"

namespace kerf::detail {

/// A winding number that is larger is inside. As in cl/collisions/probe_inside.cl.
inline constexpr float surely_inside = 0.51F;

/// A part as one instance has it. As in the kernels.
struct Target {
  PartPlace place;
  PartPlace faces;  ///< Those that probes find.
  Stretch stretch = no_stretch;
  float shortening = 1;
  std::uint32_t part = 0;
};

inline Float3 in_floats(const Double3& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

struct PointProbe {
  std::uint32_t target = 0;
  Float3 at{};
  float outside_reach = -1;  ///< How far to look from outside. If negative, no triangle is sought.
};

struct PointAnswer {
  float distance = 0;  ///< Positive inside, and infinite if no triangle was found.
  std::uint32_t slot = miss;

  [[nodiscard]] bool is_inside() const { return !std::signbit(distance); }
};

/// Its answer is the slot of a triangle that it meets, or kerf::miss.
struct TriangleProbe {
  std::uint32_t target = 0;
  std::array<Float3, 3> corners{};
};

template <class Items>
View words_of(const Items& items) {
  return {items.data(), Scalar::uint32, items.size(), sizeof(items[0]) / 4, sizeof(items[0])};
}

class Prober {
 public:
  Prober(Call& call, AssemblyState& assembly, std::span<const Target> targets);

  // The views are words_of() probes and their answers. Those in pinned memory are complete at
  // Call::finish().
  void ask_points(const View& probes, const View& answers) const;
  void ask_triangles(const View& probes, const View& slots) const;

  [[nodiscard]] const Context& context() const { return context_; }

 private:
  void launch(const Kernel& kernel, const Batch& batch, std::initializer_list<Argument> more) const;

  Call& call_;
  Context context_;
  const PartStore& parts_;
  const PartSolids& solids_;
  Buffer targets_;
};

}  // namespace kerf::detail
