#pragma once

// What scenes are made of. Only + - * / and sqrt are used, which every host rounds alike.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "kerf/kerf.hpp"
#include "operations/operation.hpp"
#include "runtime/digest.hpp"

namespace kerf::detail {

/// Makes an object that a Scene's `run` and `digest` can both keep alive.
template <class T, class... Arguments>
std::shared_ptr<T> kept(Arguments&&... arguments) {
  return std::make_shared<T>(std::forward<Arguments>(arguments)...);
}

/// Scene::digest for these results.
template <class... Items>
std::uint64_t take_digest(Array<Items>&... results) {
  std::uint64_t digest = 0;
  const auto take = [&]<class Item>(Array<Item>& array) {
    std::vector<Item> items = array.to_vector();
    char* const bytes = reinterpret_cast<char*>(items.data());
    digest = digest_bytes({bytes, items.size() * sizeof(Item)}, digest);
    std::fill_n(bytes, items.size() * sizeof(Item), '\x7F');
    copy(items, array);
  };
  (take(results), ...);
  return digest;
}

/// `count` items of N numbers from -1 to 1, on the device. With N = 6 they are rays from all over
/// that cube, in all directions.
template <std::size_t N>
auto random_items(const Context& context, std::size_t count) {
  std::minstd_rand random;  // The standard fixes its numbers.
  std::vector<std::array<float, N>> items(count);
  for (auto& item : items) {
    for (float& number : item) number = static_cast<float>(random()) * 0x1p-30F - 1;
  }
  return kept<Array<std::array<float, N>>>(context, Memory::device, items);
}

/// The samples along one side of a square grid of about so many triangles.
std::size_t side_for(std::size_t triangles);

/// An indexed mesh on the device, within the same cube.
struct Shape {
  Array<Float3> vertices;
  Array<Triangle> triangles;

  [[nodiscard]] std::shared_ptr<Mesh> build(const Context& context) const {
    return kept<Mesh>(context, vertices, triangles);
  }
};

/// An open, ribbed sheet that is rolled up in three turns, so that rays hit it anywhere from zero
/// to many times.
Shape scroll(const Context& context, std::size_t triangles);

/// A closed, ribbed torus.
Shape ring(const Context& context, std::size_t triangles);

/// The closest hits, and all hits, of `rays` random rays.
Scene closest_hits_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                         std::size_t rays);
Scene all_hits_scene(const Context& context, const std::shared_ptr<const Surface>& surface,
                     std::size_t rays);

// For Operation::run_every_variant.

std::vector<Precision> precisions_of(const Context& context);

struct Tetrahedron {
  std::vector<Float3> vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::vector<Triangle> triangles = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};

  /// With one face wound the wrong way.
  [[nodiscard]] static Tetrahedron clashing();

  [[nodiscard]] Mesh mesh(const Context& context, Precision precision, std::size_t faces = 4) const;

  /// In each precision that the device has: as it is, and as a soup of thin tilted copies, which
  /// gets oriented boxes. With 3 faces they are open.
  [[nodiscard]] std::vector<Mesh> meshes(const Context& context, std::size_t faces = 4) const;

  /// That soup. Each copy lies beside the one before.
  [[nodiscard]] std::vector<Float3> needles(std::size_t copies, std::size_t faces = 4) const;
};

/// Calls `cast` with the context set to each kind of ray kernel that its device uses: on a GPU the
/// cooperative one, the per-item one and the fast path.
void for_each_schedule(Context context, const std::function<void()>& cast);

}  // namespace kerf::detail
