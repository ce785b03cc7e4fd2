#include "frames/frame_arguments.hpp"

#include <string_view>

#include "arrays/local_origin.hpp"
#include "arrays/views.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// With this limit, an index that was negative or too wide for 32 bits is always out of range.
constexpr std::size_t most_indexed = (1U << 31) - 1;

Column indices(const View& view, std::string_view what, std::size_t targets) {
  const View triangles = integer_items(view, 3, what);
  if (triangles.size() > most_indexed || targets > most_indexed) {
    refuse("{} and what they number are limited to {} each, not {} and {}", what, most_indexed,
           triangles.size(), targets);
  }
  return {triangles, Scalar::uint32};
}

Column field(const View& view, Scalar on_device, std::size_t count, std::string_view what) {
  if (!view.empty() && view.size() != count) {
    refuse("there are {} frames, but room for {} {}", count, view.size(), what);
  }
  return {view, on_device};
}

}  // namespace

Column coordinates(Call& call, const View& points) {
  check_context(call, points);
  return {points, Scalar::float32, local_origin(call, std::nullopt, points).point};
}

CheckedInput::CheckedInput(Call& call, const FrameInput& input)
    : soup(!input.triangles),
      positions(coordinates(call, real_items(input.positions, 3, "positions"))),
      uvs(coordinates(call, real_items(input.uvs, 2, "UVs"))) {
  const std::size_t vertices = positions.view.size();
  if (soup) {
    if (vertices % 3 != 0) refuse("a soup needs three positions to a triangle, not {}", vertices);
    count = vertices / 3;
  } else {
    triangles = indices(*input.triangles, "triangles", vertices);
    count = triangles.view.size();
    if (count != 0 && vertices == 0) BadIndices{.vertex = 0}.refuse_any(*this);
  }
  if (input.uv_triangles) {
    uv_triangles = indices(*input.uv_triangles, "UV triangles", uvs.view.size());
    if (uv_triangles.view.size() != count) {
      refuse("there are {} triangles, but {} UV triangles", count, uv_triangles.view.size());
    }
  } else if (!uvs.view.empty() && uvs.view.size() != vertices) {
    refuse("there are {} positions, but {} UVs and no UV triangles", vertices, uvs.view.size());
  }
}

Buffer BadIndices::allocate(Call& call) {
  Buffer buffer = call.allocate(sizeof(BadIndices));
  call.fill(buffer, 2, miss);
  return buffer;
}

void BadIndices::refuse_any(const CheckedInput& input) const {
  if (vertex != miss && vertex <= uv) {
    refuse("triangle {} names a vertex that is not among the {} given", vertex,
           input.positions.view.size());
  }
  if (uv != miss) {
    refuse("triangle {} names a UV that is not among the {} given", uv, input.uvs.view.size());
  }
}

Fields FrameTarget::arrays(bool has_uvs) const {
  if (frames_ == nullptr) return {};
  return {{&frames_->normal, fields_.normal},
          {&frames_->tangent, fields_.tangent && has_uvs},
          {&frames_->bitangent, fields_.bitangent && has_uvs},
          {&frames_->sign, fields_.sign && has_uvs},
          {&frames_->degenerate, fields_.degenerate}};
}

std::vector<Column> FrameTarget::prepare(Call& call, std::size_t count, bool has_uvs) const {
  if (frames_ != nullptr) return size_fields(call, arrays(has_uvs), count);
  const View& flags = views_.degenerate;
  if (!flags.empty() && item_size(flags) != 1) refuse("degenerate flags must be single bytes");
  const auto reals = [&](const View& view, std::size_t width, std::string_view what) {
    return field(real_items(view, width, what), Scalar::float32, count, what);
  };
  return {reals(views_.normal, 3, "normals"), reals(views_.tangent, 3, "tangents"),
          reals(views_.bitangent, 3, "bitangents"), reals(views_.sign, 1, "signs"),
          field(flags, Scalar::uint8, count, "degenerate flags")};
}

bool takes_tangents(const std::vector<Column>& fields, bool has_uvs) {
  const auto wanted = [&](std::size_t i) { return !fields[i].view.empty(); };
  return wanted(1) || wanted(2) || wanted(3) || (wanted(4) && has_uvs);
}

}  // namespace kerf::detail
