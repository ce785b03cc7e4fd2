#include "io/polygon_blockers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kerf::detail {
namespace {

/// Whether all of `band` is so far to the right of the line from a to b that no rounding matters.
bool is_right_of(const Double2& a, const Double2& b, const std::array<Double2, 4>& band) {
  double most = -std::numeric_limits<double>::infinity();
  double size = 0;
  for (const Double2& p : band) {
    const double left = (b[0] - a[0]) * (p[1] - a[1]);
    const double right = (b[1] - a[1]) * (p[0] - a[0]);
    most = std::max(most, left - right);
    size = std::max(size, std::abs(left) + std::abs(right));
  }
  return most < -0x1p-49 * size;
}

}  // namespace

EarBlockers::EarBlockers(std::span<const Double2> points, std::vector<std::uint32_t> corners,
                         TurnTest turn)
    : turn_(turn), site_of_(points.size(), miss) {
  std::sort(corners.begin(), corners.end(),
            [&](std::uint32_t a, std::uint32_t b) { return points[a] < points[b]; });
  for (std::uint32_t i = 0; i < corners.size(); ++i) {
    const Double2& position = points[corners[i]];
    if (sites_.empty() || sites_.back().position != position) sites_.push_back({position, i, 0});
    ++sites_.back().corners;
  }
  if (!sites_.empty()) build(root(), true);
  for (std::uint32_t site = 0; site < sites_.size(); ++site) {
    for (std::uint32_t i = 0; i < sites_[site].corners; ++i) {
      site_of_[corners[sites_[site].first + i]] = site;
    }
  }
}

void EarBlockers::build(const Range& range, bool may_cut_lengthwise) {
  const std::span<Site> sites = std::span(sites_).subspan(range.first, range.end - range.first);
  const auto count = static_cast<double>(sites.size());
  Box box{sites[0].position, sites[0].position};
  Double2 mean{};
  for (const Site& site : sites) {
    for (std::size_t k = 0; k < 2; ++k) {
      box.low[k] = std::min(box.low[k], site.position[k]);
      box.high[k] = std::max(box.high[k], site.position[k]);
      mean[k] += site.position[k] / count;
    }
  }

  // The band follows the line of least squares, as a function of the box's longer axis u.
  const std::size_t u = box.high[0] - box.low[0] >= box.high[1] - box.low[1] ? 0 : 1;
  const std::size_t v = 1 - u;
  double uu = 0;
  double uv = 0;
  for (const Site& site : sites) {
    uu += (site.position[u] - mean[u]) * (site.position[u] - mean[u]);
    uv += (site.position[u] - mean[u]) * (site.position[v] - mean[v]);
  }
  const double slope = std::abs(uv) < 2 * uu ? uv / uu : 0;
  const auto rise = [&](double along) { return slope * (along - box.low[u]); };
  const auto offset = [&](const Site& site) { return site.position[v] - rise(site.position[u]); };
  const auto by_offset = [&](const Site& a, const Site& b) { return offset(a) < offset(b); };
  const auto [lowest, highest] = std::minmax_element(sites.begin(), sites.end(), by_offset);
  const double length = box.high[u] - box.low[u];
  const double rounding = 0x1p-50 * (std::abs(box.low[v]) + std::abs(box.high[v]) + 2 * length);

  if (nodes_.size() <= range.node) nodes_.resize(range.node + 1);
  Node& node = nodes_[range.node];
  node.box = box;
  node.sites = range.end - range.first;
  for (std::size_t i = 0; i < 4; ++i) {
    node.band[i][u] = i < 2 ? box.low[u] : box.high[u];
    node.band[i][v] = rise(node.band[i][u]) +
                      (i % 2 == 0 ? offset(*lowest) - rounding : offset(*highest) + rounding);
  }
  if (range.is_leaf()) return;

  // Every other cut runs along the band, to part rows that lie side by side. A band that is much
  // thinner than its sites are apart is one row.
  const bool lengthwise =
      may_cut_lengthwise && offset(*highest) - offset(*lowest) > length / count / 8;
  std::nth_element(sites.begin(), sites.begin() + (range.middle() - range.first), sites.end(),
                   [&](const Site& a, const Site& b) {
                     return lengthwise ? by_offset(a, b) : a.position[u] < b.position[u];
                   });
  build(range.lower(), !lengthwise);
  build(range.upper(), !lengthwise);
}

std::uint32_t EarBlockers::find(const std::array<Double2, 3>& triangle) {
  if (sites_.empty()) return miss;
  const auto& [a, b, c] = triangle;
  const auto [left, right] = std::minmax({a[0], b[0], c[0]});
  const auto [bottom, top] = std::minmax({a[1], b[1], c[1]});
  // The rounded test can take a site just above or below the triangle to be on its edge.
  const double margin = (top - bottom) / 1024;
  return search(root(), triangle, {{left, bottom - margin}, {right, top + margin}});
}

std::uint32_t EarBlockers::search(const Range& range, const std::array<Double2, 3>& triangle,
                                  const Box& reach) {
  const auto in_reach = [&reach](const Double2& low, const Double2& high) {
    return high[0] >= reach.low[0] && low[0] <= reach.high[0] && high[1] >= reach.low[1] &&
           low[1] <= reach.high[1];
  };
  const auto& [a, b, c] = triangle;
  const Node& node = nodes_[range.node];
  if (node.sites == 0 || !in_reach(node.box.low, node.box.high) || is_right_of(c, a, node.band) ||
      is_right_of(a, b, node.band) || is_right_of(b, c, node.band)) {
    return miss;
  }
  if (!range.is_leaf()) {
    const bool lower_first = random_() % node.sites < nodes_[range.lower().node].sites;
    const std::uint32_t found =
        search(lower_first ? range.lower() : range.upper(), triangle, reach);
    if (found != miss) return found;
    return search(lower_first ? range.upper() : range.lower(), triangle, reach);
  }
  for (std::uint32_t site = range.first; site < range.end; ++site) {
    const Double2& p = sites_[site].position;
    if (sites_[site].corners == 0 || !in_reach(p, p) || p == a || p == b || p == c) continue;
    if (turn_(a, b, p) >= 0 && turn_(b, c, p) >= 0 && turn_(c, a, p) >= 0) return site;
  }
  return miss;
}

std::uint32_t EarBlockers::remove(std::uint32_t corner) {
  const std::uint32_t site = site_of_[corner];
  if (site == miss || --sites_[site].corners != 0) return miss;
  for (Range range = root();; range = site < range.middle() ? range.lower() : range.upper()) {
    --nodes_[range.node].sites;
    if (range.is_leaf()) return site;
  }
}

}  // namespace kerf::detail
