// Assemblies.

#include "shared_queries.hpp"

namespace kerf::python {
namespace {

using AssemblyType = nb::class_<Assembly>;

// The fields, the instances and triangles to ignore, and the mask.
using AssemblyRays =
    std::tuple<std::array<bool, 5>, std::optional<View>, std::optional<View>, std::uint32_t>;

InstanceRayOptions assembly_ray_options(const AssemblyRays& given) {
  const auto& [fields, instances, triangles, mask] = given;
  return {{fields[0], fields[1], fields[2], fields[3]},
          fields[4],
          instances.value_or(View()),
          triangles.value_or(View()),
          mask};
}

// The given instances, as an array for each member.
Fields instance_table(const Assembly& assembly, const std::vector<std::uint32_t>& numbers) {
  Array<std::uint32_t> parts;
  Array<Pose> poses;
  Array<std::uint32_t> masks;
  Array<std::uint8_t> hidden;
  work([&] {
    for (UntypedArray* array : std::array<UntypedArray*, 4>{&parts, &poses, &masks, &hidden}) {
      array->resize(numbers.size());
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Instance instance = assembly.instance(numbers[i]);
      parts[i] = instance.part;
      poses[i] = instance.pose;
      masks[i] = instance.mask;
      hidden[i] = instance.hidden ? 1 : 0;
    }
  });
  Fields fields;
  fields["part"] = take(parts);
  fields["pose"] = take(poses);
  fields["mask"] = take(masks);
  fields["hidden"] = take(hidden);
  return fields;
}

void bind_assembly_changes(AssemblyType& type) {
  type.def("add_part", [](Assembly& self, View vertices, std::optional<View> triangles) {
    return result_of(
        [&] { return triangles ? self.add_part(vertices, *triangles) : self.add_part(vertices); });
  });
  type.def("remove_part",
           [](Assembly& self, std::uint32_t part) { work([&] { self.remove_part(part); }); });
  type.def("add", [](Assembly& self, View parts, View poses) {
    return result_of([&] { return self.add(parts, poses); });
  });
  type.def("move", [](Assembly& self, View instances, View poses) {
    work([&] { self.move(instances, poses); });
  });
  type.def("hide", [](Assembly& self, View instances) { work([&] { self.hide(instances); }); });
  type.def("show", [](Assembly& self, View instances) { work([&] { self.show(instances); }); });
  type.def("set_mask", [](Assembly& self, View instances, std::uint32_t mask) {
    work([&] { self.set_mask(instances, mask); });
  });
  type.def("remove", [](Assembly& self, View instances) { work([&] { self.remove(instances); }); });
}

// With `placed`, the number is an instance's, and otherwise a part's.
void bind_assembly_walls(AssemblyType& type) {
  type.def("thickness", [](const Assembly& self, Place place, bool placed, std::uint32_t number,
                           double cone_angle, std::uint32_t rays) {
    return answer<Walls>(place, [&](Walls& found) {
      const ThicknessOptions options{cone_angle, rays};
      placed ? self.instance_thickness(number, found, options)
             : self.part_thickness(number, found, options);
    });
  });
  type.def("least_walls", [](const Assembly& self, Place place, bool placed, std::uint32_t number,
                             double angle, double max_thickness, bool with_ends) {
    return answer<LeastWalls>(place, [&](LeastWalls& found) {
      const LeastWallOptions options{angle, max_thickness, with_ends};
      placed ? self.instance_least_walls(number, found, options)
             : self.part_least_walls(number, found, options);
    });
  });
  type.def("undercuts",
           [](const Assembly& self, Place place, std::uint32_t instance, const Double3& direction) {
             return answer<Undercuts>(place, [&](Undercuts& found) {
               self.instance_undercuts(instance, direction, found);
             });
           });
}

void bind_assembly_searches(AssemblyType& type) {
  using Numbers = std::optional<std::vector<std::uint32_t>>;
  type.def("select", [](const Assembly& self, Place place, const Region& region, bool triangles,
                        bool wholly_within, std::uint32_t mask) {
    return answer<Selection>(place, [&](Selection& found) {
      self.select(region, found, {triangles, wholly_within, mask});
    });
  });
  type.def("snap", [](const Assembly& self, Place place, View rays, bool to_vertex,
                      double cone_angle, double radius, std::uint32_t mask) {
    const SnapOptions options{to_vertex ? SnapTo::vertex : SnapTo::edge, cone_angle, radius, mask};
    return answer<Snaps>(place, [&](Snaps& found) { self.snap(rays, found, options); });
  });
  type.def("clashes", [](const Assembly& self, std::optional<double> tolerance, double clearance,
                         bool with_depth, Numbers first, Numbers second,
                         std::vector<std::array<std::uint32_t, 2>> excluded, std::uint32_t mask,
                         std::uint32_t effort) {
    const ClashOptions options{tolerance,         clearance,           with_depth, std::move(first),
                               std::move(second), std::move(excluded), mask,       effort};
    return answer<Clashes>({}, [&](Clashes& found) { self.clashes(found, options); });
  });
}

}  // namespace

void bind_assembly(nb::module_& module) {
  AssemblyType type(module, "Assembly");
  type.def_static("build",
                  [](const Context& context) { return owned([&] { return Assembly(context); }); });
  bind_assembly_changes(type);
  bind_ray_queries<InstanceHits, InstanceHitLists>(type, assembly_ray_options);
  bind_solid_queries<InstancePoints, Containment>(type);
  bind_assembly_walls(type);
  bind_assembly_searches(type);
  type.def("instances", instance_table);
  type.def("instance_numbers", released(&Assembly::instance_numbers));
  type.def("part_count", released(&Assembly::part_count));
  type.def("instance_count", released(&Assembly::instance_count));
  type.def("triangle_count", released(&Assembly::triangle_count));
  type.def("local_origin", released(&Assembly::local_origin));
  type.def("is_solid", released(&Assembly::is_solid));
  type.def("non_finite_triangles", released(&Assembly::non_finite_triangles));
  type.def("device_bytes", released(&Assembly::device_bytes));

  module.def("box_region", box_region);
  module.def("frustum_region", frustum_region);
}

}  // namespace kerf::python
