#include <memory>

#include "commands.hpp"
#include "json.hpp"
#include "kerf/io/mesh_data.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

struct InfoFlags {
  std::string mesh;
  bool json = false;
};

std::string summary_json(const io::MeshSummary& summary) {
  const auto point = [](const Double3& p) { return Json::array({p[0], p[1], p[2]}); };
  return Json::object({{"version", 1},
                       {"triangles", summary.triangles},
                       {"vertices", summary.vertices},
                       {"min", summary.bounds ? point(summary.bounds->min) : Json()},
                       {"max", summary.bounds ? point(summary.bounds->max) : Json()},
                       {"closed", summary.closed},
                       {"open_edges", summary.open_edges},
                       {"non_finite_triangles", summary.non_finite_triangles}})
      .text();
}

std::string summary_text(const io::MeshSummary& summary) {
  const auto point = [](const Double3& p) {
    return real_text(p[0]) + ", " + real_text(p[1]) + ", " + real_text(p[2]) + '\n';
  };
  std::string text = "triangles  " + std::to_string(summary.triangles);
  if (summary.non_finite_triangles != 0) {
    text += " (" + std::to_string(summary.non_finite_triangles) + " with a NaN or infinite vertex)";
  }
  text += "\nvertices   " + std::to_string(summary.vertices) + '\n';
  if (summary.bounds) {
    text += "min        " + point(summary.bounds->min) + "max        " + point(summary.bounds->max);
  }
  text += summary.closed ? "closed     yes" : "closed     no";
  if (summary.open_edges != 0) text += " (" + counted(summary.open_edges, "open edge") + ")";
  return text + '\n';
}

}  // namespace

Command info_command() {
  const auto flags = std::make_shared<InfoFlags>();
  return {"info",
          "Count and measure a mesh; needs no OpenCL device",
          "For an STL, vertices are distinct positions. A mesh is closed if, once vertices at\n"
          "exactly equal positions are joined, every edge has an even number of triangles.\n\n"
          "Examples:\n"
          "  kerf info part.stl\n"
          "  kerf info scan.obj --json",
          {{"MESH", "", "An STL or OBJ file", set_text(flags->mesh), true},
           {"--json", "", "Write JSON", set_flag(flags->json)}},
          [flags] {
            const io::MeshSummary summary = io::summarize(io::read_mesh(flags->mesh));
            print(flags->json ? summary_json(summary) : summary_text(summary));
          }};
}

}  // namespace kerf::cli
