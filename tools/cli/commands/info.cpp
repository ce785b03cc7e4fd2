#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "command.hpp"
#include "json.hpp"
#include "kerf/io/assembly_data.hpp"
#include "kerf/mass.hpp"
#include "output.hpp"
#include "ply_output.hpp"
#include "runtime/path_text.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

struct InfoFlags {
  MeshFlags mesh;
  io::ReadOptions reading;
  bool json = false;
};

struct ListedPart {
  std::string name;
  std::size_t triangles = 0;
  std::size_t instances = 0;
};

struct Findings {
  io::MeshSummary summary;
  std::string unit;
  bool closed_if_welded = false;
  std::optional<double> volume;        // Unset where it has no meaning.
  std::optional<MassProperties> mass;  // Unset unless the file is a solid.
  std::vector<ListedPart> parts;
  std::size_t instances = 0;
  bool by_part = false;  // Whether the instances were measured each by itself.
  bool plain = false;    // Whether the file is one part with no name of its own.
};

/// Whether instances make the file so large that one mesh of them would take several gigabytes.
bool is_too_large_to_flatten(const io::AssemblyData& data) {
  const auto size_of = [](const io::PartData& part) {
    return std::max(part.mesh.triangle_count(), part.mesh.vertices.size() / 3);
  };
  std::uint64_t stored = 0;
  std::uint64_t placed = 0;
  for (const io::PartData& part : data.parts) stored += size_of(part);
  for (const io::InstanceData& instance : data.instances)
    placed += size_of(data.parts[instance.part]);
  return placed > std::max<std::uint64_t>(1U << 25, 2 * stored);
}

/// The file's read_mesh(), as the one part of an assembly.
io::AssemblyData as_one_part(io::AssemblyData data, const std::string& name) {
  if (data.instances.size() == 1 && data.instances[0].pose == identity_pose) return data;
  // The objects of an OBJ may share vertices or leave some unused, which their parts do not show.
  const std::filesystem::path path = detail::path_from_text(name);
  const bool again = has_extension(name, ".obj") && std::filesystem::is_regular_file(path);
  if (again) data = {};
  io::AssemblyData one;
  one.parts.push_back({again ? io::read_mesh(path) : io::flatten(data)});
  one.instances.emplace_back();
  return one;
}

io::WeldResult weld_each_part(io::AssemblyData& data, const io::WeldOptions& options) {
  io::WeldResult all;
  for (io::PartData& part : data.parts) {
    const io::WeldResult one = io::weld(part.mesh, options);
    all = {std::max(all.tolerance, one.tolerance), all.moved + one.moved};
  }
  return all;
}

/// Of the instances each by itself, or unset if one is no solid.
std::optional<MassProperties> mass_by_part(const io::AssemblyData& data) {
  std::vector<std::vector<Pose>> poses(data.parts.size());
  for (const io::InstanceData& instance : data.instances)
    poses[instance.part].push_back(instance.pose);
  MassProperties sum;
  for (std::size_t i = 0; i < poses.size() && sum.solid; ++i) {
    if (poses[i].empty()) continue;
    const io::MeshData& mesh = data.parts[i].mesh;
    sum = sum + mass_properties(mesh.vertices,
                                mesh.soup ? std::nullopt : std::optional<View>(mesh.triangles),
                                View(poses[i][0][0].data(), poses[i].size(), 12, sizeof(Pose)));
  }
  return sum.solid && sum.area > 0 ? std::optional(sum) : std::nullopt;
}

Findings examine(const InfoFlags& flags) {
  const std::string& name = flags.mesh.path;
  const std::filesystem::path path = detail::path_from_text(name);
  io::AssemblyData data = io::read_assembly(path, flags.reading);
  for (const std::string& remark : data.remarks) report(std::string(name).append(": ") + remark);
  if (data.triangle_count() == 0) report(name + " has no triangles");

  Findings findings;
  findings.unit = data.unit;
  findings.instances = data.instances.size();
  for (const io::PartData& part : data.parts) {
    findings.parts.push_back({part.name, part.mesh.triangle_count()});
  }
  for (const io::InstanceData& instance : data.instances) ++findings.parts[instance.part].instances;
  findings.plain =
      findings.instances == 1 && data.parts[0].name == detail::path_text(path.filename());

  findings.by_part = is_too_large_to_flatten(data);
  // Flattening parts that repeat would multiply the work.
  if (!findings.by_part && !flags.mesh.weld && findings.instances > data.parts.size()) {
    findings.mass = mass_by_part(data);
  }
  if (!findings.by_part) data = as_one_part(std::move(data), name);
  const auto summarize = [&] {
    return findings.by_part ? io::summarize_by_part(data) : io::summarize(data.parts[0].mesh);
  };
  if (flags.mesh.weld) {
    const io::WeldResult welded = weld_each_part(data, flags.mesh.welding);
    if (welded.moved != 0) {
      report(name + ": welded " + counted(welded.moved, "position") + " within " +
             real_text(welded.tolerance));
    }
  }
  io::MeshSummary welded = findings.summary = summarize();
  if (!flags.mesh.weld && !welded.closed && weld_each_part(data, {}).moved != 0) {
    welded = summarize();
  }
  findings.closed_if_welded = welded.closed;
  if (welded.closed && welded.clashing_edges == 0) findings.volume = welded.volume;
  // An instance that faces inwards may be a void in another.
  if (findings.mass && !(std::abs(findings.mass->volume - std::abs(welded.volume)) <=
                         1e-9 * findings.mass->volume)) {
    findings.mass.reset();
  }
  // A face that is written twice leaves edges of three triangles, which count as open.
  if (!findings.mass && welded.open_edges <= welded.non_manifold_edges)
    findings.mass = mass_by_part(data);
  return findings;
}

std::string findings_json(const Findings& findings) {
  const io::MeshSummary& summary = findings.summary;
  const auto point = [](const Double3& p) { return Json::array({p[0], p[1], p[2]}); };
  Json mass;
  if (findings.mass) {
    const auto& [x, y, z] = findings.mass->inertia;
    mass = Json::object({{"area", findings.mass->area},
                         {"volume", findings.mass->volume},
                         {"centroid", point(findings.mass->centroid)},
                         {"inertia", Json::array({point(x), point(y), point(z)})}});
  }
  std::vector<Json> parts;
  parts.reserve(findings.parts.size());
  for (const ListedPart& part : findings.parts) {
    parts.push_back(Json::object(
        {{"name", part.name}, {"triangles", part.triangles}, {"instances", part.instances}}));
  }
  return Json::object({{"version", 1},
                       {"triangles", summary.triangles},
                       {"vertices", summary.vertices},
                       {"min", summary.bounds ? point(summary.bounds->min) : Json()},
                       {"max", summary.bounds ? point(summary.bounds->max) : Json()},
                       {"unit", findings.unit.empty() ? Json() : Json(findings.unit)},
                       {"area", summary.area},
                       {"volume", findings.volume ? Json(*findings.volume) : Json()},
                       {"mass", mass},
                       {"closed", summary.closed},
                       {"closed_if_welded", findings.closed_if_welded},
                       {"open_edges", summary.open_edges},
                       {"non_manifold_edges", summary.non_manifold_edges},
                       {"clashing_edges", summary.clashing_edges},
                       {"degenerate_triangles", summary.degenerate_triangles},
                       {"non_finite_triangles", summary.non_finite_triangles},
                       {"measured_by_part", findings.by_part},
                       {"instances", findings.instances},
                       {"parts", Json::array(parts)}})
      .text();
}

std::string parts_text(const std::vector<ListedPart>& parts) {
  constexpr std::size_t most_listed = 200;
  const auto cell = [](std::string text) {
    return text.insert(0, 11 - std::min<std::size_t>(text.size(), 10), ' ');
  };
  std::string text = '\n' + cell("part") + cell("triangles") + cell("instances") + "  name\n";
  for (std::size_t i = 0; i < std::min(parts.size(), most_listed); ++i) {
    for (const std::size_t count : {i, parts[i].triangles, parts[i].instances}) {
      text += cell(std::to_string(count));
    }
    if (!parts[i].name.empty()) text += "  ";
    for (const char c : parts[i].name) text += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    text += '\n';
  }
  if (parts.size() <= most_listed) return text;
  return text + "and " + counted(parts.size() - most_listed, "more part") +
         ", which --json lists\n";
}

std::string findings_text(const Findings& findings) {
  const io::MeshSummary& summary = findings.summary;
  std::string text;
  const auto line = [&text](std::string label, const std::string& value) {
    label.resize(11, ' ');
    text += label + value + '\n';
  };
  const auto point = [](const Double3& p) {
    return real_text(p[0]) + ", " + real_text(p[1]) + ", " + real_text(p[2]);
  };
  line("triangles", std::to_string(summary.triangles));
  line("vertices", std::to_string(summary.vertices));
  if (summary.bounds) {
    line("min", point(summary.bounds->min));
    line("max", point(summary.bounds->max));
  }
  if (!findings.unit.empty()) line("unit", findings.unit);
  if (!findings.by_part || !std::isnan(summary.area)) line("area", real_text(summary.area));
  if (findings.volume) line("volume", real_text(*findings.volume));

  std::string watertight = summary.closed ? "yes" : "no";
  if (summary.open_edges != 0) watertight += " (" + counted(summary.open_edges, "open edge") + ")";
  if (!summary.closed && findings.closed_if_welded) {
    watertight += ", but only by rounding: --weld mends it";
  }
  line("watertight", watertight);

  const auto fault = [&line](std::size_t count, const char* noun, const char* what) {
    if (count != 0) line("fault", counted(count, noun) + what);
  };
  fault(summary.non_manifold_edges, "non-manifold edge", ", with more than two triangles");
  fault(summary.clashing_edges, "edge", " where the triangles' winding clashes");
  fault(summary.degenerate_triangles, "degenerate triangle", ", with no area");
  fault(summary.non_finite_triangles, "triangle", " with a NaN or infinite vertex");
  if (findings.volume.value_or(0) < 0) line("fault", "the triangles face inwards");
  if (summary.triangles > 1)
    line("unchecked", "self-intersections, which 'kerf intersections' lists");
  if (const std::optional<MassProperties>& mass = findings.mass) {
    line("mass",
         real_text(mass->volume) + " at density 1, within an area of " + real_text(mass->area));
    line("centroid", point(mass->centroid));
    for (std::size_t k = 0; k < 3; ++k) line(k == 0 ? "inertia" : "", point(mass->inertia[k]));
  }
  if (findings.plain || findings.parts.empty()) return text;

  line("parts", std::to_string(findings.parts.size()));
  line("instances",
       std::to_string(findings.instances) + (findings.by_part ? ", each measured by itself" : ""));
  return text + parts_text(findings.parts);
}

Command info_command() {
  const auto flags = std::make_shared<InfoFlags>();
  Command command{
      "info",
      "Measure a mesh, list its parts and say what is wrong; needs no OpenCL device",
      "For an STL, vertices are distinct positions. A mesh is watertight (\"closed\" in JSON) if,\n"
      "once vertices at exactly equal positions are joined, every edge has an even number of\n"
      "triangles. It is consistently wound if there is no edge where the winding clashes.\n"
      "Faults do not change the exit status. It does not look for self-intersections, which\n"
      "'kerf intersections MESH' lists.\n\n"
      "Area and volume go by the triangles as they are written. The mass, its centroid and the\n"
      "inertia tensor about that are the solid's, however it is wound.\n\n"
      "The figures are of all instances together. Where instances make more than 33 million\n"
      "triangles, each is measured by itself, and those that touch are not joined.\n\n"
      "Examples:\n"
      "  kerf info part.stl\n"
      "  kerf info part.stl --weld-tolerance 0.001\n"
      "  kerf info gearbox.step --deflection 0.01\n"
      "  kerf info scan.obj --json",
      {{"--json", "", "Write JSON", set_flag(flags->json)}, deflection_option(flags->reading)},
      [flags] {
        const Findings findings = examine(*flags);
        print(flags->json ? findings_json(findings) : findings_text(findings));
      }};
  add_mesh_file_options(command, flags->mesh);
  return command;
}

const CommandEntry info_entry(80, info_command);

}  // namespace
}  // namespace kerf::cli
