// join_instances() also joins what only touches, which would hide clashes. Its bodies are taken
// apart again here, down to the surfaces that close.

#include "clash/closing.hpp"

#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "corners.hpp"
#include "model/enclosure.hpp"
#include "model/patches.hpp"

namespace kerf::cli {
namespace {

/// Sorts the members of a joined shape into surfaces. Here an instance is its place among those
/// members.
class SurfaceFinder {
 public:
  SurfaceFinder(io::MeshData mesh, const Shape& shape, const io::WeldOptions& welding)
      : mesh_(std::move(mesh)), firsts_(shape.firsts) {
    io::weld(mesh_, welding);
    firsts_.push_back(mesh_.triangle_count());
  }

  /// Exporters write a body's faces one after the other, which tells two bodies in contact apart.
  /// Faces in another order are linked by their vertices.
  std::vector<Members> run() {
    std::vector<Patch> patches;
    for (std::uint32_t member = 0; member + 1 < firsts_.size(); ++member) {
      Patch& patch = patches.emplace_back(Patch{member});
      for_each_triangle(patch, [&patch](const Corners& corners) { patch.add(corners); });
    }
    std::vector<Patch> rest;
    const std::vector<Patch> left = take_closed_runs(patches, [&](std::span<const Patch> run) {
      if (without_copies(run).size() == 1) {
        add_surface(run);
      } else {
        rest.insert(rest.end(), run.begin(), run.end());
      }
    });
    rest.insert(rest.end(), left.begin(), left.end());
    for (const std::vector<Patch>& distinct : without_copies(rest)) {
      for (const std::vector<Patch>& set : linked_by_vertices(distinct)) add_linked(set);
    }
    return std::move(surfaces_);
  }

 private:
  template <class Use>
  void for_each_triangle(const Patch& patch, const Use& use) const {
    for (std::size_t i = firsts_[patch.instance]; i < firsts_[patch.instance + 1]; ++i) {
      const Corners corners = corners_of(mesh_, i);
      if (corners.finite()) use(corners);
    }
  }

  /// The first copy of each patch, then the second, and so on. The open edges of a copy cancel
  /// those of the original, though the two close nothing.
  static std::vector<std::vector<Patch>> without_copies(std::span<const Patch> patches) {
    std::map<std::tuple<std::uint64_t, Double3, Double3>, std::size_t> copies;
    std::vector<std::vector<Patch>> sets;
    for (const Patch& patch : patches) {
      const std::size_t copy = copies[{patch.directed_edges, patch.box.low, patch.box.high}]++;
      if (copy == sets.size()) sets.emplace_back();
      sets[copy].push_back(patch);
    }
    return sets;
  }

  [[nodiscard]] std::vector<std::vector<Patch>> linked_by_vertices(
      const std::vector<Patch>& patches) const {
    std::vector<std::size_t> parents(patches.size());
    std::iota(parents.begin(), parents.end(), std::size_t{0});
    const auto root = [&parents](std::size_t i) {
      while (parents[i] != i) i = parents[i] = parents[parents[i]];
      return i;
    };
    std::unordered_map<std::uint64_t, std::size_t> owners;
    for (std::size_t i = 0; i < patches.size(); ++i) {
      for_each_triangle(patches[i], [&](const Corners& corners) {
        for (const Double3& point : {corners.a, corners.b, corners.c}) {
          const std::size_t own = root(i);
          parents[own] = root(owners.try_emplace(position_hash(point), i).first->second);
        }
      });
    }
    std::vector<std::vector<Patch>> sets(patches.size());
    for (std::size_t i = 0; i < patches.size(); ++i) sets[root(i)].push_back(patches[i]);
    std::erase_if(sets, [](const std::vector<Patch>& set) { return set.empty(); });
    return sets;
  }

  [[nodiscard]] bool nearly_close(std::span<const Patch> patches) const {
    Box box;
    for (const Patch& patch : patches) box.add(patch.box);
    Enclosure enclosure(box.centre());
    for (const Patch& patch : patches) {
      for_each_triangle(patch, [&enclosure](const Corners& corners) { enclosure.add(corners); });
    }
    return enclosure.is_nearly_closed();
  }

  void add_linked(const std::vector<Patch>& set) {
    std::uint64_t open_edges = 0;
    for (const Patch& patch : set) open_edges ^= patch.open_edges;
    if (open_edges == 0 || set.size() == 1) return add_surface(set);
    std::vector<Patch> faces;
    for (const Patch& patch : set) {
      if (nearly_close({&patch, 1})) {
        add_surface({&patch, 1});
      } else {
        faces.push_back(patch);
      }
    }
    if (nearly_close(faces)) return add_surface(faces);
    for (const Patch& face : faces) add_surface({&face, 1});
  }

  void add_surface(std::span<const Patch> patches) {
    Members& members = surfaces_.emplace_back();
    for (const Patch& patch : patches) members.push_back(patch.instance);
    std::sort(members.begin(), members.end());
  }

  io::MeshData mesh_;
  std::vector<std::uint64_t> firsts_;
  std::vector<Members> surfaces_;
};

Members members_at(const Members& members, Members places) {
  for (std::uint32_t& place : places) place = members[place];
  return places;
}

}  // namespace

Bodies join_closing_instances(const Model& model, const io::WeldOptions& welding) {
  const Bodies touching =
      join_instances(model, model.instance_count() > 1 ? Joining::surfaces : Joining::none);
  Bodies bodies;
  std::vector<std::uint32_t> part_shapes(model.data().parts.size(), miss);
  const auto add_alone = [&](std::uint32_t number) {
    const io::InstanceData& instance = model.data().instances[number];
    std::uint32_t& shape = part_shapes[instance.part];
    if (shape == miss) shape = bodies.add_shape(model, {number});
    bodies.list.push_back({shape, instance.pose, {number}});
  };

  // For each joined shape, its surfaces, and the new shape of each that has several members.
  std::vector<std::vector<std::pair<Members, std::uint32_t>>> surfaces(touching.shapes.size());
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const Shape& shape = touching.shapes[number];
    if (shape.members.size() == 1) continue;
    for (Members& places : SurfaceFinder(*touching.mesh(model, number), shape, welding).run()) {
      const std::uint32_t own =
          places.size() == 1 ? miss : bodies.add_shape(model, members_at(shape.members, places));
      surfaces[number].emplace_back(std::move(places), own);
    }
  }
  for (const Body& body : touching.list) {
    if (body.members.size() == 1) add_alone(body.members[0]);
    for (const auto& [places, shape] : surfaces[body.shape]) {
      if (shape == miss) {
        add_alone(body.members[places[0]]);
      } else {
        bodies.list.push_back({shape, body.pose, members_at(body.members, places)});
      }
    }
  }
  bodies.tidy();
  return bodies;
}

}  // namespace kerf::cli
