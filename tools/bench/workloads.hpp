#pragma once

// The generated scenes of the benchmarks and tests. Each is computed in double and stored as float.
// Ray directions are not normalised.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kerf/types.hpp"

namespace kerf::workloads {

struct IndexedMesh {
  std::vector<Float3> vertices;
  std::vector<Triangle> triangles;
};

/// Random number `k` (below 8) of item `i` in the stream `seed`: a multiple of 2^-24 in [0, 1).
/// It is the top of SplitMix64 (Steele, Lea and Flood 2014) at seed * 2^40 + 8 i + k.
double u(std::uint64_t seed, std::uint64_t i, std::uint64_t k);

/// Three vertices for each triangle.
std::vector<Float3> soup(const IndexedMesh& mesh);

/// A closed, bumpy torus around the z axis with 2ab triangles, `a` cells the long way round and `b`
/// the short way. Vertex i b + j has the angles 2 pi i / a and 2 pi j / b. Normals point outwards.
IndexedMesh torus(std::size_t a, std::size_t b);
std::vector<Float3> torus_soup(std::size_t a, std::size_t b);

/// (i / a, j / b) for each vertex of torus_soup(). The far side of a seam has 1, not 0.
std::vector<Float2> torus_soup_uvs(std::size_t a, std::size_t b);

/// Random points in a box that holds the torus.
Double3 box_point(std::uint64_t seed, std::uint64_t i);
std::vector<Float3> box_points(std::uint64_t seed, std::size_t count);

/// Rays from (-2, -2, -2) towards box_point(2, i).
std::vector<Ray> part_rays(std::size_t count);

/// Rays from random points of the sphere of radius 3 towards box_point(2, i).
std::vector<Ray> scattered_rays(std::size_t count);

/// Six octaves of waves on n by n samples of the unit square, row after row. `n` is at least 2.
std::vector<float> terrain_heights(std::size_t n, unsigned frame);

/// The same surface as a mesh, with the triangle numbers of a kerf::HeightField.
std::vector<Float3> terrain_vertices(std::size_t n, unsigned frame);
std::vector<Triangle> terrain_triangles(std::size_t n);
IndexedMesh terrain_mesh(std::size_t n, unsigned frame);

/// Rays from random points above the terrain towards random points below it.
std::vector<Ray> terrain_rays(std::size_t count, unsigned frame);

/// Random points in the unit square or cube.
std::vector<Float2> uniform_points_2d(std::size_t count);
std::vector<Float3> uniform_points_3d(std::size_t count);

/// Points in 100 clusters, so dense at their centres that many coincide.
std::vector<Float2> clustered_points_2d(std::size_t count);
std::vector<Float3> clustered_points_3d(std::size_t count);

}  // namespace kerf::workloads
