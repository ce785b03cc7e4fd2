// DXF of release 12, which needs no handles and which cutting programs read most widely. A file is
// a list of groups: a line with a code, and a line with its value.

#include <initializer_list>
#include <utility>

#include "drawing/drawing.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

class DxfDrawing : public Drawing {
 public:
  DxfDrawing(io::OutputFile& file, const DrawingSetup& setup)
      : file_(file), normal_{setup.view[2][0], setup.view[2][1], setup.view[2][2]} {
    put({{0, "SECTION"}, {2, "HEADER"}, {9, "$ACADVER"}, {1, "AC1009"}});
    put({{9, "$INSUNITS"}, {70, std::to_string(drawing_unit(setup.unit).dxf_code)}});
    put({{0, "ENDSEC"}, {0, "SECTION"}, {2, "TABLES"}, {0, "TABLE"}, {2, "LTYPE"}, {70, "1"}});
    put({{0, "LTYPE"}, {2, "CONTINUOUS"}, {70, "0"}, {3, "Solid line"}, {72, "65"}, {73, "0"}});
    put({{40, "0"}, {0, "ENDTAB"}, {0, "TABLE"}, {2, "LAYER"}});
    // The count is only a hint, of 16 bits.
    put({{70, std::to_string(std::min<std::size_t>(setup.planes, INT16_MAX))}});
    for (std::size_t plane = 0; plane < setup.planes; ++plane) {
      put({{0, "LAYER"}, {2, layer_of(plane)}, {70, "0"}, {62, "7"}, {6, "CONTINUOUS"}});
    }
    put({{0, "ENDTAB"}, {0, "ENDSEC"}, {0, "SECTION"}, {2, "ENTITIES"}});
  }

  // The vertices are in the view, and the elevation and extrusion direction put them into place.
  void add_plane(std::size_t plane, double height, const std::vector<Polyline>& lines) override {
    const std::string layer = layer_of(plane);
    for (const Polyline& line : lines) {
      put({{0, "POLYLINE"}, {8, layer}, {66, "1"}});
      put_point(10, {0, 0, height});
      put({{70, line.closed ? "1" : "0"}});
      if (normal_ != Double3{0, 0, 1}) put_point(210, normal_);
      for (const auto& [x, y] : line.points) {
        put({{0, "VERTEX"}, {8, layer}});
        put_point(10, {x, y, height});
      }
      put({{0, "SEQEND"}, {8, layer}});
    }
  }

  void finish() override {
    put({{0, "ENDSEC"}, {0, "EOF"}});
    file_.commit();
  }

 private:
  static std::string layer_of(std::size_t plane) { return "PLANE_" + std::to_string(plane); }

  void put(std::initializer_list<std::pair<int, std::string_view>> groups) {
    text_.clear();
    for (const auto& [code, value] : groups) {
      text_.append(std::to_string(code)).append(1, '\n').append(value).append(1, '\n');
    }
    file_.write(text_);
  }

  void put_point(int code, const Double3& point) {
    put({{code, real_text(point[0])},
         {code + 10, real_text(point[1])},
         {code + 20, real_text(point[2])}});
  }

  io::OutputFile& file_;
  Double3 normal_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Drawing> dxf_drawing(io::OutputFile& file, const DrawingSetup& setup) {
  return std::make_unique<DxfDrawing>(file, setup);
}

}  // namespace kerf::cli
