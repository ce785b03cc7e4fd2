#pragma once

#include "model/bodies.hpp"

namespace kerf::cli {

/// Joins each closed body that faces inwards to the smallest one that it is buried in, whose cavity
/// it is in the flattened file. One that crosses the other's surface stays a body of its own.
void join_voids(const Context& context, const Model& model, Bodies& bodies);

}  // namespace kerf::cli
