// Pictures, by the painter of the kerf command.

#include "picture/render.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "arrays.hpp"

namespace kerf::python {
namespace {

// Vertices, and triangles of uint32 unless it is a soup.
using PartViews = std::pair<View, std::optional<View>>;

template <class Item>
std::vector<Item> items_of(View view) {
  std::vector<Item> items(view.size());
  copy(view, items);
  return items;
}

template <class Real>
io::Rows rows_in(View view) {
  std::vector<Real> numbers(view.size() * view.width());
  copy(view, {numbers.data(), view.size(), view.width(), view.width() * sizeof(Real)});
  return {std::move(numbers), view.width()};
}

io::Rows rows_of(View view) {
  return view.scalar() == Scalar::float32 ? rows_in<float>(view) : rows_in<double>(view);
}

void make_picture_options(cli::PictureOptions* self, const std::string& color,
                          const std::array<int, 2>& size, const Double2& view, std::size_t up,
                          const std::optional<Double2>& range,
                          const std::optional<Double3>& direction, double cone_angle,
                          std::uint32_t rays) {
  auto& options = *new (self) cli::PictureOptions{color, size, {view[0], view[1], up}};
  if (range) options.scale.emplace(cli::Palette::sequential, (*range)[0], (*range)[1]);
  options.cone.cone_angle = cone_angle;
  options.cone.rays = rays;
  options.direction = direction;
  options.next_band = [](int first, int /*count*/, int total) {
    reach_stage({"render", static_cast<double>(first) / total});
  };
}

// A row for each pixel.
template <class Draw>
nb::any pixels_of(const Draw& draw) {
  const auto image = shared_result_of([&] {
    reach_stage({"render", 0});
    cli::Image drawn = draw();
    reach_stage({"render", 1});
    return drawn;
  });
  return numpy_array(image->pixels(), image, Bytes::numbers);
}

// For each instance, `placed` has its part and `numbers` its number, both of uint32.
nb::any render_model(const Context& context, cli::PictureOptions options, const std::string& name,
                     const std::vector<PartViews>& parts, View placed, View poses, View numbers,
                     const std::optional<Double3>& local_origin, bool in_doubles) {
  return pixels_of([&] {
    cli::ModelSource source{
        {}, name, [](const std::string& line) { log(LogLevel::warning, line); }};
    source.options.local_origin = local_origin;
    source.options.precision = in_doubles ? Precision::float64 : Precision::float32;
    for (const auto& [vertices, triangles] : parts) {
      io::MeshData& mesh = source.data.parts.emplace_back().mesh;
      mesh.vertices = rows_of(vertices);
      mesh.soup = !triangles;
      if (triangles) mesh.triangles = items_of<Triangle>(*triangles);
    }
    const io::Rows rows = rows_of(poses);
    for (const std::uint32_t part : items_of<std::uint32_t>(placed)) {
      Pose pose{};
      for (std::size_t k = 0; k < 12; ++k)
        pose[k / 4][k % 4] = rows(source.data.instances.size(), k);
      source.data.instances.push_back({part, pose});
    }
    options.instance_numbers = items_of<std::uint32_t>(numbers);
    return cli::render_picture(context, cli::Model(std::move(source)), options);
  });
}

nb::any render_heights(const Context& context, const cli::PictureOptions& options, View heights,
                       const Double2& spacing, const Double2& origin, const Double3& local_origin) {
  return pixels_of([&] {
    io::HeightMap map{rows_of(heights), {}};
    map.grid.rows = heights.size();
    map.grid.columns = heights.width();
    map.grid.spacing = spacing;
    map.grid.origin = origin;
    return cli::render_picture(context, map, {local_origin}, options);
  });
}

nb::bytes encode_png(View pixels, int width, int height) {
  const std::string file = result_of([&] {
    cli::Image image(width, height);
    copy(pixels, {image.pixels().data(), image.pixels().size()});
    return image.png();
  });
  return nb::bytes(file.data(), file.size());
}

}  // namespace

void bind_render(nb::module_& module) {
  nb::class_<cli::PictureOptions>(module, "PictureOptions").def("__init__", make_picture_options);
  module.def("render_model", render_model);
  module.def("render_heights", render_heights);
  module.def("encode_png", encode_png);
}

}  // namespace kerf::python
