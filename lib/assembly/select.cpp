// Selection by a region. The host sorts out the instances whose hulls are wholly inside or outside,
// and cl/assembly/select.cl tests the triangles of the others.

#include <algorithm>

#include "arrays/async.hpp"
#include "assembly/assembly_state.hpp"
#include "kerf/assembly.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {
namespace {

// These two as in the kernel.
struct alignas(16) Candidate {
  std::array<std::array<float, 4>, 6> planes{};
  PartPlace place;
  std::uint32_t first_bit = 0;
};

enum class Sought : std::uint32_t { meets, within, not_within };

enum class Cover : std::uint8_t { outside, cut, within };

constexpr std::uint64_t most_candidates = 1U << 20;

Double3 plane_normal(const std::array<double, 4>& plane) { return {plane[0], plane[1], plane[2]}; }

// The same region, with each normal's largest component at 1. That is exact for a plane of a box.
Region checked_region(Region region) {
  for (std::size_t k = 0; k < region.size(); ++k) {
    std::array<double, 4>& plane = region[k];
    if (!std::ranges::all_of(plane, [](double x) { return std::isfinite(x); })) {
      refuse("plane {} of the region is not finite", k);
    }
    const double size = std::ranges::max(sizes3(plane_normal(plane)));
    if (size == 0 && plane[3] != 0) refuse("plane {} of the region has a zero normal", k);
    for (double& number : plane) number = size != 0 ? number / size : 0;
  }
  return region;
}

Cover cover_of(const Region& region, Hull hull) {
  hull.margin *= 2;  // A normal may be longer than 1.
  Cover cover = Cover::within;
  for (const std::array<double, 4>& plane : region) {
    const Double3 normal = plane_normal(plane);
    if (normal == Double3{}) continue;
    const double middle = dot3(normal, hull.centre) + plane[3];
    const double radius = hull.radius_along(normal);
    if (middle > radius) return Cover::outside;
    if (middle > -radius) cover = Cover::cut;
  }
  return cover;
}

// A plane in a part's frame. It is moved outwards by what rounding may take from a point on it, so
// that a face which lies in the plane is within the region. Along one of the part's axes, the
// kernel's test is exact and needs no allowance.
std::array<float, 4> plane_in_part(const std::array<double, 4>& plane, const Part& part,
                                   const Pose& pose) {
  const Double3 world = plane_normal(plane);
  Double3 normal{dot3(world, pose_column(pose, 0)), dot3(world, pose_column(pose, 1)),
                 dot3(world, pose_column(pose, 2))};
  const double size = std::ranges::max(sizes3(normal));
  if (size == 0) return {};
  const Double3 origin = pose_point(pose, part.origin);
  const double doubt = 0x1p-48 * (dot3(sizes3(world), sizes3(origin)) + std::abs(plane[3]));
  double offset = (dot3(world, origin) + plane[3] - doubt) / size;
  for (double& number : normal) number = std::abs(number) < 0x1p-48 * size ? 0 : number / size;
  if (sum_of_sizes3(normal) != 1) {
    offset -= 0x1p-21 * (sum_of_sizes3(normal) * part.bounds.reach() + std::abs(offset));
  }
  return {static_cast<float>(normal[0]), static_cast<float>(normal[1]),
          static_cast<float>(normal[2]), static_cast<float>(std::clamp(offset, -1e37, 1e37))};
}

// Here an instance is the index of its entry.
class Selector {
 public:
  Selector(Call& call, AssemblyState& assembly, const Region& region,
           const SelectionOptions& options)
      : call_(call),
        parts_(assembly.parts()),
        table_(assembly.instances()),
        region_(region),
        options_(options),
        covers_(table_.entries().size()) {}

  void select(Selection& selection) {
    sort_out();
    for (std::uint32_t first = 0; first < covers_.size();) {
      std::vector<Candidate> candidates;
      std::uint64_t bit_count = 0;
      const std::uint32_t end = gather(first, candidates, bit_count);
      const ProgressScope scope(call_.advance(), static_cast<double>(end - first) /
                                                     static_cast<double>(covers_.size() - first));
      const std::vector<std::uint32_t> bits = test(candidates, bit_count);
      for (auto candidate = candidates.begin(); first < end; ++first) {
        if (covers_[first] == Cover::within) take_whole(first);
        if (covers_[first] == Cover::cut) take_found(first, bits, candidate++->first_bit);
      }
    }
    put_result(call_, selection.instance, instances_);
    put_result(call_, selection.triangle, triangles_);
    call_.finish();
  }

 private:
  [[nodiscard]] const TriangleTree& tree_of(std::uint32_t instance) const {
    return table_.findable_part(instance)->mesh->tree();
  }

  [[nodiscard]] std::uint32_t number_of(std::uint32_t instance) const {
    return table_.entries()[instance].number;
  }

  void sort_out() {
    call_.copiers().share(covers_.size(), 1U << 13, [&](std::size_t begin, std::size_t end) {
      for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
        const InstanceTable::Entry& entry = table_.entries()[i];
        const Part* part = table_.findable_part(i);
        if (part == nullptr || (entry.mask & options_.mask) == 0) continue;
        covers_[i] = cover_of(region_, part->hull_at(entry.pose));
        // Only the device knows which triangles are not finite.
        if (covers_[i] == Cover::within && options_.triangles && tree_of(i).non_finite() != 0) {
          covers_[i] = Cover::cut;
        }
      }
    });
  }

  // Takes as many candidates from instance `first` on as fit, and returns the instance after them.
  std::uint32_t gather(std::uint32_t first, std::vector<Candidate>& candidates,
                       std::uint64_t& bit_count) const {
    const std::uint64_t room = std::min(call_.available() / 8, 64 * mebibyte);
    for (; first < covers_.size() && candidates.size() < most_candidates; ++first) {
      if (covers_[first] != Cover::cut) continue;
      const std::uint64_t own = options_.triangles ? tree_of(first).triangle_count() : 1;
      const std::uint64_t bytes = (bit_count + own) / 8 + candidates.size() * sizeof(Candidate);
      if (!candidates.empty() && bytes > room) break;
      const Part& part = *table_.findable_part(first);
      Candidate& candidate = candidates.emplace_back(
          Candidate{.place = part.place(), .first_bit = static_cast<std::uint32_t>(bit_count)});
      for (std::size_t k = 0; k < region_.size(); ++k) {
        candidate.planes[k] = plane_in_part(region_[k], part, table_.entries()[first].pose);
      }
      bit_count += own;
    }
    return first;
  }

  // An instance is wholly within the region unless some triangle is not.
  [[nodiscard]] Sought sought() const {
    if (!options_.wholly_within) return Sought::meets;
    return options_.triangles ? Sought::within : Sought::not_within;
  }

  std::vector<std::uint32_t> test(const std::vector<Candidate>& candidates,
                                  std::uint64_t bit_count) const {
    std::vector<std::uint32_t> bits(divide_up(bit_count, 32));
    if (candidates.empty()) return bits;
    const View words(candidates.data(), Scalar::uint32, candidates.size(), sizeof(Candidate) / 4,
                     sizeof(Candidate));
    const Resident resident(call_, {words, Scalar::uint32});
    const Buffer found = call_.allocate(bits.size() * 4);
    call_.fill(found, bits.size(), 0);
    // Few candidates are each shared among many queries, to fill the device.
    const std::uint64_t queries = std::uint64_t{256} * call_.cores();
    std::uint32_t split = 0;
    while (split < 6 && candidates.size() << 2 * (split + 1) <= queries) ++split;
    call_.launch(traversal_kernel("assembly/select.cl", "select_triangles"),
                 candidates.size() << 2 * split,
                 {parts_.nodes(), parts_.triangles(), parts_.vertices(), *resident.span().buffer,
                  split, sought(), options_.triangles ? 1U : 0U, found, TurnCounter{}});
    call_.read(found, 0, bits.data(), bits.size() * 4);
    return bits;
  }

  void take_whole(std::uint32_t instance) {
    if (!options_.triangles) return instances_.push_back(number_of(instance));
    const std::uint32_t count = tree_of(instance).triangle_count();
    instances_.insert(instances_.end(), count, number_of(instance));
    for (std::uint32_t i = 0; i < count; ++i) triangles_.push_back(i);
  }

  void take_found(std::uint32_t instance, const std::vector<std::uint32_t>& bits,
                  std::uint32_t first) {
    const auto from = [&](std::uint32_t bit) { return bits[bit / 32] >> bit % 32; };
    if (!options_.triangles) {
      if ((from(first) % 2 != 0) != options_.wholly_within)
        instances_.push_back(number_of(instance));
      return;
    }
    const std::uint32_t end = first + tree_of(instance).triangle_count();
    for (std::uint32_t bit = first; bit < end; ++bit) {
      if (from(bit) == 0) {
        bit |= 31;
      } else if (from(bit) % 2 != 0) {
        instances_.push_back(number_of(instance));
        triangles_.push_back(bit - first);
      }
    }
  }

  Call& call_;
  const PartStore& parts_;
  const InstanceTable& table_;
  const Region& region_;
  const SelectionOptions& options_;
  std::vector<Cover> covers_;
  std::vector<std::uint32_t> instances_;
  std::vector<std::uint32_t> triangles_;
};

void select_in(AssemblyState& assembly, const Region& region, Selection& selection,
               const SelectionOptions& options) {
  assembly.run_query("select", [&](Call& call) {
    const Region checked = checked_region(region);
    Selector(call, assembly, checked, options).select(selection);
  });
}

}  // namespace
}  // namespace detail

Selection Assembly::select(const Region& region, const SelectionOptions& options) const {
  Selection selection;
  select(region, selection, options);
  return selection;
}

void Assembly::select(const Region& region, Selection& selection,
                      const SelectionOptions& options) const {
  detail::select_in(state(), region, selection, options);
}

Pending Assembly::select_async(const Region& region, Selection& selection,
                               const SelectionOptions& options) const {
  detail::AssemblyState& assembly = state();
  return detail::query_later(*assembly.runtime, [&assembly, region, &selection, options] {
    detail::select_in(assembly, region, selection, options);
  });
}

}  // namespace kerf
