#pragma once

#include "io/three_mf_model.hpp"
#include "io/three_mf_xml.hpp"

// Slicers store modifiers, support blockers and negative volumes as ordinary triangles, and each
// marks them in its own way.
namespace kerf::detail {

/// The marks of Cura and Slic3r, which are within an <object>.
void read_slicer_marks(const XmlElement& element, ThreeMfObject& object);

/// The marks and names of PrusaSlicer, Bambu Studio and their forks, which are in parts of their
/// own and refer to the objects of the root model.
void read_slicer_settings(ThreeMfPackage& package, ThreeMfModel& root);

/// Takes the mesh out of `object`, less its volumes. If it has any, unused vertices go too.
io::MeshData take_material(ThreeMfObject& object);

}  // namespace kerf::detail
