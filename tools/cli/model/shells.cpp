#include "model/shells.hpp"

#include <span>

#include "model/enclosure.hpp"
#include "model/patches.hpp"
#include "model/touching.hpp"

namespace kerf::cli {
namespace {

Patch patch_of(const Model& model, std::uint32_t instance) {
  Patch patch{instance};
  for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
    patch.add(model.corners(instance, i));
  }
  return patch;
}

bool encloses_by_itself(const Model& model, const Patch& patch) {
  Enclosure enclosure(patch.box.centre());
  for (std::size_t i = 0; i < model.triangle_count(patch.instance); ++i) {
    const Corners corners = model.corners(patch.instance, i);
    if (corners.finite()) enclosure.add(corners);
  }
  return enclosure.is_nearly_closed();
}

void make_shell(std::span<const Patch> patches, std::vector<Shell>& shells) {
  if (patches.empty()) return;
  Shell shell{patches.front().instance, {}};
  std::uint64_t open_edges = 0;
  std::uint64_t directed_edges = 0;
  for (const Patch& patch : patches) {
    shell.box.add(patch.box);
    open_edges ^= patch.open_edges;
    directed_edges += patch.directed_edges;
  }
  shell.mixed_winding = open_edges == 0 && directed_edges != 0;
  for (const Patch& patch : patches) shells[patch.instance] = shell;
}

/// Of open patches that touch, each run that closes is a shell, and so is each that nearly closes
/// by itself. The rest are one more.
void make_touching_shells(const Model& model, const std::vector<Patch>& patches,
                          std::vector<Shell>& shells) {
  const std::vector<Patch> left =
      take_closed_runs(patches, [&](std::span<const Patch> run) { make_shell(run, shells); });
  std::vector<Patch> rest;
  for (const Patch& patch : left) {
    if (encloses_by_itself(model, patch)) {
      make_shell({&patch, 1}, shells);
    } else {
      rest.push_back(patch);
    }
  }
  make_shell(rest, shells);
}

void make_shells(const Model& model, const Members& members, std::vector<Shell>& shells) {
  std::vector<Patch> open;
  std::vector<Toucher> boxes;
  for (const std::uint32_t instance : members) {
    const Patch patch = patch_of(model, instance);
    if (patch.open_edges == 0) {
      make_shell({&patch, 1}, shells);
    } else {
      open.push_back(patch);
      boxes.push_back({patch.box.grown(patch.box.size() / 1024)});
    }
  }
  for (const std::vector<std::uint32_t>& set : touching_sets(boxes)) {
    std::vector<Patch> patches;
    patches.reserve(set.size());
    for (const std::uint32_t number : set) patches.push_back(open[number]);
    make_touching_shells(model, patches, shells);
  }
}

}  // namespace

std::vector<Shell> shells_of(const Model& model, const Bodies& bodies) {
  std::vector<Shell> shells(model.instance_count());
  for (const Shape& shape : bodies.shapes) {
    if (shape.members.size() > 1) make_shells(model, shape.members, shells);
  }
  for (const Body& body : bodies.list) {
    const Members& originals = bodies.shapes[body.shape].members;
    if (body.members.size() == 1) {
      shells[body.members[0]] = {body.members[0], model.box(body.members[0])};
      continue;
    }
    if (body.members == originals) continue;
    for (std::size_t k = 0; k < originals.size(); ++k) {
      const Shell& original = shells[originals[k]];
      const auto first = std::lower_bound(originals.begin(), originals.end(), original.first);
      shells[body.members[k]] = {body.members[first - originals.begin()],
                                 placed(body.pose, original.box), original.mixed_winding};
    }
  }
  return shells;
}

}  // namespace kerf::cli
