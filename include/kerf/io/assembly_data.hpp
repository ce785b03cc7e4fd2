#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kerf/assembly.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/io/export.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/pose.hpp"

namespace kerf::io {

/// A mesh in its own frame, stored once however often it is placed.
struct PartData {
  MeshData mesh{};
  std::string name{};

  /// For each triangle of a STEP file, the number of its face in the part, from 0. Otherwise empty.
  std::vector<std::uint32_t> faces{};

  detail::LaterFields later{};
};

struct InstanceData {
  std::uint32_t part = 0;
  Pose pose = identity_pose;   ///< Into the world, through all the groups above.
  std::string name{};          ///< That of the part, where the file gives the instance none.
  std::uint32_t group = miss;  ///< kerf::miss at the top of the tree.
  detail::LaterFields later{};
};

/// A sub-assembly. One that is placed twice is two groups.
struct GroupData {
  std::string name{};
  std::uint32_t parent = miss;  ///< An earlier group, or kerf::miss at the top of the tree.
  detail::LaterFields later{};
};

/// The structure of a file, on the host. Names are UTF-8, and may be empty or repeat.
struct AssemblyData {
  std::vector<PartData> parts{};
  std::vector<InstanceData> instances{};
  std::vector<GroupData> groups{};

  /// As MeshData::unit. Of several files, the one that they name; empty if they disagree.
  std::string unit{};

  /// Sentences for the user on what the file holds and the parts do not.
  std::vector<std::string> remarks{};

  detail::LaterFields later{};

  /// The triangles of all instances together.
  [[nodiscard]] std::uint64_t triangle_count() const {
    std::uint64_t count = 0;
    for (const InstanceData& each : instances) count += parts.at(each.part).mesh.triangle_count();
    return count;
  }
};

struct ReadOptions {
  /// How far the triangles of a STEP file may lie from its curved faces, in the file's unit: finite
  /// and above 0. Unset: 1/10,000 of the diagonal of each part's box. Meshes do not use it.
  std::optional<double> deflection{};

  detail::LaterFields later{};
};

/// Reads any file that read_mesh() reads, and keeps its structure. Instances are the nodes of glTF,
/// the items and components of 3MF, the objects of OBJ, the solids of a text STL and the placed
/// parts of STEP. Any other file is one part with one instance.
///
/// The instances in order, each with its part's triangles in order, are the triangles of
/// read_mesh(), with its numbers and coordinates. So an OBJ object that resumes later is a new
/// instance. A pose that kerf::Assembly would refuse, such as a scale of zero, is applied to a copy
/// of the part, and the instance only shifts that copy.
KERF_IO_API AssemblyData read_assembly(const std::filesystem::path& path,
                                       const ReadOptions& options = {});

/// One instance for each file, which is flattened and gives it its name, without the folders. A
/// file that is named twice is one part.
KERF_IO_API AssemblyData read_assembly(const std::vector<std::filesystem::path>& paths,
                                       const ReadOptions& options = {});

/// read_mesh() with options. It refuses a STEP file of which read_assembly() would remark that
/// something is left out, such as a face that cannot be meshed.
KERF_IO_API MeshData read_as_mesh(const std::filesystem::path& path, const ReadOptions& options);

/// One mesh of the instances in order, each with its own copy of its part's vertices. Where a pose
/// mirrors, the second and third corners of each triangle change places, so that it keeps facing
/// outwards; the u and v of a hit change places with them.
KERF_IO_API MeshData flatten(const AssemblyData& data);

/// Adds up summarize() of each instance's part, for an assembly that is too large to flatten. The
/// bounds are exact. Instances that touch are not joined, and the area is NaN if a pose stretches
/// its part more in one direction than in another.
KERF_IO_API MeshSummary summarize_by_part(const AssemblyData& data);

/// Copies the parts and instances to the device. They keep their numbers.
inline Assembly make_assembly(const Context& context, const AssemblyData& data) {
  Assembly assembly(context);
  for (const PartData& part : data.parts) {
    if (part.mesh.soup) {
      assembly.add_part(part.mesh.vertices);
    } else {
      assembly.add_part(part.mesh.vertices, part.mesh.triangles);
    }
  }
  if (data.instances.empty()) return assembly;
  const InstanceData& first = data.instances.front();
  assembly.add(View(&first.part, data.instances.size(), 1, sizeof first),
               View(first.pose[0].data(), data.instances.size(), 12, sizeof first));
  return assembly;
}

}  // namespace kerf::io
