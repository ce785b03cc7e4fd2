#include <numeric>
#include <utility>

#include "frames/smooth_frames.hpp"
#include "frames/weld.hpp"
#include "kerf/frames.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf {
namespace detail {
namespace {

// A corner's number has 30 bits; see pick_corners in cl/frames/smooth_frames.cl.
constexpr std::size_t most_smooth_triangles = (1U << 30) / 3;

void copy_corners(Call& call, const CheckedInput& input, TopologyState& mesh) {
  const std::uint64_t corners = mesh.corner_count;
  mesh.given_vertices = call.allocate(corners * 4);
  mesh.vertices = call.allocate(corners * 4);
  if (!input.uvs.view.empty()) mesh.uvs = call.allocate(corners * 8);
  if (corners == 0) return;
  const Resident triangles(call, input.triangles);
  const Resident uvs(call, input.uvs);
  const Resident uv_triangles(call, input.uv_triangles);
  const Buffer bad = BadIndices::allocate(call);
  call.launch({"frames/adjacency.cl", "gather_corners"}, corners,
              {triangles.span(), mesh.vertex_count, mesh.welded, uvs.span(), uv_triangles.span(),
               static_cast<std::uint32_t>(input.uvs.view.size()), bad, mesh.given_vertices,
               mesh.vertices, mesh.uvs});
  call.read<BadIndices>(bad).refuse_any(input);
}

void connect(const FrameInput& given, const TopologyOptions& options, TopologyState& mesh) {
  run_call(*mesh.runtime, "build_topology", [&](Call& call) {
    const CheckedInput input(call, given);
    if (input.count > most_smooth_triangles) {
      refuse("a topology can have {} triangles at most, not {}", most_smooth_triangles,
             input.count);
    }
    mesh.corner_count = static_cast<std::uint32_t>(3 * input.count);
    mesh.vertex_count = static_cast<std::uint32_t>(input.positions.view.size());
    std::uint32_t distinct = mesh.vertex_count;
    if ((input.soup || options.weld) && mesh.vertex_count != 0) {
      const Resident positions(call, input.positions);
      Welded welded = weld(call, positions.span(), 3, mesh.vertex_count);
      mesh.welded = std::move(welded.numbers);
      distinct = welded.count;
    }
    copy_corners(call, input, mesh);
    if (input.count != 0) mesh.adjacency = {call, mesh.vertices, mesh.corner_count, distinct};
  });
}

void download(const TopologyState& mesh, const Buffer& from, const MutableView& to) {
  run_call(*mesh.runtime, "read_topology", [&](Call& call) {
    copy_items(call, Access::view(from, Scalar::uint32, to.size(), to.width()), to);
  });
}

}  // namespace
}  // namespace detail

using detail::FramesPer;

Topology::Topology(const Context& context, const FrameInput& input, const TopologyOptions& options)
    : state_(std::make_unique<detail::TopologyState>()) {
  state_->runtime = detail::Access::runtime(context);
  detail::connect(input, options, *state_);
}

Topology::Topology(Topology&& other) noexcept = default;
Topology& Topology::operator=(Topology&& other) noexcept = default;
Topology::~Topology() = default;

const detail::TopologyState& Topology::state() const {
  if (!state_) detail::refuse("the topology was moved from");
  return *state_;
}

std::size_t Topology::triangle_count() const { return state().corner_count / 3; }
std::size_t Topology::vertex_count() const { return state().vertex_count; }

Array<std::uint32_t> Topology::welded_vertices() const {
  Array<std::uint32_t> numbers;
  numbers.resize(vertex_count());
  if (state_->welded) {
    detail::download(*state_, state_->welded, numbers);
  } else {
    std::iota(numbers.begin(), numbers.end(), 0U);
  }
  return numbers;
}

Array<Triangle> Topology::adjacent_triangles() const {
  Array<Triangle> adjacent;
  adjacent.resize(triangle_count());
  detail::download(*state_, state_->adjacency.opposite, adjacent);
  for (Triangle& edges : adjacent) {
    for (std::uint32_t& edge : edges) edge = edge == miss ? miss : edge / 3;
  }
  return adjacent;
}

Frames Topology::corner_frames(View positions, const SmoothOptions& options) const {
  Frames frames;
  corner_frames(positions, frames, options);
  return frames;
}

void Topology::corner_frames(View positions, Frames& frames, const SmoothOptions& options) const {
  smooth_frames(state(), FramesPer::corner, positions, {frames, options.fields}, options);
}

void Topology::corner_frames(View positions, const FrameViews& frames,
                             const SmoothOptions& options) const {
  smooth_frames(state(), FramesPer::corner, positions, detail::FrameTarget(frames), options);
}

Frames Topology::vertex_frames(View positions, const SmoothOptions& options) const {
  Frames frames;
  vertex_frames(positions, frames, options);
  return frames;
}

void Topology::vertex_frames(View positions, Frames& frames, const SmoothOptions& options) const {
  smooth_frames(state(), FramesPer::vertex, positions, {frames, options.fields}, options);
}

void Topology::vertex_frames(View positions, const FrameViews& frames,
                             const SmoothOptions& options) const {
  smooth_frames(state(), FramesPer::vertex, positions, detail::FrameTarget(frames), options);
}

}  // namespace kerf
