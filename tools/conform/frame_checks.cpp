#include <map>

#include "conform/checks.hpp"
#include "conform/plain_frames.hpp"
#include "conform/scenes.hpp"

namespace kerf::conform {
namespace {

Table frame_table(const std::string& item) {
  return {
      "frames", item, {"nx", "ny", "nz", "tx", "ty", "tz", "bx", "by", "bz", "sign", "degenerate"}};
}

Answer frame_answer(const std::string& item, const Frames& found) {
  Table table = frame_table(item);
  const std::array vectors{found.normal.to_vector(), found.tangent.to_vector(),
                           found.bitangent.to_vector()};
  const auto sign = found.sign.to_vector();
  const auto flags = found.degenerate.to_vector();
  for (std::size_t i = 0; i < flags.size(); ++i) {
    Row& row = table.rows.emplace_back();
    for (const auto& field : vectors) row.insert(row.end(), field.at(i).begin(), field.at(i).end());
    append(row, {sign.at(i), static_cast<double>(flags[i])});
  }
  return {table};
}

// The tangent of a degenerate triangle is arbitrary, so only the digest checks it.
void add_frame(Table& table, const frames::Reference& frame, unsigned flags, double slack) {
  const frames::Vector tangent = flags == 0 ? frame.tangent : frames::Vector{};
  Row& row = table.rows.emplace_back();
  for (const frames::Vector& v :
       {frame.normal, tangent, frame.normal.cross(tangent) * frame.sign}) {
    append(row, {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)});
  }
  append(row, {flags == 0 ? frame.sign : 1, static_cast<double>(flags)});
  const double t = flags == 0 ? slack : 1;
  table.slack.push_back({slack, slack, slack, t, t, t, 2 * t, 2 * t, 2 * t, 0, 0});
}

Answer plain_triangle_frames(const Soup& soup, const std::vector<Float2>& uvs, bool loose) {
  const auto has_area = [](const Float3& a, const Float3& b, const Float3& c) {
    using frames::wide;
    const long double area = (wide(b) - wide(a)).cross(wide(c) - wide(a)).length();
    return area > 0 && std::isfinite(area);
  };
  const auto uv = [&](std::size_t corner) { return Float3{uvs[corner][0], uvs[corner][1], 0}; };
  Table table = frame_table("triangle");
  for (std::size_t c = 0; c < soup.size(); c += 3) {
    frames::Reference frame = frames::reference(&soup[c], &uvs[c]);
    unsigned flags = has_area(uv(c), uv(c + 1), uv(c + 2)) ? 0 : Frames::no_uv_area;
    if (!has_area(soup[c], soup[c + 1], soup[c + 2])) {
      flags |= Frames::no_area;
      frame.normal = {0, 0, 1};
    }
    add_frame(table, frame, flags, loose ? 0x1p-19 : 0x1p-21);
  }
  return {table};
}

// Coordinates have so few bits that the reference's areas are exact in a double.
void frames_triangles(Trial& trial) {
  Dice dice(1);
  Soup soup;
  std::vector<Float2> uvs;
  for (int i = 0; i < trial.sized(30'011, 23); ++i) {
    Soup p = snapped({dice.point(1), dice.point(1), dice.point(1)}, 20);
    Soup uv = snapped({dice.point(1), dice.point(1), dice.point(1)}, 20);
    // Three points in line, or a sliver as thin as their bits allow.
    const auto flatten = [](Soup& corners, float width) {
      corners[2] = step(step(corners[1], 1, step(corners[1], -1, corners[0])), width, {1, -1, 1});
    };
    if (i % 7 == 1 || i % 7 == 2) flatten(p, i % 7 == 1 ? 0 : 0x1p-20F);
    if (i % 5 == 3 || i % 5 == 4) flatten(uv, i % 5 == 3 ? 0 : 0x1p-20F);
    if (i % 17 == 5) p[1][2] = i % 2 == 0 ? NAN : endless;
    if (i % 19 == 6) uv[0][1] = NAN;
    append(soup, placed(p, std::ldexp(1.0F, dice.whole(-100, 100))));
    for (const Float3& q : placed(uv, std::ldexp(1.0F, dice.whole(-100, 100)))) {
      uvs.push_back({q[0], q[1]});
    }
  }
  for (const std::size_t corners : {std::size_t{0}, std::size_t{3}, soup.size()}) {
    const Soup part(soup.data(), soup.data() + corners);
    trial.expect(std::to_string(corners / 3) + " triangles",
                 frame_answer("triangle",
                              triangle_frames(trial.context(), part, View(uvs).slice(0, corners))),
                 [&] { return plain_triangle_frames(part, uvs, trial.loose()); });
  }
}

void frames_indexed(Trial& trial) {
  const Context& context = trial.context();
  const workloads::IndexedMesh ball = lumpy_ball(trial.sized(7, 1));
  const std::vector<Float2> uvs = {{0, 0}, {1, 0}, {0.25F, 1}, {0.5F, -2}, {0, 0}};
  Dice dice(2);
  std::vector<Triangle> uv_triangles(ball.triangles.size());
  std::vector<Float2> corner_uvs;
  for (Triangle& triangle : uv_triangles) {
    for (std::uint32_t& index : triangle) {
      index = dice.below(16) == 0 ? miss : static_cast<std::uint32_t>(dice.below(uvs.size()));
      corner_uvs.push_back(index == miss ? Float2{NAN, NAN} : uvs[index]);
    }
  }
  const Array<Float3> positions(context, Memory::device, ball.vertices);
  Frames found(context, Memory::device);
  triangle_frames(context, {positions, uvs, ball.triangles, uv_triangles}, found);
  trial.expect("with indices of their own for UVs", frame_answer("triangle", found), [&] {
    return plain_triangle_frames(workloads::soup(ball), corner_uvs, trial.loose());
  });
}

void frames_smooth(Trial& trial) {
  const frames::Sheet sheet(trial.sized(13, 2));
  const Topology topology(trial.context(), {sheet.soup, sheet.uvs});
  const auto plain = [&](const SmoothOptions& options) {
    Table table = frame_table("corner");
    for (const frames::Reference& frame :
         frames::smooth_reference(sheet.soup, sheet.uvs, options)) {
      add_frame(table, frame, 0, trial.loose() ? 0x1p-17 : 0x1p-19);
    }
    return Answer{table};
  };
  for (const auto& [weighting, crease] :
       {std::pair{Weighting::angle, 35}, {Weighting::area, 180}, {Weighting::equal, 0}}) {
    const SmoothOptions options{{}, weighting, static_cast<double>(crease)};
    trial.expect("a crease of " + std::to_string(crease) + " degrees",
                 frame_answer("corner", topology.corner_frames(sheet.soup, options)),
                 [&] { return plain(options); });
  }
  // In a soup, each position has one corner.
  const Frames smooth = topology.vertex_frames(sheet.soup);
  trial.expect("vertices", frame_answer("corner", smooth), [&] { return plain({}); });
  trial.expect(
      "given normals",
      frame_answer("corner", topology.corner_frames(sheet.soup, {.corner_normals = smooth.normal})),
      [&] { return plain({}); });
}

// A sheet and its own back, so that four triangles meet at an edge. Their normals keep them apart.
void frames_two_sided(Trial& trial) {
  const frames::Sheet front(trial.sized(6, 2));
  const Soup back(front.soup.rbegin(), front.soup.rend());
  const std::vector<Float2> back_uvs(front.uvs.rbegin(), front.uvs.rend());
  std::vector<frames::Reference> wanted = frames::smooth_reference(front.soup, front.uvs, {});
  append(wanted, frames::smooth_reference(back, back_uvs, {}));
  Soup soup = front.soup;
  std::vector<Float2> uvs = front.uvs;
  append(soup, back);
  append(uvs, back_uvs);
  const auto normals_of = [&](const Soup& side) {
    return Topology(trial.context(), {side}).corner_frames(side).normal.to_vector();
  };
  std::vector<Float3> normals = normals_of(front.soup);
  append(normals, normals_of(back));
  const Topology topology(trial.context(), {soup, uvs});
  trial.expect("both sides",
               frame_answer("corner", topology.corner_frames(soup, {.corner_normals = normals})),
               [&] {
                 Table table = frame_table("corner");
                 for (const frames::Reference& frame : wanted) add_frame(table, frame, 0, 0x1p-17);
                 return Answer{table};
               });
}

Answer topology_answer(const std::vector<std::uint32_t>& welded,
                       const std::vector<Triangle>& adjacent) {
  Table across{"adjacent_triangles", "triangle", {"ab", "bc", "ca"}};
  for (const Triangle& three : adjacent) across.rows.emplace_back(three.begin(), three.end());
  return {column_table("welded_vertices", "position", welded), across};
}

// The nth triangle along an edge is the neighbour of the nth that runs against it.
Answer plain_topology(const Soup& soup) {
  std::map<Float3, std::uint32_t> numbers;
  std::vector<std::uint32_t> welded;
  std::uint32_t count = 0;
  for (const Float3& p : soup) {
    const bool equals_none = std::isnan(p[0]) || std::isnan(p[1]) || std::isnan(p[2]);
    welded.push_back(equals_none ? count : numbers.emplace(p, count).first->second);
    if (welded.back() == count) ++count;
  }
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> edges;
  for (std::uint32_t c = 0; c < soup.size(); ++c) {
    const std::uint32_t* v = &welded[c - c % 3];
    if (v[0] != v[1] && v[1] != v[2] && v[2] != v[0])
      edges[{v[c % 3], v[(c + 1) % 3]}].push_back(c);
  }
  std::vector<Triangle> adjacent(soup.size() / 3, {miss, miss, miss});
  for (const auto& [ends, along] : edges) {
    const auto against = edges.find({ends.second, ends.first});
    if (against == edges.end()) continue;
    for (std::size_t n = 0; n < std::min(along.size(), against->second.size()); ++n) {
      adjacent[along[n] / 3].at(along[n] % 3) = against->second[n] / 3;
    }
  }
  return topology_answer(welded, adjacent);
}

void frames_topology(Trial& trial) {
  const Soup soup = hard_soup(trial.sized(17, 1));
  const Topology topology(trial.context(), {soup});
  trial.expect("a hard soup",
               topology_answer(topology.welded_vertices().to_vector(),
                               topology.adjacent_triangles().to_vector()),
               [&] { return plain_topology(soup); });
}

}  // namespace

std::vector<Check> frame_checks() {
  return {{"frames/triangles", frames_triangles, other_groups | little_memory},
          {"frames/indexed", frames_indexed},
          {"frames/smooth", frames_smooth},
          {"frames/two-sided", frames_two_sided},
          {"frames/topology", frames_topology}};
}

}  // namespace kerf::conform
