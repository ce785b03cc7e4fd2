#include "kerf/frames.hpp"

#include <algorithm>
#include <memory>

#include "command.hpp"
#include "kerf/io/mesh_data.hpp"
#include "output.hpp"
#include "query.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

struct FramesFlags {
  MeshFlags mesh;
  io::ReadOptions reading;
  std::string per = "triangle";
  std::string weight;
  std::optional<double> crease;
  bool join_vertices = false;
  std::string output;
  QueryFlags query;
};

struct FrameRow {
  Float3 normal;
  Float3 tangent;
  Float3 bitangent;
  float sign;
  std::uint8_t flags;
};

FrameViews views_of(std::vector<FrameRow>& rows) {
  if (rows.empty()) return {};
  const auto view = [&](auto* first, std::size_t width) {
    return MutableView(first, rows.size(), width, sizeof(FrameRow));
  };
  FrameRow& row = rows[0];
  return {view(row.normal.data(), 3), view(row.tangent.data(), 3), view(row.bitangent.data(), 3),
          view(&row.sign, 1), view(&row.flags, 1)};
}

std::vector<FrameRow> find_frames(const Context& context, const io::MeshData& mesh,
                                  const FramesFlags& flags) {
  FrameInput input{mesh.vertices};
  if (!mesh.soup) input.triangles = mesh.triangles;
  if (!mesh.uv_triangles.empty()) {
    input.uvs = mesh.uvs;
    input.uv_triangles = mesh.uv_triangles;
  }
  std::vector<FrameRow> rows;
  if (flags.per == "triangle") {
    rows.resize(mesh.triangle_count());
    triangle_frames(context, input, views_of(rows));
    return rows;
  }

  const Topology topology(context, input, {.weld = flags.join_vertices || flags.mesh.weld});
  SmoothOptions options{.crease_degrees = flags.crease.value_or(180)};
  if (flags.weight == "area") options.weighting = Weighting::area;
  if (flags.weight == "equal") options.weighting = Weighting::equal;
  if (flags.per == "corner") {
    rows.resize(3 * mesh.triangle_count());
    topology.corner_frames(mesh.vertices, views_of(rows), options);
    return rows;
  }
  rows.resize(mesh.vertices.size());
  topology.vertex_frames(mesh.vertices, views_of(rows), options);
  if (!mesh.soup) return rows;

  // A soup's vertices are its distinct positions, and each takes its first corner with an area.
  std::vector<FrameRow> distinct;
  const Array<std::uint32_t> numbers = topology.welded_vertices();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (numbers[i] == distinct.size()) distinct.push_back(rows[i]);
    if (rows[i].flags < distinct[numbers[i]].flags) distinct[numbers[i]] = rows[i];
  }
  return distinct;
}

void run_frames(const FramesFlags& flags) {
  if (flags.per == "triangle" && !flags.weight.empty()) {
    throw UsageError("--weight needs --per vertex or --per corner");
  }
  if (flags.per == "triangle" && flags.join_vertices) {
    throw UsageError("--join-vertices needs --per vertex or --per corner");
  }
  if (flags.crease && flags.per != "corner") throw UsageError("--crease needs --per corner");
  refuse_overwrite(flags.output, {flags.mesh.path});
  refuse_overwrite(flags.query.trace, {flags.mesh.path, flags.output});

  constexpr auto integer = io::ColumnType::integer;
  std::vector<io::Column> columns = {{flags.per, integer}};
  for (const char* name : {"nx", "ny", "nz", "tx", "ty", "tz", "bx", "by", "bz"}) {
    columns.push_back({name});
  }
  for (const char* name : {"sign", "degenerate", "no_area"}) columns.push_back({name, integer});
  TableOutput table(flags.output, columns);
  const io::MeshData mesh = read_mesh_file(flags.mesh, flags.reading);
  Query query(flags.query);
  std::vector<FrameRow> rows = find_frames(query.context(), mesh, flags);

  std::vector<std::array<std::int8_t, 3>> marks;
  marks.reserve(rows.size());
  std::uint64_t no_area = 0;
  std::uint64_t no_uv_area = 0;
  for (const FrameRow& row : rows) {
    const bool flat = (row.flags & Frames::no_area) != 0;
    marks.push_back({static_cast<std::int8_t>(row.sign), static_cast<std::int8_t>(row.flags != 0),
                     static_cast<std::int8_t>(flat)});
    no_area += flat ? 1 : 0;
    no_uv_area += (row.flags & Frames::no_uv_area) != 0 ? 1 : 0;
  }
  if (!rows.empty()) {
    const FrameViews views = views_of(rows);
    table.append({numbered(0, rows.size()), views.normal, views.tangent, views.bitangent, marks});
  }
  table.finish();
  if (no_area != 0) report(flags.mesh.path + ": " + counted(no_area, "frame") + " with no area");
  if (mesh.uv_triangles.empty()) {
    report(flags.mesh.path + ": there are no UVs, so tangents and bitangents are arbitrary");
  } else if (no_uv_area != 0) {
    report(flags.mesh.path + ": " + counted(no_uv_area, "frame") + " with no UV area");
  }
  query.finish(counted(rows.size(), flags.per + " frame"));
}

Command frames_command() {
  const auto flags = std::make_shared<FramesFlags>();
  Command command{
      "frames",
      "Find the normals, tangents and bitangents of a mesh",
      "The table has the columns triangle (or vertex, or corner), nx,ny,nz,tx,ty,tz,bx,by,bz,\n"
      "sign,degenerate,no_area. The tangent points along increasing u, and sign is -1 where the\n"
      "UVs are mirrored. Vertices and corners get smooth normals and MikkTSpace tangents.\n"
      "--weld implies --join-vertices, and the vertices of an STL are always joined.\n\n"
      "Examples:\n"
      "  kerf frames part.obj -o frames.csv\n"
      "  kerf frames part.obj --per corner --crease 30\n"
      "  kerf frames scan.stl --per vertex --weight area",
      {{"--per", "WHAT", "triangle (default), vertex or corner",
        set_choice(flags->per, {"triangle", "vertex", "corner"})},
       {"--weight", "HOW", "What a triangle counts for in a normal: angle (default), area or equal",
        set_choice(flags->weight, {"angle", "area", "equal"})},
       {"--crease", "DEGREES", "Keep edges sharp whose two normals differ by more than this",
        [flags](const std::string& text) {
          parse_numbers(text, {&flags->crease.emplace(), 1});
          if (*flags->crease < 0) throw UsageError("the angle cannot be negative");
        }},
       {"--join-vertices", "", "Smooth across vertices at exactly equal positions; none moves",
        set_flag(flags->join_vertices)},
       table_option(flags->output),
       deflection_option(flags->reading)},
      [flags] { run_frames(*flags); }};
  add_mesh_file_options(command, flags->mesh);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry frames_entry(60, frames_command);

}  // namespace
}  // namespace kerf::cli
