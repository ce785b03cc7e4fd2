#pragma once

// The opaque handles that several files of the C API share.

#include <array>
#include <memory>
#include <variant>

#include "c/boundary.hpp"
#include "kerf/assembly.hpp"
#include "kerf/collisions.hpp"
#include "kerf/frames.hpp"
#include "kerf/height_field.hpp"
#include "kerf/kerf.h"
#include "kerf/mesh.hpp"
#include "kerf/neighbors.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names of the C API.

struct kerf_context {
  kerf_context(const kerf::Context& opened, const kerf::CancelToken& token);

  kerf::Context context;
  kerf::CancelToken cancel;
  kerf_device_info device;  // Its strings are the context's.
};

struct kerf_array {
  kerf::UntypedArray* items = nullptr;
  std::shared_ptr<void> owner{};  // Null for a field of results.
};

// It never moves: asynchronous calls and `fields` refer to its members.
struct kerf_results {
  kerf_results(const kerf::Context& context, kerf::Memory memory);
  kerf_results(const kerf_results&) = delete;
  kerf_results& operator=(const kerf_results&) = delete;
  ~kerf_results() = default;

  kerf::HitLists lists;
  kerf::Array<std::uint8_t> any;
  kerf::NeighborLists neighbors;
  kerf::Array<std::uint32_t> counts;
  kerf::Array<std::uint32_t> z_order;
  kerf::Frames frames;
  kerf::ClosestPoints closest;
  kerf::Array<std::uint8_t> inside;
  kerf::Walls walls;
  kerf::InstanceHitLists instance_lists;
  kerf::InstancePoints instance_points;
  kerf::Containment containment;
  kerf::Selection selection;
  kerf::Snaps snaps;
  kerf::TrianglePairs pairs;
  kerf::Clashes clashes;
  kerf::LeastWalls least_walls;
  kerf::Array<std::uint8_t> inside_grid;
  kerf::Array<std::uint8_t> surface_grid;
  kerf::GridDistances grid_distances;
  kerf::Sections sections;
  kerf::Undercuts undercuts;
  std::array<kerf_array, KERF_UNDERCUT_FLAG + 1> fields;
};

struct kerf_surface {
  kerf::Context context;  // The one that it was made in.
  std::variant<kerf::Mesh, kerf::HeightField> kind;
};

struct kerf_assembly {
  kerf::Context context;  // The one that it was made in.
  kerf::Assembly placed;
};

// NOLINTEND(readability-identifier-naming)

namespace kerf::c {

inline const Context& context_of(const kerf_context* handle) {
  return required(handle, "context").context;
}

/// Const if the handle is.
template <class Handle>
auto& mesh_of(Handle* handle, std::string_view what = "mesh") {
  auto* mesh = std::get_if<Mesh>(&required(handle, what).kind);
  if (mesh == nullptr) refuse("the surface is a height field, but this needs a mesh");
  return *mesh;
}

inline const Surface& surface_of(const kerf_surface* handle) {
  return std::visit([](const Surface& surface) -> const Surface& { return surface; },
                    required(handle, "surface").kind);
}

/// Const if the handle is.
template <class Handle>
auto& assembly_of(Handle* handle) {
  return required(handle, "assembly").placed;
}

ContextOptions context_options(const kerf_context_options* given);

/// It refers to the strings of `info`.
kerf_device_info device_info(const DeviceInfo& info);

inline Memory memory_kind(std::int32_t memory) {
  return choose(memory, {Memory::host, Memory::pinned, Memory::device}, "kind of memory");
}

}  // namespace kerf::c
