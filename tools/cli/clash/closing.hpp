#pragma once

#include "model/bodies.hpp"

namespace kerf::cli {

/// A body for each instance, except that open ones which close a surface together are one. Their
/// edges must meet within the tolerance of `welding`.
Bodies join_closing_instances(const Model& model, const io::WeldOptions& welding);

}  // namespace kerf::cli
