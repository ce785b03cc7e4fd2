#include "io/three_mf_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "io/text.hpp"
#include "io/three_mf_slicers.hpp"
#include "io/three_mf_xml.hpp"

namespace kerf::detail {
namespace {

namespace three_mf_space {
constexpr std::string_view core = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
constexpr std::string_view draft = "http://schemas.microsoft.com/3dmanufacturing/2013/01";
constexpr std::string_view material =
    "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
constexpr std::string_view production =
    "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
constexpr std::string_view slice = "http://schemas.microsoft.com/3dmanufacturing/slice/2015/07";
constexpr std::string_view beams =
    "http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02";
constexpr std::string_view triangle_sets =
    "http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07";

/// A file may require these. Beams and slices are refused only where the shape rests on them.
constexpr std::array known = {core, material, production, slice, beams, triangle_sets};
}  // namespace three_mf_space

bool is_3mf_core(const XmlElement& element, std::string_view name) {
  if (element.name() != name) return false;
  const std::string_view space = element.space();
  return space == three_mf_space::core || space == three_mf_space::draft || space.empty();
}

template <class Visit>
void for_each_core(const XmlElement& parent, std::string_view name, const Visit& visit) {
  parent.for_each([&](const XmlElement& child) {
    if (is_3mf_core(child, name)) visit(child);
  });
}

/// 3MF lists the images of the three axes, and then the translation.
Placement placement_of_use(const XmlElement& use) {
  const std::optional<std::string_view> whole = use.find("transform");
  if (!whole) return unmoved;
  const auto refuse = [&] {
    use.fail("a transform must be 12 finite numbers, but is " + excerpt(*whole));
  };
  Placement placement{};
  std::string_view rest = *whole;
  for (std::size_t i = 0; i < 12; ++i) {
    const std::optional<double> number = parse_coordinate(take_word(rest));
    if (!number || !std::isfinite(*number)) refuse();
    placement[i % 3][i / 3] = *number;
  }
  if (!trim(rest).empty()) refuse();
  return placement;
}

ThreeMfUse read_3mf_use(const XmlElement& use) {
  return {std::string(use.find("path", three_mf_space::production).value_or("")),
          use.whole("objectid"), placement_of_use(use),
          std::string(use.find("partnumber").value_or(""))};
}

void read_3mf_mesh(const XmlElement& mesh, ThreeMfObject& object) {
  for_each_core(mesh, "vertices", [&](const XmlElement& list) {
    for_each_core(list, "vertex", [&](const XmlElement& vertex) {
      for (const char* axis : {"x", "y", "z"})
        object.coordinates.push_back(vertex.coordinate(axis));
    });
  });
  const std::size_t vertices = object.coordinates.size() / 3;
  for_each_core(mesh, "triangles", [&](const XmlElement& list) {
    for_each_core(list, "triangle", [&](const XmlElement& triangle) {
      const Triangle corners = {triangle.whole("v1"), triangle.whole("v2"), triangle.whole("v3")};
      const std::uint32_t highest = *std::max_element(corners.begin(), corners.end());
      if (highest >= vertices) {
        triangle.fail("there is no vertex " + std::to_string(highest) + " in a mesh that has " +
                      std::to_string(vertices));
      }
      object.triangles.push_back(corners);
    });
  });
  mesh.for_each("beamlattice", [&](const XmlElement& lattice) {
    lattice.for_each("beams", [&](const XmlElement& list) {
      list.for_each("beam", [&](const XmlElement& /*beam*/) { object.has_beams = true; });
    });
  });
}

void read_3mf_object(const XmlElement& element, ThreeMfModel& model) {
  const auto [found, is_new] = model.objects.try_emplace(element.whole("id"));
  if (!is_new) element.fail("two objects have the id " + std::to_string(found->first));
  ThreeMfObject& object = found->second;
  object.name = element.find("name").value_or("");
  object.low_resolution = element.find("meshresolution", three_mf_space::slice) == "lowres";
  element.for_each([&](const XmlElement& child) {
    const bool is_mesh = is_3mf_core(child, "mesh");
    if (!is_mesh && !is_3mf_core(child, "components")) return;
    if (object.has_shape) child.fail("an object may have one mesh or one list of components");
    object.has_shape = true;
    if (is_mesh) return read_3mf_mesh(child, object);
    for_each_core(child, "component",
                  [&](const XmlElement& use) { object.components.push_back(read_3mf_use(use)); });
  });
  read_slicer_marks(element, object);
}

void read_3mf_requirements(const XmlElement& root, ThreeMfModel& model) {
  std::string_view prefixes = root.find("requiredextensions").value_or("");
  for (auto prefix = take_word(prefixes); !prefix.empty(); prefix = take_word(prefixes)) {
    const std::string_view space = root.space_of(prefix);
    if (std::count(three_mf_space::known.begin(), three_mf_space::known.end(), space) == 0) {
      root.fail("it requires a 3MF extension that kerf cannot read, '" +
                one_line(space.empty() ? prefix : space, 100) + "'; export it as plain triangles");
    }
    if (space == three_mf_space::slice) model.requires_slices = true;
  }
}

}  // namespace

ThreeMfModel read_3mf_model(ThreeMfPackage& package, const std::string& name) {
  const XmlPart part(package, name);
  const XmlElement root(part);
  if (!is_3mf_core(root, "model")) root.fail("the outermost element is not the <model> of 3MF");
  ThreeMfModel model;
  read_3mf_requirements(root, model);
  if (const auto unit = root.find("unit")) {
    constexpr std::array units = {"micron", "millimeter", "centimeter", "inch", "foot", "meter"};
    if (std::count(units.begin(), units.end(), *unit) == 0) {
      root.fail("its unit is none of micron, millimeter, centimeter, inch, foot and meter");
    }
    model.unit = *unit;
  }
  for_each_core(root, "resources", [&](const XmlElement& list) {
    for_each_core(list, "object", [&](const XmlElement& each) { read_3mf_object(each, model); });
  });
  for_each_core(root, "build", [&](const XmlElement& list) {
    for_each_core(list, "item",
                  [&](const XmlElement& item) { model.items.push_back(read_3mf_use(item)); });
  });
  return model;
}

}  // namespace kerf::detail
