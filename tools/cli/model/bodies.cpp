#include "model/bodies.hpp"

#include <utility>

namespace kerf::cli {

std::uint32_t Bodies::add_shape(const Model& model, const Members& members) {
  Shape shape{members, {}};
  shape.firsts.reserve(members.size());
  std::uint64_t first = 0;
  for (const std::uint32_t instance : members) {
    shape.firsts.push_back(first);
    first += model.triangle_count(instance);
  }
  shapes.push_back(std::move(shape));
  return static_cast<std::uint32_t>(shapes.size() - 1);
}

void Bodies::add(const Model& model, Members members) {
  const Pose& pose = members.size() == 1 ? model.data().instances[members[0]].pose : identity_pose;
  const std::uint32_t shape = add_shape(model, members);
  list.push_back({shape, pose, std::move(members)});
}

void Bodies::tidy() {
  const auto earlier = [](const Body& a, const Body& b) { return a.members[0] < b.members[0]; };
  if (!std::is_sorted(list.begin(), list.end(), earlier)) {
    std::sort(list.begin(), list.end(), earlier);
  }
  std::vector<Shape> used;
  std::vector<std::uint32_t> numbers(shapes.size(), miss);
  for (Body& body : list) {
    if (numbers[body.shape] == miss) {
      numbers[body.shape] = static_cast<std::uint32_t>(used.size());
      used.push_back(std::move(shapes[body.shape]));
    }
    body.shape = numbers[body.shape];
  }
  shapes = std::move(used);
}

SharedMesh Bodies::mesh(const Model& model, std::uint32_t shape) const {
  const Members& members = shapes[shape].members;
  return members.size() == 1 ? model.part_of(members[0]) : model.joined(members);
}

std::vector<Box> Bodies::boxes(const Model& model) const {
  std::vector<Box> all;
  all.reserve(list.size());
  for (const Body& body : list) {
    Box box;
    if (body.members.size() == model.instance_count()) {
      box = box_of(*model.flattened());
    } else {
      for (const std::uint32_t instance : body.members) box.add(model.box(instance));
    }
    all.push_back(box.grown(0x1p-18 * box.size()));
  }
  return all;
}

ModelTriangle Bodies::locate(const Model& model, std::uint32_t body, std::uint32_t triangle) const {
  if (triangle == miss) return {};
  const std::vector<std::uint64_t>& firsts = shapes[list[body].shape].firsts;
  const auto first = std::upper_bound(firsts.begin(), firsts.end(), triangle) - 1;
  const std::uint32_t instance = list[body].members[first - firsts.begin()];
  return {instance, static_cast<std::int64_t>(model.first_triangle(instance) + triangle - *first)};
}

}  // namespace kerf::cli
