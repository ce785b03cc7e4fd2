#include <memory>

#include "command.hpp"
#include "json.hpp"
#include "output.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

struct InfoFlags {
  MeshFlags mesh;
  bool json = false;
};

struct Findings {
  io::MeshSummary summary;
  std::string unit;
  bool closed_if_welded = false;
  std::optional<double> volume;  // Unset where it has no meaning.
};

Findings examine(const MeshFlags& flags) {
  io::MeshData mesh = read_mesh_file(flags);
  Findings findings{io::summarize(mesh), mesh.unit};
  io::MeshSummary welded = findings.summary;
  if (!flags.weld && !welded.closed && io::weld(mesh).moved != 0) welded = io::summarize(mesh);
  findings.closed_if_welded = welded.closed;
  if (welded.closed && welded.clashing_edges == 0) findings.volume = welded.volume;
  return findings;
}

std::string findings_json(const Findings& findings) {
  const io::MeshSummary& summary = findings.summary;
  const auto point = [](const Double3& p) { return Json::array({p[0], p[1], p[2]}); };
  return Json::object({{"version", 1},
                       {"triangles", summary.triangles},
                       {"vertices", summary.vertices},
                       {"min", summary.bounds ? point(summary.bounds->min) : Json()},
                       {"max", summary.bounds ? point(summary.bounds->max) : Json()},
                       {"unit", findings.unit.empty() ? Json() : Json(findings.unit)},
                       {"area", summary.area},
                       {"volume", findings.volume ? Json(*findings.volume) : Json()},
                       {"closed", summary.closed},
                       {"closed_if_welded", findings.closed_if_welded},
                       {"open_edges", summary.open_edges},
                       {"non_manifold_edges", summary.non_manifold_edges},
                       {"clashing_edges", summary.clashing_edges},
                       {"degenerate_triangles", summary.degenerate_triangles},
                       {"non_finite_triangles", summary.non_finite_triangles}})
      .text();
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
  line("area", real_text(summary.area));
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
  return text;
}

Command info_command() {
  const auto flags = std::make_shared<InfoFlags>();
  Command command{
      "info",
      "Measure a mesh and say what is wrong with it; needs no OpenCL device",
      "For an STL, vertices are distinct positions. A mesh is watertight (\"closed\" in JSON) if,\n"
      "once vertices at exactly equal positions are joined, every edge has an even number of\n"
      "triangles. It is consistently wound if there is no edge where the winding clashes.\n"
      "Faults do not change the exit status.\n\n"
      "Examples:\n"
      "  kerf info part.stl\n"
      "  kerf info part.stl --weld-tolerance 0.001\n"
      "  kerf info scan.obj --json",
      {{"--json", "", "Write JSON", set_flag(flags->json)}},
      [flags] {
        const Findings findings = examine(flags->mesh);
        print(flags->json ? findings_json(findings) : findings_text(findings));
      }};
  add_mesh_file_options(command, flags->mesh);
  return command;
}

const CommandEntry info_entry(80, info_command);

}  // namespace
}  // namespace kerf::cli
