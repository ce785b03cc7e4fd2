#include "bench/ray_checks.hpp"

#include <algorithm>
#include <stdexcept>

#include "bench/ray_scenes.hpp"

namespace kerf::bench {

HostLists::HostLists(const HitLists& lists)
    : offsets_(lists.offsets.to_vector()),
      triangle_(lists.hits.triangle.to_vector()),
      t_(lists.hits.t.to_vector()) {
  if (offsets_.size() < 2 || offsets_.front() != 0 || offsets_.back() != t_.size() ||
      triangle_.size() != t_.size() || !std::is_sorted(offsets_.begin(), offsets_.end())) {
    throw std::runtime_error("the offsets do not divide up the hits");
  }
}

std::size_t HostLists::rays_that_hit() const {
  std::size_t total = 0;
  for (std::size_t ray = 0; ray < rays(); ++ray) total += count(ray) > 0 ? 1 : 0;
  return total;
}

std::size_t HostLists::rays_with_odd_count() const {
  std::size_t total = 0;
  for (std::size_t ray = 0; ray < rays(); ++ray) total += count(ray) % 2;
  return total;
}

std::size_t HostLists::most_on_a_ray() const {
  std::size_t most = 0;
  for (std::size_t ray = 0; ray < rays(); ++ray) most = std::max(most, count(ray));
  return most;
}

bool HostLists::sorted() const {
  for (std::size_t ray = 0; ray < rays(); ++ray) {
    for (std::size_t i = offsets_[ray] + 1; i < offsets_[ray + 1]; ++i) {
      if (!(std::pair(t_[i - 1], triangle_[i - 1]) < std::pair(t_[i], triangle_[i]))) return false;
    }
  }
  return true;
}

Hit HostLists::first(std::size_t ray) const {
  if (count(ray) == 0) return {};
  return {.triangle = triangle_[offsets_[ray]], .t = t_[offsets_[ray]]};
}

bool HostLists::agrees_with(const HostLists& other) const {
  const auto same_start = [](const auto& a, const auto& b) {
    return std::equal(a.data(), a.data() + std::min(a.size(), b.size()), b.data());
  };
  return same_start(offsets_, other.offsets_) && same_start(triangle_, other.triangle_) &&
         same_start(t_, other.t_);
}

void check_closed(Row& row, const HostLists& lists) {
  row.expect(lists.hits() > 0 && lists.rays_with_odd_count() == 0, "even counts");
  row.expect(lists.sorted(), "hits in order");
}

HostLists checked_all_hits(Row& row, const Surface& surface, View rays) {
  HostLists lists(surface.all_hits(rays, triangle_and_t));
  check_closed(row, lists);
  return lists;
}

void check_closest(Row& row, const Hits& hits, double listed_hit, double listed_mean_t) {
  const ClosestSummary summary = summarise_closest(hits.triangle.to_vector(), hits.t.to_vector());
  row.answer("hit", summary.hit, listed_hit);
  row.answer("mean t", summary.mean_t, listed_mean_t, mean_t_tolerance);
}

void check_first_of_all(Row& row, const Hits& hits, const HostLists& all) {
  const std::vector<std::uint32_t> triangle = hits.triangle.to_vector();
  const std::vector<float> t = hits.t.to_vector();
  bool same = triangle.size() == all.rays() && t.size() == all.rays();
  for (std::size_t ray = 0; same && ray < all.rays(); ++ray) {
    const Hit first = all.first(ray);
    same = first.triangle == triangle[ray] && first.t == t[ray];
  }
  row.expect(same, "the first of all hits");
}

}  // namespace kerf::bench
