#include "frames/smooth_frames.hpp"

#include <cmath>
#include <numbers>

#include "arrays/aliasing.hpp"
#include "arrays/views.hpp"
#include "frames/weld.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view smooth_program = "frames/smooth_frames.cl";
constexpr std::uint64_t vector_bytes = 16;

View checked_vectors(const View& view, std::size_t count, std::string_view what) {
  const View vectors = real_items(view, 3, what);
  if (vectors.size() != count) refuse("{} {} are needed, not {}", count, what, vectors.size());
  return vectors;
}

// The caller's normals, if any.
View given_normals(const TopologyState& mesh, const SmoothOptions& options) {
  if (options.vertex_normals.empty()) {
    if (options.corner_normals.empty()) return {};
    return checked_vectors(options.corner_normals, mesh.corner_count, "corner normals");
  }
  if (!options.corner_normals.empty()) refuse("give vertex normals or corner normals, not both");
  return checked_vectors(options.vertex_normals, mesh.vertex_count, "vertex normals");
}

// The distance between two unit vectors at the crease angle. The margin covers the normals' own
// error, so that an edge of exactly that angle is smooth.
float crease_distance(double degrees) {
  return static_cast<float>(2 * std::sin(degrees * std::numbers::pi / 360) + 0x1p-19);
}

// A normal for each corner, and a tangent if they are wanted.
class CornerFrames {
 public:
  CornerFrames(Call& call, const TopologyState& mesh, const View& positions, const View& normals,
               const SmoothOptions& options, bool with_tangents)
      : call_(call), mesh_(mesh) {
    if (mesh.corner_count == 0) return;
    const Resident points(call, coordinates(call, positions));
    const std::uint64_t faces = mesh.corner_count / 3;
    const Buffer face_tangents = with_tangents ? call.allocate(faces * vector_bytes) : Buffer();
    {
      const Buffer face_normals = call.allocate(faces * vector_bytes);
      const Buffer weights = normals.empty() ? per_corner(8) : Buffer();
      call.launch(
          {smooth_program, "face_frames"}, faces,
          {points.span(), mesh.given_vertices, mesh.uvs,
           static_cast<std::uint32_t>(options.weighting), face_normals, face_tangents, weights});
      normals_ = per_corner(vector_bytes);
      if (normals.empty()) {
        sum_normals(face_normals, weights, options.crease_degrees);
      } else {
        take_normals(face_normals, normals, !options.vertex_normals.empty());
      }
    }
    if (with_tangents) sum_tangents(points.span(), face_tangents);
  }

  [[nodiscard]] const Buffer& normals() const { return normals_; }
  [[nodiscard]] const Buffer& tangents() const { return tangents_; }

 private:
  [[nodiscard]] Buffer per_corner(std::uint64_t bytes) const {
    return call_.allocate(mesh_.corner_count * bytes);
  }

  void sum_normals(const Buffer& face_normals, const Buffer& weights, double crease_degrees) {
    const Adjacency& around = mesh_.adjacency;
    const bool creased = crease_degrees < 180;
    const Buffer fans = creased ? per_corner(4) : Buffer();
    call_.launch({smooth_program, "corner_normals"}, around.vertex_count,
                 {around.offsets, around.corners, around.opposite, face_normals, weights,
                  creased ? crease_distance(crease_degrees) : 0.0F, fans, normals_});
  }

  void take_normals(const Buffer& face_normals, const View& normals, bool per_vertex) {
    const Resident given(call_, {normals});
    const Buffer none;
    call_.launch({smooth_program, "take_normals"}, mesh_.corner_count,
                 {given.span(), per_vertex ? mesh_.given_vertices : none, face_normals, normals_});
  }

  // The adjacency among corners with the same vertex, normal and UV. Where more than two triangles
  // meet at an edge, as in a two-sided sheet, this decides which of them belong together.
  [[nodiscard]] Adjacency among_alike_corners() const {
    constexpr std::uint32_t width = 7;
    const Buffer rows = per_corner(std::uint64_t{width} * 4);
    call_.launch({smooth_program, "corner_rows"}, mesh_.corner_count,
                 {mesh_.vertices, normals_, mesh_.uvs, rows});
    const Welded alike = weld(call_, {&rows, 0, width}, width, mesh_.corner_count);
    return {call_, alike.numbers, mesh_.corner_count, alike.count};
  }

  void sum_tangents(const Span& points, const Buffer& face_tangents) {
    const Adjacency refined = mesh_.adjacency.crowded ? among_alike_corners() : Adjacency();
    const Adjacency& around = mesh_.adjacency.crowded ? refined : mesh_.adjacency;
    const Buffer fans = per_corner(4);
    tangents_ = per_corner(vector_bytes);
    call_.launch({smooth_program, "corner_tangents"}, around.vertex_count,
                 {around.offsets, around.corners, around.opposite, points, mesh_.given_vertices,
                  mesh_.uvs, normals_, face_tangents, fans, tangents_});
  }

  Call& call_;
  const TopologyState& mesh_;
  Buffer normals_;
  Buffer tangents_;
};

}  // namespace

void smooth_frames(const TopologyState& mesh, FramesPer per, View positions,
                   const FrameTarget& target, SmoothOptions options) {
  SafeInputs safe(*mesh.runtime, target.arrays());
  for (View* input : {&positions, &options.vertex_normals, &options.corner_normals}) {
    *input = safe(*input);
  }
  run_call(
      *mesh.runtime, per == FramesPer::corner ? "corner_frames" : "vertex_frames", [&](Call& call) {
        const View points = checked_vectors(positions, mesh.vertex_count, "positions");
        const View normals = given_normals(mesh, options);
        if (!(options.crease_degrees >= 0)) {
          refuse("the crease angle must be 0 degrees or more, not {}", options.crease_degrees);
        }
        const std::uint32_t count =
            per == FramesPer::corner ? mesh.corner_count : mesh.vertex_count;
        const auto has_uvs = static_cast<bool>(mesh.uvs);
        const std::vector<Column> fields = target.prepare(call, count, has_uvs);
        if (count == 0) return;
        const bool textured = takes_tangents(fields, has_uvs);

        // Where a vertex has several normals, the one that it takes depends on the tangents too.
        const bool choosy = per == FramesPer::vertex &&
                            (options.crease_degrees < 180 || !options.corner_normals.empty());
        const CornerFrames corners(call, mesh, points, normals, options,
                                   has_uvs && (textured || choosy));
        Buffer picks;
        if (per == FramesPer::vertex) {
          picks = call.allocate(std::uint64_t{count} * 4);
          call.fill(picks, count, miss);
          call.launch({smooth_program, "pick_corners"}, mesh.corner_count,
                      {mesh.given_vertices, corners.normals(), corners.tangents(), picks});
        }
        stream(call, {.count = count, .outputs = fields}, [&](const Batch& batch) {
          const std::vector<Span>& out = batch.outputs;
          call.launch({smooth_program, "write_frames"}, batch.count,
                      {batch.first, picks, corners.normals(), corners.tangents(),
                       std::uint32_t{textured ? 1U : 0U}, out[0], out[1], out[2], out[3], out[4]});
        });
      });
}

}  // namespace kerf::detail
