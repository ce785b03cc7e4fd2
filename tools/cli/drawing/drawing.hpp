#pragma once

// Sections as drawings, which are written plane by plane.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "kerf/io/output_file.hpp"
#include "kerf/sections.hpp"
#include "model/poses.hpp"

namespace kerf::cli {

/// The turn whose rows are right, up and the unit normal, as seen from where `normal` points. They
/// are the axes that DXF's arbitrary axis algorithm gives.
Pose view_along(const Double3& normal);

struct Polyline {
  std::vector<Double2> points;
  bool closed = false;
};

/// A plane's loops in the view, without the segments and loops that have no length.
std::vector<Polyline> polylines_of(const Sections& sections, std::size_t plane, const Pose& view);

/// What is known of a drawing before its first plane.
struct DrawingSetup {
  Pose view = identity_pose;
  Box extent;  ///< Of the part, in the view.
  std::size_t planes = 0;
  std::string unit;  ///< As io::MeshData::unit.
};

struct DrawingUnit {
  double millimeters = 1;
  int dxf_code = 0;  ///< For $INSUNITS.
};

DrawingUnit drawing_unit(const std::string& name);

class Drawing {
 public:
  Drawing() = default;
  Drawing(const Drawing&) = delete;
  Drawing& operator=(const Drawing&) = delete;
  virtual ~Drawing() = default;

  virtual void add_plane(std::size_t plane, double height, const std::vector<Polyline>& lines) = 0;

  /// Commits the file.
  virtual void finish() = 0;
};

// The file outlives the drawing.
std::unique_ptr<Drawing> svg_drawing(io::OutputFile& file, const DrawingSetup& setup);
std::unique_ptr<Drawing> dxf_drawing(io::OutputFile& file, const DrawingSetup& setup);

}  // namespace kerf::cli
