// join_instances(). Exporters write an object for each face, or a void as an object of its own.
// Such instances are found by their parts' edges and volumes, and linked by their boxes.

#include <map>
#include <utility>

#include "corners.hpp"
#include "model/arrangement.hpp"
#include "model/bodies.hpp"
#include "model/enclosure.hpp"
#include "model/touching.hpp"
#include "number_text.hpp"

namespace kerf::cli {
namespace {

/// The triangles that joining may copy, beyond twice those that are stored. Without it, rays differ
/// only at the common edges, so they get less.
constexpr std::uint64_t most_copied_for_surfaces = 1U << 21;
constexpr std::uint64_t most_copied_for_solids = 1U << 24;

enum class PartKind {
  solid,
  inward,  ///< Closed, but not wound outwards, so it may be a void.
  open,
  holed,  ///< Open, but nearly a solid. In a large model it is joined only to what may close it.
};

PartKind kind_of_part(const Model& model, std::uint32_t part) {
  const io::MeshData& mesh = model.data().parts[part].mesh;
  const io::MeshSummary summary = io::summarize(mesh);
  if (summary.area == 0) return PartKind::solid;
  if (summary.closed) {
    return summary.clashing_edges == 0 && summary.volume > 0 ? PartKind::solid : PartKind::inward;
  }
  if (model.flattens_within(most_copied_for_surfaces)) return PartKind::open;
  Enclosure enclosure(model.part_box(part).centre());
  for (std::size_t i = 0; i < summary.triangles; ++i) {
    const Corners corners = corners_of(mesh, i);
    if (corners.finite()) enclosure.add(corners);
  }
  return enclosure.is_nearly_closed() && enclosure.volume() > 0 ? PartKind::holed : PartKind::open;
}

/// Which instances may be joined. Each is tried on the groups that were too large for the last.
enum class Kinship { any, same_parent, same_pose };

class InstanceJoiner {
 public:
  InstanceJoiner(const Model& model, Joining joining)
      : model_(model),
        joining_(joining),
        kinds_(model.data().parts.size(), PartKind::solid),
        part_shapes_(kinds_.size(), miss) {
    if (joining == Joining::none) return;
    for (std::uint32_t part = 0; part < kinds_.size(); ++part) {
      kinds_[part] = kind_of_part(model, part);
    }
  }

  Bodies run() {
    std::vector<Members> pending = {model_.all_instances()};
    const auto seeks = [this](PartKind kind) {
      return kind == PartKind::open || (kind == PartKind::inward && joining_ == Joining::solids);
    };
    std::uint64_t apart = 0;
    if (std::any_of(kinds_.begin(), kinds_.end(), seeks)) {
      pending = add_groups(pending, Kinship::any);
      for (const Members& group : pending) {
        for (const std::uint32_t instance : group) apart += seeks(kind_of(instance)) ? 1 : 0;
      }
      pending = add_groups(add_groups(pending, Kinship::same_parent), Kinship::same_pose);
    } else {
      bodies_.list.reserve(model_.instance_count());
    }
    for (const Members& group : pending) {
      for (const std::uint32_t instance : group) add_alone(instance);
    }
    if (apart != 0) {
      model_.report(model_.name() + ": too many triangles to join " + counted(apart, "instance") +
                    " of open or inward-facing parts with all that they touch, so each is taken by "
                    "itself or with its sub-assembly");
    }
    bodies_.tidy();
    return std::move(bodies_);
  }

 private:
  struct SharedShape {
    std::uint32_t shape;
    Arrangement arrangement;
  };

  [[nodiscard]] PartKind kind_of(std::uint32_t instance) const {
    return kinds_[model_.data().instances[instance].part];
  }

  /// Adds the bodies of these instances, smallest first, and returns the groups that do not fit.
  std::vector<Members> add_groups(const std::vector<Members>& pending, Kinship kinship) {
    std::multimap<std::uint64_t, Members> groups;
    for (const Members& instances : pending) {
      for (const Members& family : families_of(instances, kinship)) {
        for (Members& group : groups_among(family)) {
          const std::uint64_t triangles = model_.triangle_count(group);
          if (group.size() == 1) {
            add_alone(group[0]);
          } else {
            groups.emplace(triangles, std::move(group));
          }
        }
      }
    }
    std::uint64_t room =
        2 * model_.stored_triangles() +
        (joining_ == Joining::solids ? most_copied_for_solids : most_copied_for_surfaces);
    std::vector<Members> too_large;
    for (auto& group : groups) {
      if (!add_joined(group.second, room)) too_large.push_back(std::move(group.second));
    }
    return too_large;
  }

  [[nodiscard]] std::vector<Members> families_of(const Members& instances, Kinship kinship) const {
    if (kinship == Kinship::any) return {instances};
    std::map<std::pair<std::uint32_t, Pose>, std::size_t> numbers;
    std::vector<Members> families;
    for (const std::uint32_t number : instances) {
      const io::InstanceData& instance = model_.data().instances[number];
      const auto key = kinship == Kinship::same_parent ? std::pair(instance.group, Pose{})
                                                       : std::pair(miss, instance.pose);
      const auto [found, is_new] = numbers.try_emplace(key, families.size());
      if (is_new) families.emplace_back();
      families[found->second].push_back(number);
    }
    return families;
  }

  /// Open instances are linked first, since a void lies in the box of no single face.
  [[nodiscard]] std::vector<Members> groups_among(const Members& instances) const {
    std::vector<Members> open;
    std::vector<Members> closed;
    for (const std::uint32_t instance : instances) {
      const PartKind kind = kind_of(instance);
      (kind == PartKind::open || kind == PartKind::holed ? open : closed).push_back({instance});
    }
    std::vector<Members> groups = linked(open, 0);
    groups.insert(groups.end(), closed.begin(), closed.end());
    // A solid that is much smaller than an open surface, as a part on a floor, keeps its precision.
    return joining_ == Joining::solids ? linked(groups, 1.0 / 16) : groups;
  }

  /// An open group links only with those of at least `least_share` of its size.
  [[nodiscard]] std::vector<Members> linked(const std::vector<Members>& groups,
                                            double least_share) const {
    std::vector<Toucher> items;
    items.reserve(groups.size());
    for (const Members& group : groups) {
      Toucher& item = items.emplace_back(Toucher{{}, HUGE_VAL});
      bool open = false;
      for (const std::uint32_t instance : group) {
        item.box.add(model_.box(instance));
        open = open || kind_of(instance) == PartKind::open;
        if (kind_of(instance) == PartKind::inward) item.least_size = 0;
      }
      // The margin bridges cracks between faces.
      if (open) item = {item.box.grown(item.box.size() / 64), least_share * item.box.size()};
    }
    std::vector<Members> sets = touching_sets(items);
    for (Members& set : sets) {
      Members members;
      for (const std::uint32_t group : set) {
        members.insert(members.end(), groups[group].begin(), groups[group].end());
      }
      std::sort(members.begin(), members.end());
      set = std::move(members);
    }
    return sets;
  }

  void add_alone(std::uint32_t number) {
    const io::InstanceData& instance = model_.data().instances[number];
    std::uint32_t& shape = part_shapes_[instance.part];
    if (shape == miss) shape = bodies_.add_shape(model_, {number});
    bodies_.list.push_back({shape, instance.pose, {number}});
  }

  /// A copy of a recent group shares its shape, and takes nothing from `room`.
  bool add_joined(const Members& members, std::uint64_t& room) {
    constexpr std::size_t most_recent = 16;
    Arrangement arrangement(model_, members);
    std::vector<SharedShape>& recent = shared_shapes_[arrangement.parts()];
    for (const SharedShape& earlier : recent) {
      if (const std::optional<Pose> pose = earlier.arrangement.pose_onto(arrangement)) {
        bodies_.list.push_back({earlier.shape, *pose, members});
        return true;
      }
    }
    const std::uint64_t triangles = model_.triangle_count(members);
    if (triangles > room) return false;
    room -= triangles;
    bodies_.add(model_, members);
    if (recent.size() == most_recent) recent.erase(recent.begin());
    recent.push_back({bodies_.list.back().shape, std::move(arrangement)});
    return true;
  }

  const Model& model_;
  Joining joining_;
  std::vector<PartKind> kinds_;
  std::vector<std::uint32_t> part_shapes_;
  std::map<std::vector<std::uint32_t>, std::vector<SharedShape>> shared_shapes_;  // By their parts.
  Bodies bodies_;
};

}  // namespace

Bodies join_instances(const Model& model, Joining joining) {
  return InstanceJoiner(model, joining).run();
}

}  // namespace kerf::cli
