#pragma once

// The parts of the module kerf._core. It is private: the package checks and shapes all arguments,
// and passes them by position.

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace kerf::python {

namespace nb = nanobind;

void bind_calls(nb::module_& module);
void bind_context(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_surfaces(nb::module_& module);
void bind_collisions(nb::module_& module);
void bind_assembly(nb::module_& module);
void bind_point_set(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_files(nb::module_& module);
void bind_render(nb::module_& module);

}  // namespace kerf::python
