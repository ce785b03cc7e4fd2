// The planes lie side by side, in rows. Viewers compute in floats, so points are given from the top
// left corner of the part's extent, and not from a zero that may be far away.

#include <iomanip>
#include <pugixml.hpp>
#include <sstream>

#include "drawing/drawing.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

using SvgAttributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_svg_element(pugi::xml_node parent, const char* name, SvgAttributes attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  return element;
}

std::string svg_text(const pugi::xml_document& document) {
  std::ostringstream text;
  document.print(text, "", pugi::format_indent | pugi::format_no_empty_element_tags);
  return text.str();
}

std::string svg_pair(double x, double y) { return real_text(x) + ' ' + real_text(y); }

class SvgDrawing : public Drawing {
 public:
  SvgDrawing(io::OutputFile& file, const DrawingSetup& setup) : file_(file) {
    const Box extent = setup.extent.finite() ? setup.extent : Box{{0, 0, 0}, {1, 1, 1}};
    const Double3 sides = extent.high - extent.low;
    const double size = std::max(sides[0], sides[1]);
    corner_ = {extent.low[0], extent.high[1]};
    margin_ = size / 32;
    // A label of 20 characters fits into 12 times its height.
    label_ = setup.planes > 1 ? std::max(sides[0], size / 2) / 12 : 0;
    cell_ = {std::max(sides[0], 12 * label_) + 2 * margin_, sides[1] + 1.5 * label_ + 2 * margin_};
    const double planes = std::max(1.0, static_cast<double>(setup.planes));
    const double columns = std::min(planes, std::ceil(std::sqrt(planes * (cell_[1] / cell_[0]))));
    columns_ = static_cast<std::size_t>(columns);

    const double width = columns * cell_[0];
    const double height = std::ceil(planes / columns) * cell_[1];
    const double millimeters = drawing_unit(setup.unit).millimeters;
    pugi::xml_document document;
    add_svg_element(document, "svg",
                    {{"xmlns", "http://www.w3.org/2000/svg"},
                     {"width", real_text(width * millimeters) + "mm"},
                     {"height", real_text(height * millimeters) + "mm"},
                     {"viewBox", "0 0 " + svg_pair(width, height)},
                     {"data-corner", svg_pair(corner_[0], corner_[1])},
                     {"stroke-width", real_text(size / 400)},
                     {"stroke-linejoin", "round"}});
    const std::string root = svg_text(document);
    file_.write(root.substr(0, root.rfind("</svg>")) + '\n');
  }

  void add_plane(std::size_t plane, double height, const std::vector<Polyline>& lines) override {
    const std::size_t row = plane / columns_;
    const double x = static_cast<double>(plane % columns_) * cell_[0] + margin_;
    const double y = static_cast<double>(row) * cell_[1] + margin_ + 1.5 * label_;
    pugi::xml_document document;
    const pugi::xml_node group =
        add_svg_element(document, "g",
                        {{"id", "plane-" + std::to_string(plane)},
                         {"data-height", real_text(height)},
                         {"transform", "translate(" + svg_pair(x, y) + ")"}});
    // Holes run against their outlines, so the default fill rule, nonzero, leaves them empty.
    if (const std::string loops = path_of(lines, true); !loops.empty()) {
      add_svg_element(group, "path", {{"fill", "#c9dcec"}, {"stroke", "#000"}, {"d", loops}});
    }
    if (const std::string chains = path_of(lines, false); !chains.empty()) {
      add_svg_element(group, "path", {{"fill", "none"}, {"stroke", "#d00"}, {"d", chains}});
    }
    if (label_ > 0) {
      std::ostringstream label;
      label << plane << ": " << std::setprecision(10) << height;
      // Viewers round very small and very large fonts, but not scales.
      add_svg_element(group, "text",
                      {{"transform", "scale(" + real_text(label_ / 16) + ")"},
                       {"y", "-8"},
                       {"font-size", "16"},
                       {"font-family", "sans-serif"},
                       {"fill", "#666"}})
          .text() = label.str().c_str();
    }
    file_.write(svg_text(document));
  }

  void finish() override {
    file_.write("</svg>\n");
    file_.commit();
  }

 private:
  /// The path of the closed lines or of the open ones. SVG's y points down.
  [[nodiscard]] std::string path_of(const std::vector<Polyline>& lines, bool closed) const {
    std::string path;
    for (const Polyline& line : lines) {
      if (line.closed != closed) continue;
      for (const Double2& point : line.points) {
        path += &point == line.points.data() ? 'M' : 'L';
        path += svg_pair(point[0] - corner_[0], corner_[1] - point[1]);
      }
      if (closed) path += 'Z';
    }
    return path;
  }

  io::OutputFile& file_;
  Double2 corner_{};
  Double2 cell_{};  // The room for one plane, with its margins and label.
  double margin_ = 0;
  double label_ = 0;  // The height of a label, or 0 if there is none.
  std::size_t columns_ = 1;
};

}  // namespace

std::unique_ptr<Drawing> svg_drawing(io::OutputFile& file, const DrawingSetup& setup) {
  return std::make_unique<SvgDrawing>(file, setup);
}

}  // namespace kerf::cli
