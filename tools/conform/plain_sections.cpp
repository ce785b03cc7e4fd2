#include "conform/plain_sections.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace kerf::conform {
namespace {

Answer section_tables() {
  return {{"section_loops", "plane", {"instance", "points", "closed", "area", "outline"}},
          {"section_points", "plane", {"triangle", "x", "y", "z"}}};
}

using CutEdge = std::array<Double3, 2>;  // Its end below the plane, and its end above.

struct PlainSegment {
  std::uint32_t triangle = 0;
  CutEdge from{}, to{};
};

struct PlainLoop {
  std::vector<PlainSegment> segments;
  bool closed = false;
  std::vector<Double3> points{};
  double area = 0;
};

struct PlainPlane {
  Double3 normal;
  double length;
  double offset;

  [[nodiscard]] double height(const Double3& p) const {
    return normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2] - offset;
  }

  [[nodiscard]] Double3 point_on(const CutEdge& edge) const {
    const auto& [a, b] = edge;
    const double share = height(a) / (height(a) - height(b));
    return {a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]),
            a[2] + share * (b[2] - a[2])};
  }

  // Twice the signed area of a triangle in the plane, and the product of its sides at `o`.
  [[nodiscard]] Double2 corner(const Double3& o, const Double3& a, const Double3& b) const {
    Double2 sums{};
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t i = (k + 1) % 3;
      const std::size_t j = (k + 2) % 3;
      sums[0] +=
          normal[k] / length * ((a[i] - o[i]) * (b[j] - o[j]) - (a[j] - o[j]) * (b[i] - o[i]));
      sums[1] += (a[k] - o[k]) * (b[k] - o[k]);
    }
    return sums;
  }

  [[nodiscard]] bool surrounds(const PlainLoop& loop, const Double3& p) const {
    double angle = 0;
    for (std::size_t k = 0; k < loop.points.size(); ++k) {
      const auto [sine, cosine] =
          corner(p, loop.points[k], loop.points[(k + 1) % loop.points.size()]);
      angle += std::atan2(sine, cosine);
    }
    return angle > 3;
  }
};

std::vector<PlainSegment> cut_triangles(const std::vector<Double3>& corners,
                                        const PlainPlane& plane) {
  std::vector<PlainSegment> segments;
  for (std::size_t i = 0; i < corners.size() / 3; ++i) {
    PlainSegment segment{static_cast<std::uint32_t>(i)};
    int crossed = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const Double3& a = corners[3 * i + k];
      const Double3& b = corners[3 * i + (k + 1) % 3];
      if (plane.height(a) > 0 && plane.height(b) <= 0) {
        segment.from = {b, a};
        ++crossed;
      } else if (plane.height(a) <= 0 && plane.height(b) > 0) {
        segment.to = {a, b};
        ++crossed;
      }
    }
    if (crossed == 2) segments.push_back(segment);
  }
  return segments;
}

// A closed loop ends with its lowest triangle that has a length, and loops are in the order of that
// triangle, or of an open chain's first.
std::vector<PlainLoop> chain_segments(const std::vector<PlainSegment>& segments,
                                      const PlainPlane& plane) {
  std::map<CutEdge, PlainSegment> unused;
  std::set<CutEdge> reached;
  for (const PlainSegment& segment : segments) {
    unused[segment.from] = segment;
    reached.insert(segment.to);
  }
  std::vector<PlainLoop> loops;
  for (const bool closed : {false, true}) {
    for (const PlainSegment& first : segments) {
      if (!unused.contains(first.from) || reached.contains(first.from) != closed) continue;
      PlainLoop& loop = loops.emplace_back(PlainLoop{{}, closed});
      for (auto at = unused.extract(first.from); at; at = unused.extract(at.mapped().to)) {
        loop.segments.push_back(at.mapped());
      }
      const auto last = std::ranges::min_element(loop.segments, {}, [&](const PlainSegment& s) {
        return std::pair(s.from[0] == s.to[0] && plane.height(s.from[0]) == 0, s.triangle);
      });
      if (closed) std::rotate(loop.segments.begin(), last + 1, loop.segments.end());
    }
  }
  std::ranges::sort(loops, {}, [](const PlainLoop& loop) {
    return (loop.closed ? loop.segments.back() : loop.segments.front()).triangle;
  });
  for (PlainLoop& loop : loops) {
    for (const PlainSegment& s : loop.segments) loop.points.push_back(plane.point_on(s.from));
    if (!loop.closed) loop.points.push_back(plane.point_on(loop.segments.back().to));
    for (std::size_t k = 2; loop.closed && k < loop.points.size(); ++k) {
      loop.area += plane.corner(loop.points[0], loop.points[k - 1], loop.points[k])[0] / 2;
    }
  }
  return loops;
}

std::optional<std::size_t> smallest_round(const PlainLoop& hole,
                                          const std::vector<PlainLoop>& loops,
                                          const PlainPlane& plane) {
  std::optional<std::size_t> best;
  for (std::size_t k = 0; hole.area < 0 && k < loops.size(); ++k) {
    if (loops[k].area < -hole.area || (best && loops[*best].area <= loops[k].area)) continue;
    const auto held = std::ranges::count_if(
        hole.points, [&](const Double3& p) { return plane.surrounds(loops[k], p); });
    if (2 * static_cast<std::size_t>(held) > hole.points.size()) best = k;
  }
  return best;
}

void add_record(Table& table, const Row& record, const Row& slack) {
  table.rows.back().insert(table.rows.back().end(), record.begin(), record.end());
  table.slack.back().insert(table.slack.back().end(), slack.begin(), slack.end());
}

}  // namespace

Answer section_answer(const Sections& sections) {
  const auto loop_offsets = sections.loop_offsets.to_vector();
  const auto point_offsets = sections.point_offsets.to_vector();
  const auto instance = sections.instance.to_vector();
  const auto closed = sections.closed.to_vector();
  const auto area = sections.area.to_vector();
  const auto outline = sections.outline.to_vector();
  const auto point = sections.point.to_vector();
  const auto triangle = sections.triangle.to_vector();
  const auto real = [](auto number) { return static_cast<double>(number); };
  std::vector<Row> loops;
  for (std::size_t i = 0; i < closed.size(); ++i) {
    loops.push_back({real(instance.at(i)), real(point_offsets.at(i + 1) - point_offsets[i]),
                     real(closed[i]), area.at(i), real(outline.at(i))});
  }
  std::vector<Row> points;
  for (std::size_t i = 0; i < point.size(); ++i) {
    points.push_back({real(triangle.at(i)), point[i][0], point[i][1], point[i][2]});
  }
  std::vector<std::uint64_t> first_points;
  first_points.reserve(loop_offsets.size());
  for (const std::uint64_t loop : loop_offsets) first_points.push_back(point_offsets.at(loop));
  Answer answer = section_tables();
  answer[0].rows = cut_into_lists(loops, loop_offsets);
  answer[1].rows = cut_into_lists(points, first_points);
  return answer;
}

Answer plain_sections(const std::vector<std::vector<Double3>>& instances, const Double3& normal,
                      const std::vector<double>& heights, double slack) {
  const auto [x, y, z] = normal;
  const double length = std::sqrt(x * x + y * y + z * z);
  Answer answer = section_tables();
  for (const double height : heights) {
    const PlainPlane plane{normal, length, height * length};
    for (Table& table : answer) {
      table.rows.emplace_back();
      table.slack.emplace_back();
    }
    std::size_t before = 0;
    for (std::size_t instance = 0; instance < instances.size(); ++instance) {
      const auto loops = chain_segments(cut_triangles(instances[instance], plane), plane);
      for (const PlainLoop& loop : loops) {
        double perimeter = 0;
        for (std::size_t k = 0; k < loop.points.size(); ++k) {
          const Double3& p = loop.points[k];
          const Double3& next = loop.points[(k + 1) % loop.points.size()];
          perimeter += std::sqrt(plane.corner(p, next, next)[1]);
          const std::uint32_t triangle =
              k < loop.segments.size() ? loop.segments[k].triangle : miss;
          add_record(answer[1], {static_cast<double>(triangle), p[0], p[1], p[2]},
                     {0, slack, slack, slack});
        }
        const auto outline = smallest_round(loop, loops, plane);
        add_record(answer[0],
                   {static_cast<double>(instance), static_cast<double>(loop.points.size()),
                    loop.closed ? 1.0 : 0.0, loop.area,
                    static_cast<double>(outline ? before + *outline : miss)},
                   {0, 0, 0, slack * (perimeter + slack), 0});
      }
      before += loops.size();
    }
  }
  return answer;
}

}  // namespace kerf::conform
