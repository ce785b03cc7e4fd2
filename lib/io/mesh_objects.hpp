#pragma once

#include <string>
#include <vector>

#include "kerf/io/assembly_data.hpp"

namespace kerf::detail {

/// An object of OBJ or a solid of STL: the triangles from `first` to the next object's first.
struct MeshObject {
  std::size_t first = 0;
  std::string name;
};

/// A mesh of a format that places nothing. The triangles before the first object have no name.
struct MeshWithObjects {
  io::MeshData mesh;
  std::vector<MeshObject> objects{};
};

/// A part and an instance for each object with triangles, which takes only the vertices that it
/// uses. With fewer than two such objects the mesh stays whole, and has `file_name` or the
/// object's.
io::AssemblyData assemble_objects(MeshWithObjects whole, const std::string& file_name);

}  // namespace kerf::detail
