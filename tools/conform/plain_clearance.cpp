#include "conform/plain_clearance.hpp"

#include <tuple>

#include "conform/plain_distances.hpp"

namespace kerf::conform {
namespace {

// Where the nearest points of the two lines lie within both edges; otherwise an end is nearest.
long double across_edges(const frames::Vector& p, const frames::Vector& u, const frames::Vector& q,
                         const frames::Vector& v) {
  const frames::Vector normal = u.cross(v);
  const long double s = (q - p).cross(v).dot(normal) / normal.dot(normal);
  const long double t = (q - p).cross(u).dot(normal) / normal.dot(normal);
  return s > 0 && s < 1 && t > 0 && t < 1 ? (p + u * s - q - v * t).length() : INFINITY;
}

// The least distance from the corners and edges of triangle i to triangle j.
double from_edges(const std::vector<Double3>& a, std::size_t i, const std::vector<Double3>& b,
                  std::size_t j) {
  long double least = INFINITY;
  for (std::size_t k = 0; k < 3; ++k) {
    const CornersFrom seen(a[3 * i + k], b, j);
    const auto& to = seen.to;
    const frames::Vector edge = frames::wide(a[3 * i + (k + 1) % 3]) - frames::wide(a[3 * i + k]);
    least = std::min<long double>(least, seen.distance());
    const frames::Vector normal = (to[1] - to[0]).cross(to[2] - to[0]);
    const long double share = to[0].dot(normal) / edge.dot(normal);
    const frames::Vector in_plane = edge * share;
    bool pierces = share >= 0 && share <= 1;
    for (std::size_t m = 0; m < 3; ++m) {
      const frames::Vector side = to[(m + 1) % 3] - to[m];
      least = std::min(least, across_edges({}, edge, to[m], side));
      pierces = pierces && side.cross(in_plane - to[m]).dot(normal) > 0;
    }
    if (pierces) return 0;
  }
  return static_cast<double>(least);
}

// The box of a triangle, which is empty unless the triangle is finite.
struct TriangleBox {
  explicit TriangleBox(const Double3* corners) {
    for (std::size_t k = 0; k < 3; ++k) {
      std::tie(low[k], high[k]) = std::minmax({corners[0][k], corners[1][k], corners[2][k]});
      finite = finite && std::isfinite(corners[0][k] + corners[1][k] + corners[2][k]);
    }
  }

  [[nodiscard]] bool is_within(double reach, const TriangleBox& other) const {
    for (std::size_t k = 0; k < 3; ++k) {
      if (low[k] - other.high[k] > reach || other.low[k] - high[k] > reach) return false;
    }
    return finite && other.finite;
  }

  Double3 low{};
  Double3 high{};
  bool finite = true;
};

bool plainly_inside(const Double3& point, const std::vector<Double3>& part) {
  return std::abs(reference_winding(point, part)) > 0.5;
}

std::string fault_text(const std::string& what, double found, double wanted) {
  return what + " is " + std::to_string(found) + " and should be " + std::to_string(wanted);
}

}  // namespace

Clearance plain_surface_clearance(const std::vector<Double3>& a, const std::vector<Double3>& b) {
  std::vector<TriangleBox> boxes;
  for (std::size_t j = 0; j < b.size(); j += 3) boxes.emplace_back(&b[j]);
  Clearance nearest;
  for (std::uint32_t i = 0; i < a.size() / 3 && nearest.distance > 0; ++i) {
    const TriangleBox box(&a[std::size_t{3} * i]);
    for (std::uint32_t j = 0; j < boxes.size(); ++j) {
      if (!box.is_within(nearest.distance, boxes[j])) continue;
      const double distance = std::min(from_edges(a, i, b, j), from_edges(b, j, a, i));
      if (distance < nearest.distance) nearest = {distance, i, j};
    }
  }
  return nearest;
}

double plain_clearance(const std::vector<Double3>& a, const std::vector<Double3>& b) {
  const Clearance nearest = plain_surface_clearance(a, b);
  // Without a common point, each shell lies wholly inside or outside. The scenes' parts have their
  // first triangle in one shell, and their last in the other if there are two.
  const auto buried = [](const std::vector<Double3>& part, const std::vector<Double3>& other) {
    return plainly_inside(part.front(), other) || plainly_inside(part.back(), other);
  };
  return nearest && (buried(a, b) || buried(b, a)) ? 0 : nearest.distance;
}

double plain_signed_distance(const Double3& point, const std::vector<Double3>& part) {
  return reference_distance(point, part) * (plainly_inside(point, part) ? -1 : 1);
}

std::string fault_in_points(const Clearance& found, const std::vector<Double3>& a,
                            const std::vector<Double3>& b, double slack) {
  const auto apart =
      static_cast<double>((frames::wide(found.point_a) - frames::wide(found.point_b)).length());
  if (!(std::abs(apart - found.distance) <= slack))
    return fault_text("the distance between the points", apart, found.distance);
  const auto is_on = [&](const Double3& point, const std::vector<Double3>& part, std::uint32_t i) {
    if (i == miss) return found.distance == 0 && plainly_inside(point, part);
    return i < part.size() / 3 && CornersFrom(point, part, i).distance() <= slack;
  };
  if (!is_on(found.point_a, a, found.triangle_a)) return "point_a is not on triangle_a";
  if (!is_on(found.point_b, b, found.triangle_b)) return "point_b is not on triangle_b";
  return {};
}

std::string fault_in_point(const Clash& found, const std::vector<Double3>& a,
                           const std::vector<Double3>& b, double slack) {
  const double most = (found.distance - found.depth) / 2;
  for (const std::vector<Double3>* part : {&a, &b}) {
    const double distance = plain_signed_distance(found.point, *part);
    if (!(distance <= most + slack))
      return fault_text("the point's signed distance from a part", distance, most);
  }
  return {};
}

}  // namespace kerf::conform
