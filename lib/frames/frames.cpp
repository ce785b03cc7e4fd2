#include "kerf/frames.hpp"

#include <algorithm>
#include <limits>

#include "arrays/aliasing.hpp"
#include "arrays/convert.hpp"
#include "arrays/views.hpp"
#include "frames/frame_arguments.hpp"
#include "runtime/access.hpp"
#include "runtime/retry.hpp"

namespace kerf::detail {
namespace {

// Positions or UVs, on their way to the kernel as a span for each of a triangle's corners.
class CornerSource {
 public:
  // Indexed points are kept whole on the device. A soup is streamed: as one column if it is packed
  // floats, and otherwise as a column for each corner.
  CornerSource(Call& call, const Column& points, bool indexed, std::vector<Column>& inputs)
      : resident_(call, indexed ? points : Column{}),
        first_(inputs.size()),
        width_(points.view.width()) {
    const View& view = points.view;
    if (indexed || view.empty()) return;
    if (is_packed(view) && view.scalar() == Scalar::float32) {
      inputs.push_back({Access::regroup(view, 3 * width_)});
    } else {
      for (std::size_t k = 0; k < 3; ++k) {
        inputs.push_back({Access::every(view, k, 3), Scalar::float32, points.origin});
      }
    }
    columns_ = inputs.size() - first_;
  }

  [[nodiscard]] Span corner(const Batch& batch, std::size_t k) const {
    if (columns_ == 0) return resident_.span();
    if (columns_ == 3) return batch.inputs[first_ + k];
    Span span = batch.inputs[first_];
    span.at += k * width_;
    return span;
  }

 private:
  Resident resident_;
  std::size_t first_;
  std::size_t width_;
  std::size_t columns_ = 0;
};

void stream_frames(Call& call, const CheckedInput& input, const std::vector<Column>& fields,
                   bool textured) {
  StreamPlan plan{
      .count = input.count, .inputs = {input.triangles, input.uv_triangles}, .outputs = fields};
  const bool indexed = !input.soup || !input.uv_triangles.view.empty();
  const CornerSource points(call, input.positions, !input.soup, plan.inputs);
  const CornerSource uvs(call, textured ? input.uvs : Column{}, indexed, plan.inputs);
  const Buffer bad = indexed ? BadIndices::allocate(call) : Buffer();
  const auto size = [](const Column& column) {
    return static_cast<std::uint32_t>(column.view.size());
  };
  stream(call, plan, [&](const Batch& batch) {
    const std::vector<Span>& out = batch.outputs;
    call.launch(
        {"frames/frames.cl", "triangle_frames"}, batch.count,
        {points.corner(batch, 0), points.corner(batch, 1), points.corner(batch, 2), batch.inputs[0],
         size(input.positions), uvs.corner(batch, 0), uvs.corner(batch, 1), uvs.corner(batch, 2),
         batch.inputs[1], size(input.uvs), std::uint32_t{textured ? 1U : 0U}, batch.first, bad,
         out[0], out[1], out[2], out[3], out[4]});
  });
  if (indexed) call.read<BadIndices>(bad).refuse_any(input);
  call.finish();
}

// Whether the indexed positions and UVs fit on the device, with room left to stream the rest.
bool fits(const Call& call, const CheckedInput& input, bool textured) {
  const auto bytes = [](const Column& points, bool indexed) -> std::uint64_t {
    const View& view = points.view;
    const bool there = on_device(view) && view.scalar() == Scalar::float32;
    return indexed && !there ? view.size() * view.width() * sizeof(float) : 0;
  };
  const std::uint64_t positions = bytes(input.positions, !input.soup);
  const std::uint64_t uvs =
      bytes(input.uvs, textured && (!input.soup || !input.uv_triangles.view.empty()));
  return positions + uvs <= call.available() / 2 &&
         std::max(positions, uvs) <= call.device().largest_buffer;
}

// Copies the point at each corner of triangles `first` and up into `corners`, as floats. Empty
// `indices` mean a soup. Returns the first triangle with a bad index, or kerf::miss.
std::uint32_t gather(Call& call, const Column& points, const View& indices, std::size_t first,
                     bool optional, std::vector<float>& corners) {
  const std::size_t width = points.view.width();
  const MutableView to(corners.data(), corners.size() / width, width, width * sizeof(float));
  const Shift shift{{-points.origin[0], -points.origin[1], -points.origin[2]}};
  if (indices.empty()) {
    convert(points.view.slice(3 * first, to.size()), to, shift);
    return miss;
  }
  std::vector<Triangle> triangles(to.size() / 3);
  convert(OnHost(call, indices.slice(first, triangles.size())).view(), triangles, {});
  for (std::size_t corner = 0; corner < to.size(); ++corner) {
    const std::uint32_t index = triangles[corner / 3][corner % 3];
    if (index < points.view.size()) {
      convert(points.view.slice(index, 1), to.slice(corner, 1), shift);
    } else if (optional && index == miss) {
      std::fill_n(&corners[corner * width], width, std::numeric_limits<float>::quiet_NaN());
    } else {
      return static_cast<std::uint32_t>(first + corner / 3);
    }
  }
  return miss;
}

// For a mesh whose points do not fit the device: the host makes soups of it, piece by piece.
void gather_frames(Call& call, const CheckedInput& input, const std::vector<Column>& fields,
                   bool textured) {
  constexpr std::size_t piece = 1U << 18;
  const OnHost positions(call, input.positions.view);
  const OnHost uvs(call, input.uvs.view);
  const bool own_indices = !input.uv_triangles.view.empty();
  std::vector<float> soup;
  std::vector<float> soup_uvs;
  for (std::size_t first = 0; first < input.count; first += piece) {
    const std::size_t count = std::min(piece, input.count - first);
    BadIndices bad;
    soup.resize(9 * count);
    bad.vertex = gather(call, {positions.view(), Scalar::float32, input.positions.origin},
                        input.triangles.view, first, false, soup);
    if (own_indices || !uvs.view().empty()) {
      soup_uvs.resize(6 * count);
      bad.uv = gather(call, {uvs.view(), Scalar::float32, input.uvs.origin},
                      (own_indices ? input.uv_triangles : input.triangles).view, first, own_indices,
                      soup_uvs);
    }
    bad.refuse_any(input);
    std::vector<Column> parts = fields;
    for (Column& part : parts) {
      if (!part.view.empty()) part.view = part.view.slice(first, count);
    }
    stream_frames(call, CheckedInput(call, {soup, soup_uvs}), parts, textured);
  }
}

void frames_of_triangles(const Context& context, FrameInput given, const FrameTarget& target) {
  SafeInputs safe(*Access::runtime(context), target.arrays());
  given.positions = safe(given.positions);
  given.uvs = safe(given.uvs);
  if (given.triangles) given.triangles = safe(*given.triangles);
  if (given.uv_triangles) given.uv_triangles = safe(*given.uv_triangles);
  run_call(*Access::runtime(context), "triangle_frames", [&](Call& call) {
    const CheckedInput input(call, given);
    const bool has_uvs = !input.uvs.view.empty();
    const std::vector<Column> fields = target.prepare(call, input.count, has_uvs);
    if (input.count == 0) return;
    const bool textured = takes_tangents(fields, has_uvs);
    (fits(call, input, textured) ? stream_frames : gather_frames)(call, input, fields, textured);
  });
}

}  // namespace
}  // namespace kerf::detail

namespace kerf {

Frames triangle_frames(const Context& context, View soup, View uvs, const FrameOptions& options) {
  return triangle_frames(context, FrameInput{soup, uvs}, options);
}

Frames triangle_frames(const Context& context, const FrameInput& input,
                       const FrameOptions& options) {
  Frames frames;
  triangle_frames(context, input, frames, options);
  return frames;
}

void triangle_frames(const Context& context, const FrameInput& input, Frames& frames,
                     const FrameOptions& options) {
  detail::frames_of_triangles(context, input, {frames, options.fields});
}

void triangle_frames(const Context& context, const FrameInput& input, const FrameViews& frames,
                     const FrameOptions& /*options*/) {
  detail::frames_of_triangles(context, input, detail::FrameTarget(frames));
}

}  // namespace kerf
