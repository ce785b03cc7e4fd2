#include "conform/plain_assembly.hpp"

#include <stdexcept>

#include "conform/plain_distances.hpp"

namespace kerf::conform {
namespace {

using frames::Vector;
using frames::wide;

// An instance, flattened.
struct Body {
  std::vector<Double3> corners;
  double blur = 0;  // How far rounding may move a point of it, for its own size.
  bool mirrored = false;
};

std::vector<Body> bodies_of(const HostAssembly& scene) {
  std::vector<Body> bodies;
  for (std::size_t i = 0; i < scene.instances.size(); ++i) {
    Body& body = bodies.emplace_back(Body{scene.corners_of(i)});
    for (const Double3& corner : body.corners) {
      const auto size = static_cast<double>((wide(corner) - wide(body.corners[0])).length());
      body.blur = std::max(body.blur, 0x1p-17 * size);
    }
    const auto row = [&](std::size_t k) {
      const auto& numbers = scene.instances[i].pose[k];
      return Vector{numbers[0], numbers[1], numbers[2]};
    };
    body.mirrored = row(0).dot(row(1).cross(row(2))) < 0;
  }
  return bodies;
}

template <class... Numbers>
Row row_of(Numbers... numbers) {
  return {static_cast<double>(numbers)...};
}

Answer mostly_clear(const Table& table) {
  if (4 * table.unclear.size() > table.rows.size()) {
    throw std::runtime_error("the reference for " + table.name + " is unclear too often");
  }
  return {table};
}

Table instance_hit_table() {
  return {"hits",
          "ray",
          {"instance", "triangle", "t", "u", "v", "side", "x", "y", "z", "nx", "ny", "nz"}};
}

Row hit_row(const InstanceHit& hit) {
  const auto [x, y, z] = hit.point;
  const auto [nx, ny, nz] = hit.normal;
  return {static_cast<double>(hit.instance),
          static_cast<double>(hit.triangle),
          hit.t,
          hit.u,
          hit.v,
          static_cast<double>(hit.side),
          x,
          y,
          z,
          nx,
          ny,
          nz};
}

struct PlainHit {
  Row row;
  Row slack;
};

// Adds the hit of a triangle, if any. Returns false if the ray is too near an edge or an end.
bool add_plain_hit(const DoubleRay& ray, const Body& body, std::size_t instance, std::size_t number,
                   std::vector<PlainHit>& hits) {
  const auto [a, b, c] = CornersFrom(ray.origin, body.corners, number).to;
  const long double length = wide(ray.direction).length();
  const Vector way = wide(ray.direction).unit();
  // Each weight is the line's distance from an edge times that edge's length, as the ray sees them.
  const std::array weights{way.dot(b.cross(c - b)), way.dot(c.cross(a - c)),
                           way.dot(a.cross(b - a))};
  const std::array doubts{body.blur * way.cross(c - b).length(),
                          body.blur * way.cross(a - c).length(),
                          body.blur * way.cross(b - a).length()};
  int positive = 0;
  int negative = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    positive += weights[k] > doubts[k] ? 1 : 0;
    negative += weights[k] < -doubts[k] ? 1 : 0;
  }
  if (positive != 0 && negative != 0) return true;
  if (positive + negative != 3) return false;
  const long double sum = weights[0] + weights[1] + weights[2];
  const Vector at = (a * weights[0] + b * weights[1] + c * weights[2]) * (1 / sum);
  const Vector normal = (b - a).cross(c - a).unit() * (body.mirrored ? -1 : 1);
  const long double t = at.dot(way) / length;
  const long double blur = body.blur / std::abs(normal.dot(way));
  if (std::min(std::abs(t - ray.t_min), std::abs(t - ray.t_max)) < blur / length) return false;
  if (t < ray.t_min || t > ray.t_max) return true;
  const Vector point = at + wide(ray.origin);
  hits.push_back({row_of(instance, number, t, weights[1] / sum, weights[2] / sum,
                         normal.dot(way) < 0 ? 1.0L : -1.0L, point.x, point.y, point.z, normal.x,
                         normal.y, normal.z),
                  row_of(0, 0, blur / length, doubts[1] / std::abs(sum), doubts[2] / std::abs(sum),
                         0, blur, blur, blur, 1e-4L, 1e-4L, 1e-4L)});
  return true;
}

// The lowest instance that holds the point, or a miss. Sets `clear` to false beside a surface.
std::uint32_t plain_holder(const std::vector<Body>& bodies, const Double3& point, bool& clear) {
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const double winding = std::abs(reference_winding(point, bodies[i].corners));
    clear = clear && std::abs(winding - 0.5) > 0.1 &&
            reference_distance(point, bodies[i].corners) > bodies[i].blur;
    if (winding > 0.5) return i;
  }
  return miss;
}

// The offset of a point, which is given from the ray's origin. Infinite beyond the ray's range.
long double cone_offset(const DoubleRay& ray, const SnapOptions& options, const Vector& point) {
  const Vector direction = wide(ray.direction);
  const long double t = point.dot(direction) / direction.dot(direction);
  const long double width =
      options.radius +
      t * direction.length() * std::tan(options.cone_angle * std::numbers::pi / 180);
  if (t < ray.t_min || t > ray.t_max || !(width > 0)) return INFINITY;
  return (point - direction * t).length() / width;
}

// The point of an edge with the least offset, by a ternary search of what is within the range.
Vector nearest_in_cone(const DoubleRay& ray, const SnapOptions& options, const Vector& a,
                       const Vector& b) {
  const Vector direction = wide(ray.direction);
  const auto share_at = [&](long double t) {
    return std::clamp((t * direction.dot(direction) - a.dot(direction)) / (b - a).dot(direction),
                      0.0L, 1.0L);
  };
  long double low = share_at(std::max(ray.t_min, 0.0) + 1e-9L);
  long double high = share_at(ray.t_max - 1e-9L);
  for (int step = 0; step < 60; ++step) {
    const long double one = low + (high - low) / 3;
    const long double other = high - (high - low) / 3;
    if (cone_offset(ray, options, a + (b - a) * one) <
        cone_offset(ray, options, a + (b - a) * other)) {
      high = other;
    } else {
      low = one;
    }
  }
  return a + (b - a) * low;
}

// What is left of a polygon within the region, grown by `margin` (Sutherland and Hodgman 1974).
std::vector<Vector> clipped(std::vector<Vector> polygon, const Region& region, double margin,
                            bool& cut) {
  for (const auto& [a, b, c, d] : region) {
    const Vector normal{a, b, c};
    const long double offset = d - margin * normal.length();
    std::vector<Vector> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vector& p = polygon[i];
      const Vector& q = polygon[(i + 1) % polygon.size()];
      const long double from = normal.dot(p) + offset;
      const long double to = normal.dot(q) + offset;
      cut = cut || from > 0;
      if (from <= 0) kept.push_back(p);
      if ((from <= 0) != (to <= 0)) kept.push_back(p + (q - p) * (from / (from - to)));
    }
    polygon = kept;
  }
  return polygon;
}

// Whether each triangle of a body is selected, or in one item whether the body is.
std::vector<bool> selected_in(const Body& body, const Region& region,
                              const SelectionOptions& options, double margin) {
  std::vector<bool> flags;
  for (std::size_t i = 0; i < body.corners.size(); i += 3) {
    bool cut = false;
    const bool meets =
        !clipped({wide(body.corners[i]), wide(body.corners[i + 1]), wide(body.corners[i + 2])},
                 region, margin, cut)
             .empty();
    flags.push_back(options.wholly_within ? !cut : meets);
  }
  if (options.triangles) return flags;
  const auto count = static_cast<std::size_t>(std::count(flags.begin(), flags.end(), true));
  return {count != 0 && (count == flags.size() || !options.wholly_within)};
}

}  // namespace

Answer hit_answer(const InstanceHitLists& lists) {
  std::vector<Row> records;
  for (const InstanceHit& hit : lists.hits) records.push_back(hit_row(hit));
  Table table = instance_hit_table();
  table.rows = cut_into_lists(records, lists.offsets.to_vector());
  return {table};
}

Answer hit_answer(const InstanceHits& closest) {
  Table table = instance_hit_table();
  for (const InstanceHit& hit : closest) table.rows.push_back(hit ? hit_row(hit) : Row());
  return {table};
}

Answer plain_instance_hits(const HostAssembly& scene, const std::vector<DoubleRay>& rays,
                           bool only_first) {
  const std::vector<Body> bodies = bodies_of(scene);
  Table table = instance_hit_table();
  for (const DoubleRay& ray : rays) {
    std::vector<PlainHit> hits;
    bool clear = true;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t k = 0; k < bodies[i].corners.size() / 3; ++k) {
        clear = add_plain_hit(ray, bodies[i], i, k, hits) && clear;
      }
    }
    std::ranges::sort(hits, {}, [](const PlainHit& hit) { return hit.row[2]; });
    for (std::size_t k = 1; k < hits.size(); ++k) {
      clear =
          clear && hits[k].row[2] - hits[k - 1].row[2] > hits[k].slack[2] + hits[k - 1].slack[2];
    }
    if (!clear) table.unclear.insert(table.rows.size());
    if (only_first && !hits.empty()) hits.resize(1);
    table.rows.emplace_back();
    table.slack.emplace_back();
    for (const PlainHit& hit : hits) {
      append(table.rows.back(), hit.row);
      append(table.slack.back(), hit.slack);
    }
  }
  return mostly_clear(table);
}

Answer point_answer(const InstancePoints& closest) {
  Table table{"closest_points", "point", {"instance", "triangle", "distance"}};
  for (std::size_t i = 0; i < closest.size(); ++i) {
    const InstancePoint found = closest[i];
    table.rows.push_back(row_of(found.instance, found.triangle, found.distance));
  }
  return {table};
}

Answer plain_instance_points(const HostAssembly& scene, const std::vector<Double3>& points) {
  const std::vector<Body> bodies = bodies_of(scene);
  Table table = point_answer({})[0];
  for (const Double3& point : points) {
    std::vector<std::array<double, 3>> all;  // A distance, an instance and a triangle.
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t k = 0; k < bodies[i].corners.size() / 3; ++k) {
        all.push_back({CornersFrom(point, bodies[i].corners, k).distance(), static_cast<double>(i),
                       static_cast<double>(k)});
      }
    }
    const auto [distance, instance, triangle] = std::ranges::min(all);
    Row slack{0, 0, bodies[static_cast<std::size_t>(instance)].blur / 8 + 0x1p-20 * distance};
    for (const auto& other : all) {
      if (other[0] > distance + slack[2] + bodies[static_cast<std::size_t>(other[1])].blur)
        continue;
      if (other[1] != instance) slack[0] = slack[1] = HUGE_VAL;
      if (other[2] != triangle) slack[1] = HUGE_VAL;
    }
    bool clear = true;
    const bool inside = plain_holder(bodies, point, clear) != miss;
    if (!clear) table.unclear.insert(table.rows.size());
    table.rows.push_back({instance, triangle, inside ? -distance : distance});
    table.slack.push_back(slack);
  }
  return mostly_clear(table);
}

Answer holder_answer(const Containment& containment) {
  Table table{"inside", "point", {"inside", "instance"}};
  for (std::size_t i = 0; i < containment.size(); ++i) {
    table.rows.push_back(row_of(containment.inside[i], containment.instance[i]));
  }
  return {table};
}

Answer plain_holders(const HostAssembly& scene, const std::vector<Double3>& points) {
  const std::vector<Body> bodies = bodies_of(scene);
  Table table = holder_answer({})[0];
  for (const Double3& point : points) {
    bool clear = true;
    const std::uint32_t holder = plain_holder(bodies, point, clear);
    if (!clear) table.unclear.insert(table.rows.size());
    table.rows.push_back({holder != miss ? 1.0 : 0.0, static_cast<double>(holder)});
  }
  return mostly_clear(table);
}

Answer snap_answer(const Snaps& snaps) {
  Table table{"snap", "ray", {"instance", "offset", "t", "x", "y", "z"}};
  for (std::size_t i = 0; i < snaps.size(); ++i) {
    const Snap snap = snaps[i];
    const auto [x, y, z] = snap.point;
    table.rows.push_back(snap ? row_of(snap.instance, snap.offset, snap.t, x, y, z) : Row());
  }
  return {table};
}

Answer plain_snaps(const HostAssembly& scene, const std::vector<DoubleRay>& rays,
                   const SnapOptions& options) {
  constexpr long double offset_slack = 0x1p-10;
  constexpr long double place_slack = 0x1p-6;
  struct Tried {
    long double offset;
    std::size_t instance;
    Vector point;
  };
  const std::vector<Body> bodies = bodies_of(scene);
  Table table = snap_answer({})[0];
  for (const DoubleRay& ray : rays) {
    std::vector<Tried> all;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t k = 0; k < bodies[i].corners.size(); ++k) {
        const Vector a = wide(bodies[i].corners[k]) - wide(ray.origin);
        const Vector b = wide(bodies[i].corners[k - k % 3 + (k + 1) % 3]) - wide(ray.origin);
        const Vector point = options.to == SnapTo::edge ? nearest_in_cone(ray, options, a, b) : a;
        all.push_back({cone_offset(ray, options, point), i, point});
      }
    }
    const Vector direction = wide(ray.direction);
    const auto depth = [&](const Tried& one) { return one.point.dot(direction.unit()); };
    Tried best = std::ranges::min(all, {}, &Tried::offset);
    const long double most = std::min(best.offset + 0x1p-8L, 1.0L);
    for (const Tried& other : all) {
      if (other.offset <= most && depth(other) < depth(best)) best = other;
    }
    const auto is_rival = [&](const Tried& other) {
      return other.offset < most + offset_slack && depth(other) < depth(best) + place_slack &&
             (other.instance != best.instance || (other.point - best.point).length() > place_slack);
    };
    if (std::abs(best.offset - most) < offset_slack || std::ranges::any_of(all, is_rival)) {
      table.unclear.insert(table.rows.size());
    }
    const auto [x, y, z] = best.point + wide(ray.origin);
    const long double t = best.point.dot(direction) / direction.dot(direction);
    table.rows.push_back(best.offset <= 1 ? row_of(best.instance, best.offset, t, x, y, z) : Row());
    table.slack.push_back(row_of(0, offset_slack, place_slack / direction.length(), place_slack,
                                 place_slack, place_slack));
  }
  return mostly_clear(table);
}

Answer selection_answer(const HostAssembly& scene, const Selection& selection, bool triangles) {
  std::vector<std::size_t> firsts{0};
  for (std::size_t i = 0; i < scene.instances.size(); ++i) {
    firsts.push_back(firsts.back() + (triangles ? scene.corners_of(i).size() / 3 : 1));
  }
  std::vector<int> flags(firsts.back());
  std::size_t next = 0;
  for (std::size_t i = 0; i < selection.size(); ++i) {
    const std::size_t place =
        firsts.at(selection.instance[i]) + (triangles ? selection.triangle[i] : 0);
    if (place < next) throw std::runtime_error("the selection is not in order");
    flags.at(place) = 1;
    next = place + 1;
  }
  return {column_table("select", "item", flags)};
}

Answer plain_selection(const HostAssembly& scene, const Region& region,
                       const SelectionOptions& options) {
  Table table = column_table("select", "item", std::vector<int>());
  for (const Body& body : bodies_of(scene)) {
    const std::vector<bool> least = selected_in(body, region, options, -body.blur);
    const std::vector<bool> most = selected_in(body, region, options, body.blur);
    for (std::size_t i = 0; i < least.size(); ++i) {
      if (least[i] != most[i]) table.unclear.insert(table.rows.size());
      table.rows.push_back({least[i] ? 1.0 : 0.0});
    }
  }
  return mostly_clear(table);
}

}  // namespace kerf::conform
