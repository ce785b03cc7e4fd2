#pragma once

// What the device holds for a model. A body is one instance, or several that are joined into one
// mesh, and bodies that differ only in their pose share a shape.

#include <cstdint>
#include <vector>

#include "model/model.hpp"

namespace kerf::cli {

struct Shape {
  /// One instance stands for its part. Several stand for their mesh in the world's frame.
  Members members;

  /// The number in the shape of each member's first triangle.
  std::vector<std::uint64_t> firsts;
};

struct Body {
  std::uint32_t shape = 0;
  Pose pose = identity_pose;
  Members members;
};

/// A triangle of a model, by its flattened number.
struct ModelTriangle {
  std::uint32_t instance = miss;
  std::int64_t number = -1;
};

struct Bodies {
  std::vector<Shape> shapes;
  std::vector<Body> list;

  /// Adds the shape of one instance's part or of several instances, and returns its number.
  std::uint32_t add_shape(const Model& model, const Members& members);

  /// Adds a body with a shape of its own.
  void add(const Model& model, Members members);

  /// Puts the bodies in the order of their first instances, and drops the shapes that none has.
  void tidy();

  [[nodiscard]] SharedMesh mesh(const Model& model, std::uint32_t shape) const;

  /// For each body, a box that holds it, with room for rounding it to floats.
  [[nodiscard]] std::vector<Box> boxes(const Model& model) const;

  /// What a triangle of a body is in the model. `triangle` may be kerf::miss.
  [[nodiscard]] ModelTriangle locate(const Model& model, std::uint32_t body,
                                     std::uint32_t triangle) const;
};

/// Which instances a query needs as one mesh, to answer as for the flattened file.
enum class Joining {
  none,
  surfaces,  ///< Open ones that touch, so that a ray meets their common edge once.
  solids,    ///< Also those that are open or face inwards, with what they touch or lie in.
};

/// Reports the instances that it leaves apart because joining them would take too much memory.
Bodies join_instances(const Model& model, Joining joining);

/// A shape costs the device as much time as some thousand triangles. Where there are many small
/// ones, this joins the bodies of those that lie close together.
void join_small_shapes(const Model& model, Bodies& bodies);

/// The same where each body costs a query. If there are many, and the model is not too large to
/// flatten, it joins bodies of any size.
void join_many_bodies(const Model& model, Bodies& bodies);

}  // namespace kerf::cli
