// Views and ranges of temporaries. A line that dangles names the compilers that warn of it.

#include <Eigen/Core>
#include <algorithm>
#include <kerf/io/io.hpp>
#include <kerf/kerf.hpp>
#include <span>

std::vector<float> floats();
std::vector<std::uint32_t> numbers();
kerf::Array<float> array();
kerf::io::Rows rows();
Eigen::VectorXf matrix();
template <class... Any>
void use(const Any&...);

void ranges_that_dangle(const kerf::Mesh& part, const kerf::PointSet& cloud, kerf::View rays) {
  for (auto hit : part.all_hits(rays)[0]) use(hit);               // GCC, Clang
  for (auto near : cloud.nearest(kerf::itself, 3)[0]) use(near);  // GCC, Clang
  auto kept = part.touched_hits(rays)[0];                         // Clang
  use(kept[0]);                                                   // GCC
  const kerf::HitRange named = part.all_hits(rays)[0];            // Clang
  const auto first = part.closest_hits(rays).begin();             // Clang
  const float* data = array().data();                             // Clang
  const float& item = array()[0];                                 // Clang
  use(named, first, data, item);
}

void views_that_dangle(kerf::RayOptions& ray, kerf::FrameInput& input, kerf::FrameViews& views,
                       kerf::SmoothOptions& smooth, kerf::NearestOptions& nearest,
                       kerf::Queries& queries) {
  ray.ignore = numbers();                       // GCC, Clang
  ray.ignore = std::array<std::uint32_t, 2>{};  // GCC, Clang
  ray.ignore = kerf::Hits().triangle;           // GCC, Clang
  input.positions = rows();                     // GCC, Clang
  input.uvs = matrix();                         // GCC, Clang
  smooth.vertex_normals = array();              // GCC, Clang
  views.sign = array();                         // GCC, Clang
  nearest.radius = floats();                    // GCC, Clang
  queries = rows();                             // GCC, Clang

  const kerf::RayOptions options{.ignore = numbers()};  // Clang
  const kerf::FrameInput soup{floats()};                // Clang
  const kerf::View from_rows = rows();                  // Clang
  const kerf::View from_array = array();                // Clang
  const kerf::NearestOptions limited{floats()};         // Clang
  const kerf::Queries points = floats();                // Clang
  use(options, soup, from_rows, from_array, limited, points);
}

template <class Range>
void print(const Range& range) {
  for (auto item : range) use(item);
}

void take(kerf::HitRange range);

void ranges_that_are_right(const kerf::Mesh& part, const kerf::PointSet& cloud, kerf::View rays) {
  const std::size_t count = part.all_hits(rays)[0].size();
  const kerf::Hit hit = part.all_hits(rays)[0][0];
  const kerf::Hit front = *part.all_hits(rays)[0].begin();
  const auto& closest = part.closest_hits(rays)[0];
  const kerf::Neighbor near = cloud.nearest(kerf::itself, 3)[0][1];
  const float item = array()[0];
  use(count, hit, front, closest, near, item);
  take(part.all_hits(rays)[0]);
  print(part.all_hits(rays)[0]);
  for (auto each : part.closest_hits(rays)) use(each);
  for (auto each : part.all_hits(rays).hits) use(each);
  for (float t : part.closest_hits(rays).t) use(t);
  auto lists = part.all_hits(rays);
  for (auto each : lists[0]) use(each);
  auto range = lists[1];
  use(range[0]);
}

void views_that_are_right(const kerf::Context& context, kerf::Mesh& part,
                          const kerf::PointSet& cloud, std::vector<float>& kept,
                          kerf::Array<float>& on_device, Eigen::MatrixXf& whole) {
  const kerf::Mesh mesh(context, floats(), numbers());
  const kerf::Hits hits = part.closest_hits(rows(), {.ignore = numbers()});
  const auto lists = cloud.within(floats(), floats());
  const auto near = cloud.nearest(array(), 3, {.radius = matrix()});
  const auto frames = kerf::triangle_frames(context, kerf::FrameInput{floats()});
  const kerf::Array<float> copied(context, kerf::Memory::device, floats());
  part.update_vertices(floats());

  kerf::RayOptions options{.ignore = std::span(kept)};
  options.ignore = kept;
  options.ignore = on_device;
  options.ignore = std::span(kept);
  options.ignore = kerf::View(kept).slice(0, 1);
  options.ignore = whole.col(0);
  options.ignore = Eigen::Map<Eigen::VectorXf>(kept.data(), 3);
  options.ignore = {};
  kerf::FrameViews views;
  views.sign = kept;
  views.sign = on_device;
  kerf::NearestOptions nearest{std::span(kept)};
  nearest.radius = 2.0;
  nearest.radius = kept;
  nearest.radius = kerf::View(kept);
  kerf::Queries queries = kerf::View(kept);
  queries = kerf::itself;
  use(mesh, hits, lists, near, frames, copied, options, views, nearest, queries);
}
