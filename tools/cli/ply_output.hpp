#pragma once

// Answers as coloured geometry, in binary PLY. Colours and numbers belong to the vertices, which is
// the one form that both MeshLab and CloudCompare show.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "model/model.hpp"
#include "output.hpp"
#include "picture/color_scale.hpp"

namespace kerf::cli {

/// Whether the extension, in any letter case, is `extension` (".ply").
bool has_extension(const std::string& path, const std::string& extension);

/// As table_option(), and the paths that `is_other` accepts too. The help calls those `files`, and
/// `hint` ends the refusal of any other.
Option table_or_other_option(std::string& path, bool (*is_other)(const std::string&),
                             const char* files, const char* hint);

/// As table_option(), and FILE.ply too.
Option table_or_ply_option(std::string& path);

/// The number for a triangle of an instance.
using TriangleValue = std::function<float(std::uint32_t instance, std::size_t triangle)>;

/// A flag for each triangle, whose colour takes the place of the scale's where it is set.
struct TriangleMark {
  std::string name;
  std::function<bool(std::uint32_t instance, std::size_t triangle)> is_set;
  Color color;
  std::string color_name;
};

/// Writes each finite triangle with vertices of its own, coloured by its value, and commits the
/// file.
void write_colored_mesh(io::OutputFile& file, const Model& model, const std::string& name,
                        const TriangleValue& value, const ColorScale& scale,
                        const std::optional<TriangleMark>& mark = {});

/// Points, coloured by a number each. They are held until the scale is known, at 28 bytes each.
/// Make it before the work, so that a path that cannot be written is refused at once.
class ColoredPoints {
 public:
  ColoredPoints(const std::string& path, std::string name, Palette palette);

  /// Leaves out a point that is not finite.
  void add(const Double3& point, float value);

  void finish();

 private:
  Output output_;
  std::string name_;
  Palette palette_;
  std::vector<Double3> points_;
  std::vector<float> values_;
};

}  // namespace kerf::cli
