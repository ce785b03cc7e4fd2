#pragma once

#include <cstdint>
#include <memory>

#include "frames/adjacency.hpp"
#include "frames/frame_arguments.hpp"
#include "kerf/frames.hpp"

namespace kerf::detail {

/// What a Topology keeps. It never changes.
struct TopologyState {
  std::shared_ptr<Runtime> runtime;  ///< First, so that it outlives the buffers.
  std::uint32_t vertex_count = 0;    ///< As given.
  std::uint32_t corner_count = 0;
  Buffer welded;  ///< For each given vertex; empty if none was to be welded.

  // For each corner.
  Buffer given_vertices;
  Buffer vertices;  ///< After welding.
  Buffer uvs;       ///< Empty if there are none.

  Adjacency adjacency;
};

enum class FramesPer { corner, vertex };

void smooth_frames(const TopologyState& mesh, FramesPer per, View positions,
                   const FrameTarget& target, SmoothOptions options);

}  // namespace kerf::detail
