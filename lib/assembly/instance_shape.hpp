#pragma once

#include <functional>

#include "assembly/assembly_state.hpp"

namespace kerf::detail {

/// Calls `work` with a mesh that has the shape and size of an instance, and with the pose that
/// turns, mirrors and shifts that mesh to where the instance is.
void with_instance_shape(Call& call, AssemblyState& assembly, std::uint32_t instance,
                         const std::function<void(MeshState&, const Pose& rigid)>& work);

}  // namespace kerf::detail
