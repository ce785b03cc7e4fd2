#pragma once

#include <TopoDS_Shape.hxx>
#include <optional>
#include <string>
#include <vector>

#include "io/step_module.hpp"

namespace kerf::step {

/// Gives `part` the triangles of `shape`, and adds a remark if a face has none. The shape is in
/// millimetres. The deflection and the triangles are in units of `millimeters` of those.
void tessellate(const TopoDS_Shape& shape, std::optional<double> deflection, double millimeters,
                detail::StepProduct& part, std::vector<std::string>& remarks);

}  // namespace kerf::step
