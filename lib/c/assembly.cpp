// The functions that change an assembly, or say what it holds.

#include "c/handles.hpp"

namespace c = kerf::c;

kerf_status kerf_assembly_create(const kerf_context* context, kerf_assembly** assembly,
                                 kerf_error* error) {
  return c::create(assembly, "assembly", error, [&] {
    const kerf::Context& on = c::context_of(context);
    return kerf_assembly{on, kerf::Assembly(on)};
  });
}

void kerf_assembly_destroy(kerf_assembly* assembly) { delete assembly; }

kerf_status kerf_assembly_add_part(kerf_assembly* assembly, kerf_view vertices, kerf_view triangles,
                                   uint32_t* part, kerf_error* error) {
  return c::guard(error, [&] {
    kerf::Assembly& target = c::assembly_of(assembly);
    uint32_t& number = c::required(part, "part");
    const kerf::View points = c::required_view(vertices, "vertices");
    const auto indices = c::optional_view(triangles, "triangles");
    number = indices ? target.add_part(points, *indices) : target.add_part(points);
  });
}

kerf_status kerf_assembly_remove_part(kerf_assembly* assembly, uint32_t part, kerf_error* error) {
  return c::guard(error, [&] { c::assembly_of(assembly).remove_part(part); });
}

kerf_status kerf_assembly_add(kerf_assembly* assembly, kerf_view parts, kerf_view poses,
                              uint32_t* first, kerf_error* error) {
  return c::guard(error, [&] {
    kerf::Assembly& target = c::assembly_of(assembly);
    uint32_t& number = c::required(first, "first");
    number = target.add(c::required_view(parts, "parts"), c::required_view(poses, "poses"));
  });
}

kerf_status kerf_assembly_move(kerf_assembly* assembly, kerf_view instances, kerf_view poses,
                               kerf_error* error) {
  return c::guard(error, [&] {
    c::assembly_of(assembly).move(c::required_view(instances, "instances"),
                                  c::required_view(poses, "poses"));
  });
}

kerf_status kerf_assembly_hide(kerf_assembly* assembly, kerf_view instances, kerf_error* error) {
  return c::guard(error,
                  [&] { c::assembly_of(assembly).hide(c::required_view(instances, "instances")); });
}

kerf_status kerf_assembly_show(kerf_assembly* assembly, kerf_view instances, kerf_error* error) {
  return c::guard(error,
                  [&] { c::assembly_of(assembly).show(c::required_view(instances, "instances")); });
}

kerf_status kerf_assembly_set_mask(kerf_assembly* assembly, kerf_view instances, uint32_t mask,
                                   kerf_error* error) {
  return c::guard(error, [&] {
    c::assembly_of(assembly).set_mask(c::required_view(instances, "instances"), mask);
  });
}

kerf_status kerf_assembly_remove(kerf_assembly* assembly, kerf_view instances, kerf_error* error) {
  return c::guard(
      error, [&] { c::assembly_of(assembly).remove(c::required_view(instances, "instances")); });
}

kerf_status kerf_assembly_describe(const kerf_assembly* assembly, kerf_assembly_info* info,
                                   kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf_assembly_info all{.part_count = target.part_count(),
                                 .instance_count = target.instance_count(),
                                 .device_bytes = target.device_bytes()};
    c::write_struct(info, all, "info");
  });
}

kerf_status kerf_assembly_describe_part(const kerf_assembly* assembly, uint32_t part,
                                        kerf_part_info* info, kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf_part_info all{.triangle_count = target.triangle_count(part),
                             .non_finite_triangles = target.non_finite_triangles(part)};
    c::write_struct(info, all, "info");
  });
}

kerf_status kerf_assembly_describe_instance(const kerf_assembly* assembly, uint32_t instance,
                                            kerf_instance_info* info, kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Instance found = c::assembly_of(assembly).instance(instance);
    kerf_instance_info all{.part = found.part, .mask = found.mask, .hidden = found.hidden ? 1 : 0};
    std::memcpy(all.pose, found.pose.data(), sizeof all.pose);
    c::write_struct(info, all, "info");
  });
}
