#include "tune/scenes.hpp"

#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <random>

#include "kerf/frames.hpp"
#include "kerf/height_field.hpp"
#include "kerf/mesh.hpp"
#include "kerf/point_set.hpp"
#include "runtime/access.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {
namespace {

template <class T>
std::uint64_t take_digest(const Array<T>& array) {
  if (array.empty()) return 0;
  const std::vector<T> items = array.to_vector();
  const Buffer& buffer = *Access::buffer(array);
  Call call(buffer.runtime(), "tune");
  call.fill(buffer, buffer.size() / 4, 0x7F7F7F7F);
  call.finish();
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

template <class... Arrays>
std::uint64_t digest_of(const Arrays&... arrays) {
  std::uint64_t digest = 0;
  ((digest = 31 * digest + take_digest(arrays)), ...);
  return digest;
}

/// Device arrays and whatever else a scene's two functions share.
template <class T, class... Arguments>
std::shared_ptr<T> kept(Arguments&&... arguments) {
  return std::make_shared<T>(std::forward<Arguments>(arguments)...);
}

/// `count` items of N numbers from -1 to 1.
template <std::size_t N>
std::vector<std::array<float, N>> random_items(std::size_t count) {
  std::minstd_rand random;
  std::vector<std::array<float, N>> items(count);
  for (auto& item : items) {
    for (float& number : item) number = static_cast<float>(random()) * 0x1p-30F - 1;
  }
  return items;
}

/// From all over the cube around the origin, in all directions.
using RandomRays = Array<std::array<float, 6>>;

std::shared_ptr<RandomRays> random_rays(const Context& context, std::size_t count) {
  return kept<RandomRays>(context, Memory::device, random_items<6>(count));
}

std::size_t side_for(std::size_t triangles) {
  return 3 + static_cast<std::size_t>(std::sqrt(static_cast<double>(triangles) / 2));
}

/// A ribbed sheet that is rolled up in three turns, so that rays meet it from no to many times.
struct Scroll {
  Scroll(const Context& context, std::size_t count)
      : vertices(context, Memory::device), triangles(context, Memory::device) {
    const auto side = static_cast<std::uint32_t>(side_for(count));
    const std::uint32_t around = 3 * side;
    const std::uint32_t along = side / 3 + 1;
    std::vector<Float3> points;
    std::vector<Triangle> corners;
    for (std::uint32_t i = 0; i < around; ++i) {
      const float turned = static_cast<float>(i) / static_cast<float>(around);
      const float angle = 6 * std::numbers::pi_v<float> * turned;
      for (std::uint32_t j = 0; j < along; ++j) {
        const float z = 1.6F * static_cast<float>(j) / static_cast<float>(along) - 0.8F;
        const float radius = 0.3F + 0.6F * turned + 0.04F * std::sin(20 * z + 7 * angle);
        points.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
        if (i == 0 || j == 0) continue;
        const std::uint32_t last = i * along + j;
        corners.push_back({last - along - 1, last - 1, last});
        corners.push_back({last - along - 1, last, last - along});
      }
    }
    vertices = {context, Memory::device, points};
    triangles = {context, Memory::device, corners};
  }

  Array<Float3> vertices;
  Array<Triangle> triangles;
};

std::shared_ptr<Mesh> target_mesh(const Context& context, std::size_t size) {
  const Scroll scroll(context, size / 16);
  return kept<Mesh>(context, scroll.vertices, scroll.triangles);
}

constexpr RayOptions distances_only{.fields = {.uv = false, .side = false, .point = false}};

Scene closest_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                    std::size_t count) {
  const auto rays = random_rays(context, count);
  const auto hits = kept<Hits>(context, Memory::device);
  return {[=] { surface->closest_hits(*rays, *hits, distances_only); },
          [=] { return digest_of(hits->triangle, hits->t); }};
}

Scene list_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                 std::size_t count) {
  const auto rays = random_rays(context, count);
  const auto lists = kept<HitLists>(context, Memory::device);
  return {[=] { surface->all_hits(*rays, *lists, distances_only); },
          [=] { return digest_of(lists->offsets, lists->hits.triangle, lists->hits.t); }};
}

/// A scene that changes a surface, whose answer is that of `query`.
Scene judged_by(std::function<void()> change, const Scene& query) {
  return {std::move(change), [query] {
            query.run();
            return query.digest();
          }};
}

Scene tune_build_mesh(const Context& context, std::size_t size) {
  const auto scroll = kept<Scroll>(context, size / 4);
  const auto mesh = kept<Mesh>(context, scroll->vertices, scroll->triangles);
  return judged_by([=] { mesh->assign(scroll->vertices, scroll->triangles); },
                   closest_scene(context, mesh, size / 8));
}

Scene tune_closest_hits(const Context& context, std::size_t size) {
  return closest_scene(context, target_mesh(context, size), size);
}

Scene tune_any_hits(const Context& context, std::size_t size) {
  const auto mesh = target_mesh(context, size);
  const auto rays = random_rays(context, size);
  const auto hit = kept<Array<std::uint8_t>>(context, Memory::device);
  return {[=] { mesh->any_hits(*rays, *hit); }, [=] { return digest_of(*hit); }};
}

Scene tune_all_hits(const Context& context, std::size_t size) {
  return list_scene(context, target_mesh(context, size), size / 4);
}

Scene tune_update_heights(const Context& context, std::size_t size) {
  const std::size_t side = side_for(size / 2);
  const double spacing = 2 / static_cast<double>(side);
  const auto heights =
      kept<Array<std::array<float, 1>>>(context, Memory::device, random_items<1>(side * side));
  const Grid grid{side, side, {spacing, spacing}, {-1, -1}};
  const auto field = kept<HeightField>(context, *heights, grid);
  // The digest leaves the field flat, and so has only the next run's work to see.
  const auto flat = kept<std::vector<float>>(side * side);
  const Scene query = closest_scene(context, field, size / 64);
  return {[=] { field->update_heights(*heights); },
          [=] {
            query.run();
            field->update_heights(*flat);
            return query.digest();
          }};
}

Scene tune_nearest(const Context& context, std::size_t size) {
  const auto points = kept<Array<Float3>>(context, Memory::device, random_items<3>(size / 4));
  const auto lists = kept<NeighborLists>(context, Memory::device);
  return {[=] { PointSet(context, *points).nearest(itself, 7, *lists); },
          [=] { return digest_of(lists->neighbors.point, lists->neighbors.distance); }};
}

Scene tune_triangle_frames(const Context& context, std::size_t size) {
  const std::size_t corners = size / 4 * 3;
  const auto soup = kept<Array<Float3>>(context, Memory::device, random_items<3>(corners));
  const auto uvs = kept<Array<Float2>>(context, Memory::device, random_items<2>(corners));
  const auto frames = kept<Frames>(context, Memory::device);
  return {[=] {
            triangle_frames(context, FrameInput{*soup, *uvs}, *frames);
          },
          [=] {
            return digest_of(frames->normal, frames->tangent, frames->bitangent, frames->sign,
                             frames->degenerate);
          }};
}

Scene tune_corner_frames(const Context& context, std::size_t size) {
  const auto scroll = kept<Scroll>(context, size / 16);
  const View points = scroll->vertices;
  const auto topology =
      kept<Topology>(context, FrameInput{points, points.columns(1, 2), View(scroll->triangles)});
  const auto frames = kept<Frames>(context, Memory::device);
  return {[=] { topology->corner_frames(scroll->vertices, *frames); },
          [=] { return digest_of(frames->normal, frames->tangent, frames->sign); }};
}

}  // namespace

std::span<const Operation> tunable_operations() {
  static constexpr std::array operations = {
      Operation{"build_mesh", tune_build_mesh},
      Operation{"closest_hits", tune_closest_hits},
      Operation{"any_hits", tune_any_hits},
      Operation{"all_hits", tune_all_hits},
      Operation{"update_heights", tune_update_heights},
      Operation{"nearest", tune_nearest},
      Operation{"triangle_frames", tune_triangle_frames},
      Operation{"corner_frames", tune_corner_frames},
  };
  return operations;
}

RayScenes few_ray_scenes(const Context& context, std::size_t size) {
  return [context, mesh = target_mesh(context, size)](std::size_t rays) {
    return std::array{closest_scene(context, mesh, rays), list_scene(context, mesh, rays)};
  };
}

}  // namespace kerf::detail
