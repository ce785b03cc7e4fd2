#include "module.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace kerf::python;
  // Other libraries may keep a user's objects past the interpreter's end.
  nb::set_leak_warnings(false);
  bind_calls(module);
  bind_context(module);
  bind_arrays(module);
  bind_surfaces(module);
  bind_collisions(module);
  bind_assembly(module);
  bind_point_set(module);
  bind_frames(module);
  bind_files(module);
  bind_render(module);
}
