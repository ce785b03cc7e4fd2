#include "ply_output.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <limits>
#include <utility>

#include "kerf/error.hpp"
#include "runtime/path_text.hpp"

namespace kerf::cli {
namespace {

// Writes the header at once, and then takes the vertices and after them the faces.
class PlyWriter {
 public:
  PlyWriter(io::OutputFile& file, const std::string& name, const ColorScale& scale,
            std::size_t vertices, std::size_t faces, const TriangleMark* mark = nullptr)
      : file_(file),
        scale_(scale),
        mark_(mark),
        meaning_("colours show " + name + " " + scale.description()) {
    if (mark != nullptr) meaning_ += ", and " + mark->name + " in " + mark->color_name;
    bytes_ = std::string("ply\nformat binary_") +
             (std::endian::native == std::endian::little ? "little" : "big") + "_endian 1.0\n";
    bytes_ += "comment kerf version 1: " + meaning_ + "\n";
    bytes_ += "element vertex " + std::to_string(vertices) + "\n";
    bytes_ += "property double x\nproperty double y\nproperty double z\n";
    bytes_ += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    // The prefix makes CloudCompare load it as a scalar field.
    bytes_ += "property float scalar_" + name + "\n";
    if (mark != nullptr) bytes_ += "property uchar scalar_" + mark->name + "\n";
    if (faces != 0) {
      bytes_ += "element face " + std::to_string(faces) + "\n";
      bytes_ += "property list uchar int vertex_indices\n";
    }
    bytes_ += "end_header\n";
  }

  // Viewers pass over a NaN, where an infinity would stretch their scale.
  void add_vertex(const Double3& place, float value, bool marked = false) {
    put(place);
    put(color_bytes(marked ? mark_->color : scale_(value)));
    put(std::isfinite(value) ? value : std::numeric_limits<float>::quiet_NaN());
    if (mark_ != nullptr) put(static_cast<std::uint8_t>(marked));
  }

  void add_face(const Triangle& vertices) {
    put(std::uint8_t{3});
    put(vertices);
  }

  void finish() {
    file_.write(bytes_);
    file_.commit();
    report(meaning_);
  }

 private:
  template <class T>
  void put(const T& item) {
    bytes_.append(std::bit_cast<std::array<char, sizeof(T)>>(item).data(), sizeof(T));
    if (bytes_.size() < std::size_t{1} << 20) return;
    file_.write(bytes_);
    bytes_.clear();
  }

  io::OutputFile& file_;
  const ColorScale& scale_;
  const TriangleMark* mark_;
  std::string meaning_;
  std::string bytes_;
};

}  // namespace

bool has_extension(const std::string& path, const std::string& extension) {
  std::string found = detail::path_text(detail::path_from_text(path).extension());
  for (char& c : found) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return found == extension;
}

Option table_or_other_option(std::string& path, bool (*is_other)(const std::string&),
                             const char* files, const char* hint) {
  Option option = table_option(path);
  option.help =
      std::string("Write FILE.csv, FILE.npy or ") + files + " in place of standard output";
  option.set = [&path, is_other, hint, set_table = option.set](const std::string& text) {
    try {
      (is_other(text) ? set_text(path) : set_table)(text);
    } catch (const UsageError& error) {
      throw UsageError(std::string(error.what()) + "; " + hint);
    }
  };
  return option;
}

Option table_or_ply_option(std::string& path) {
  const auto is_ply = [](const std::string& text) { return has_extension(text, ".ply"); };
  return table_or_other_option(path, is_ply, "coloured FILE.ply", "coloured geometry goes to .ply");
}

void write_colored_mesh(io::OutputFile& file, const Model& model, const std::string& name,
                        const TriangleValue& value, const ColorScale& scale,
                        const std::optional<TriangleMark>& mark) {
  constexpr std::size_t most_faces = std::numeric_limits<std::int32_t>::max() / 3;
  if (model.triangle_count() > most_faces) {
    throw Error(ErrorCode::invalid_argument,
                "a PLY file can hold " + counted(most_faces, "triangle") + " at most");
  }
  const auto for_each_finite = [&model](const auto& use) {
    for (std::uint32_t instance = 0; instance < model.instance_count(); ++instance) {
      for (std::size_t i = 0; i < model.triangle_count(instance); ++i) {
        const Corners corners = model.corners(instance, i);
        if (corners.finite()) use(corners, instance, i);
      }
    }
  };
  std::size_t faces = 0;
  for_each_finite([&faces](const auto&...) { ++faces; });
  PlyWriter writer(file, name, scale, 3 * faces, faces, mark ? &*mark : nullptr);
  for_each_finite([&](const Corners& corners, std::uint32_t instance, std::size_t i) {
    for (const Double3& place : {corners.a, corners.b, corners.c}) {
      writer.add_vertex(place, value(instance, i), mark && mark->is_set(instance, i));
    }
  });
  for (std::uint32_t i = 0; i < faces; ++i) writer.add_face({3 * i, 3 * i + 1, 3 * i + 2});
  writer.finish();
}

ColoredPoints::ColoredPoints(const std::string& path, std::string name, Palette palette)
    : output_(path), name_(std::move(name)), palette_(palette) {}

void ColoredPoints::add(const Double3& point, float value) {
  if (!is_finite(point)) return;
  points_.push_back(point);
  values_.push_back(value);
}

void ColoredPoints::finish() {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values_) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const ColorScale scale = ColorScale::around(palette_, low, high);
  PlyWriter writer(output_.file(), name_, scale, points_.size(), 0);
  for (std::size_t i = 0; i < points_.size(); ++i) writer.add_vertex(points_[i], values_[i]);
  writer.finish();
}

}  // namespace kerf::cli
