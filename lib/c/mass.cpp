#include "c/handles.hpp"

namespace kerf::c {
namespace {

void write_mass(kerf_mass_info* to, const MassProperties& from) {
  kerf_mass_info all{};
  all.area = from.area;
  all.volume = from.volume;
  std::memcpy(all.centroid, from.centroid.data(), sizeof all.centroid);
  std::memcpy(all.inertia, from.inertia.data(), sizeof all.inertia);
  all.solid = from.solid ? 1 : 0;
  write_struct(to, all, "mass");
}

// `subject` returns the mesh or the assembly.
template <class Subject>
kerf_status give_mass(const Subject& subject, const kerf_mass_options* options,
                      kerf_mass_info* mass, kerf_pending** pending, kerf_error* error) {
  const auto checked = [&] {
    check_struct_size(required(mass, "mass").size, sizeof *mass, alignof(kerf_mass_info), "mass");
    return MassOptions{.mask = read_struct(options, KERF_MASS_OPTIONS).mask};
  };
  if (pending == nullptr) {
    return guard(error, [&] { write_mass(mass, subject().mass_properties(checked())); });
  }
  return create(pending, "pending", error, [&] {
    const auto answer = std::make_shared<MassProperties>();
    return kerf_pending{.deliver = [mass, answer] { write_mass(mass, *answer); },
                        .call = subject().mass_properties_async(*answer, checked())};
  });
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_mass_properties(const kerf_surface* mesh, const kerf_mass_options* options,
                                 kerf_mass_info* mass, kerf_pending** pending, kerf_error* error) {
  return c::give_mass([&]() -> const kerf::Mesh& { return c::mesh_of(mesh); }, options, mass,
                      pending, error);
}

kerf_status kerf_assembly_mass_properties(const kerf_assembly* assembly,
                                          const kerf_mass_options* options, kerf_mass_info* mass,
                                          kerf_pending** pending, kerf_error* error) {
  return c::give_mass([&]() -> const kerf::Assembly& { return c::assembly_of(assembly); }, options,
                      mass, pending, error);
}

kerf_status kerf_host_mass_properties(kerf_view vertices, kerf_view triangles, kerf_view poses,
                                      kerf_mass_info* mass, kerf_error* error) {
  return c::guard(error, [&] {
    c::write_mass(mass, kerf::mass_properties(c::required_view(vertices, "vertices"),
                                              c::optional_view(triangles, "triangles"),
                                              c::optional_view(poses, "poses")));
  });
}
