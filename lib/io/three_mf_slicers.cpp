#include "io/three_mf_slicers.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <list>
#include <set>
#include <utility>

#include "io/text.hpp"

namespace kerf::detail {
namespace {

bool is_slicer_yes(std::string_view value) {
  return trim(value) == "1" || is_keyword(trim(value), "true");
}

SlicerRole slicer_role_named(std::string_view name, const XmlElement& where) {
  constexpr std::array regions = {"ParameterModifier", "SupportBlocker",  "SupportEnforcer",
                                  "modifier_part",     "support_blocker", "support_enforcer"};
  if (name == "ModelPart" || name == "normal_part") return SlicerRole::material;
  if (name == "NegativeVolume" || name == "negative_part") return SlicerRole::negative;
  if (std::count(regions.begin(), regions.end(), name) != 0) return SlicerRole::region;
  where.fail("kerf cannot tell whether a volume of the type " + excerpt(name) +
             " is material; export the part alone");
}

/// The value of a <metadata> child of that key.
std::optional<std::string_view> slicer_setting(const XmlElement& element, std::string_view key) {
  std::optional<std::string_view> value;
  element.for_each("metadata", [&](const XmlElement& setting) {
    if (setting.find("key") == key) value = setting.find("value");
  });
  return value;
}

SlicerRole slicer_role_of(const XmlElement& volume) {
  if (const auto type = volume.find("subtype")) return slicer_role_named(*type, volume);
  for (const char* key : {"volume_type", "part_type"}) {
    if (const auto type = slicer_setting(volume, key)) return slicer_role_named(*type, volume);
  }
  const bool modifier = is_slicer_yes(slicer_setting(volume, "modifier").value_or(""));
  return modifier ? SlicerRole::region : SlicerRole::material;
}

void mark_triangles(const XmlElement& volume, const char* first, const char* last, SlicerRole role,
                    ThreeMfObject& object) {
  const ThreeMfObject::Volume range{volume.whole(first), volume.whole(last), role};
  if (range.first > range.last || range.last >= object.triangles.size()) {
    volume.fail("a volume runs from triangle " + std::to_string(range.first) + " to " +
                std::to_string(range.last) + ", in a mesh that has " +
                std::to_string(object.triangles.size()));
  }
  object.volumes.push_back(range);
}

/// A <volume> or <part> is a range of the object's triangles, or else names a component by the id
/// of its object. Components that share an object are listed in their order.
void read_object_settings(const XmlElement& element, ThreeMfObject& object) {
  if (object.name.empty()) object.name = slicer_setting(element, "name").value_or("");
  std::map<std::uint32_t, std::list<ThreeMfUse*>> waiting;
  for (ThreeMfUse& use : object.components) waiting[use.object].push_back(&use);
  element.for_each([&](const XmlElement& volume) {
    if (volume.name() != "volume" && volume.name() != "part") return;
    const SlicerRole role = slicer_role_of(volume);
    if (volume.find("firstid")) {
      if (role != SlicerRole::material) mark_triangles(volume, "firstid", "lastid", role, object);
      return;
    }
    const auto uses = volume.find("id") ? waiting.find(volume.whole("id")) : waiting.end();
    if (uses != waiting.end() && !uses->second.empty()) {
      uses->second.front()->role = role;
      uses->second.front()->name = slicer_setting(volume, "name").value_or("");
      uses->second.pop_front();
    } else if (role != SlicerRole::material) {
      volume.fail("a modifier or negative volume is none of its object's components");
    }
  });
}

}  // namespace

void read_slicer_marks(const XmlElement& element, ThreeMfObject& object) {
  element.for_each("metadatagroup", [&](const XmlElement& group) {
    group.for_each("metadata", [&](const XmlElement& setting) {
      constexpr std::array marks = {"cura:anti_overhang_mesh", "cura:cutting_mesh",
                                    "cura:infill_mesh"};
      if (std::count(marks.begin(), marks.end(), setting.find("name").value_or("")) != 0 &&
          is_slicer_yes(setting.text())) {
        object.role = SlicerRole::region;
      }
    });
  });
  element.for_each("mesh", [&](const XmlElement& mesh) {
    mesh.for_each("volumes", [&](const XmlElement& list) {
      list.for_each("volume", [&](const XmlElement& volume) {
        if (!is_slicer_yes(volume.find("modifier").value_or(""))) return;
        mark_triangles(volume, "ts", "te", SlicerRole::region, object);
      });
    });
  });
}

void read_slicer_settings(ThreeMfPackage& package, ThreeMfModel& root) {
  for (const char* name : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
    if (!package.has(name)) continue;
    const XmlPart part(package, name);
    std::set<std::uint32_t> listed;
    XmlElement(part).for_each("object", [&](const XmlElement& element) {
      const std::uint32_t id = element.whole("id");
      if (!listed.insert(id).second) element.fail("two objects have the id " + std::to_string(id));
      const auto found = root.objects.find(id);
      if (found != root.objects.end()) read_object_settings(element, found->second);
    });
  }
}

io::MeshData take_material(ThreeMfObject& object) {
  io::MeshData mesh;
  if (object.role != SlicerRole::material) return mesh;
  if (object.volumes.empty()) {
    mesh.vertices = io::Rows(std::move(object.coordinates), 3);
    mesh.triangles = std::move(object.triangles);
    return mesh;
  }
  // Volumes may overlap, so each only counts up where it starts and down after it ends.
  std::vector<std::int64_t> steps(object.triangles.size() + 1);
  for (const ThreeMfObject::Volume& volume : object.volumes) {
    ++steps[volume.first];
    --steps[std::size_t{volume.last} + 1];
  }
  std::vector<bool> used(object.coordinates.size() / 3);
  std::int64_t within = 0;
  for (std::size_t i = 0; i < object.triangles.size(); ++i) {
    within += steps[i];
    if (within != 0) continue;
    mesh.triangles.push_back(object.triangles[i]);
    for (const std::uint32_t vertex : object.triangles[i]) used[vertex] = true;
  }
  std::vector<double> coordinates;
  std::vector<std::uint32_t> numbers(used.size());
  for (std::size_t i = 0; i < used.size(); ++i) {
    numbers[i] = static_cast<std::uint32_t>(coordinates.size() / 3);
    if (used[i]) std::copy_n(&object.coordinates[3 * i], 3, std::back_inserter(coordinates));
  }
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& vertex : triangle) vertex = numbers[vertex];
  }
  mesh.vertices = io::Rows(std::move(coordinates), 3);
  return mesh;
}

}  // namespace kerf::detail
