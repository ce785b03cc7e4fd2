#include "solids/shells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

// What cl/solids/edges.h needs of OpenCL C, for one thread.
namespace kerf::detail::host_edges {

using std::fma;
using std::max;
using std::min;
using uint = std::uint32_t;
using ulong = std::uint64_t;

constexpr uint MISS = miss;  // NOLINT(readability-identifier-naming)

inline uint popcount(uint bits) { return static_cast<uint>(std::popcount(bits)); }
inline uint atomic_xchg(uint* at, uint value) { return std::exchange(*at, value); }
inline uint atomic_add(uint* at, uint value) { return std::exchange(*at, *at + value); }
inline uint atomic_or(uint* at, uint bits) { return std::exchange(*at, *at | bits); }
inline uint atomic_min(uint* at, uint value) { return std::exchange(*at, min(*at, value)); }
inline uint atomic_cmpxchg(uint* at, uint expected, uint value) {
  return std::exchange(*at, *at == expected ? value : *at);
}

#define INLINE inline
#define global  // NOLINT(readability-identifier-naming)
#include "solids/edges.h"
#undef global
#undef INLINE

}  // namespace kerf::detail::host_edges

namespace kerf::detail {
namespace {

constexpr std::string_view shells_program = "solids/shells.cl";

using CornerKeys = std::array<std::uint64_t, 3>;

// For each triangle, its root_of() and its flags.
using ShellLabels = std::vector<std::array<std::uint32_t, 2>>;

// Each view is empty, or has an item for every triangle of the mesh.
struct Description {
  View keys{};
  View normals{};
  View corners{};
  View numbers{};
};

void describe_view(Call& call, const MeshView& view, const Description& to, std::size_t first) {
  const std::size_t count = view.triangle_count();
  const auto part = [&](const View& all) { return all.empty() ? all : all.slice(first, count); };
  stream(call,
         {.count = count,
          .outputs = {{part(to.keys), Scalar::uint64},
                      {part(to.normals)},
                      {part(to.corners), view.real_scalar()},
                      {part(to.numbers), Scalar::uint32}}},
         [&](const Batch& batch) {
           view.launch(call, {shells_program, "describe_triangles"}, batch.count,
                       {static_cast<std::uint32_t>(batch.first), batch.outputs[0], batch.outputs[1],
                        batch.outputs[2], batch.outputs[3]});
         });
}

// Describes every triangle, by slot and piece after piece. Returns the caller's number of each.
std::vector<std::uint32_t> describe_mesh(Call& call, MeshState& mesh, std::uint32_t mask,
                                         Description to) {
  std::vector<std::uint32_t> numbers(mesh.facts().triangle_count);
  to.numbers = numbers;
  const ProgressScope scope(call.advance(), 0.3);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    const std::uint32_t first = view.first_triangle;
    describe_view(call, view, to, first);
    for (std::size_t i = 0; i < view.triangle_count(); ++i) numbers[first + i] += first;
  });
  return numbers;
}

// Whether the whole mesh is on the device, with room beside it for `bytes` for each triangle, of
// which `widest` are in one buffer.
bool has_room(const Call& call, const MeshState& mesh, std::uint64_t bytes, std::uint64_t widest) {
  const std::uint64_t count = mesh.facts().triangle_count;
  return mesh.scratch_memory() == Memory::device && count * bytes <= call.available() / 4 * 3 &&
         count * widest <= call.device().largest_buffer;
}

ShellLabels label_on_device(Call& call, const MeshState& mesh, const Span& keys,
                            const Span& normals, bool closed) {
  const std::uint64_t count = mesh.facts().triangle_count;
  const auto slots = static_cast<std::uint32_t>(4 * count);
  // The precision is named only so that these kernels share the program of describe_triangles.
  const auto kernel = [&](std::string_view name) {
    const Variant variant = Variant().with(doubles_switch, mesh.precision() == Precision::float64);
    return Kernel{shells_program, name, Unit::item, variant, 256, Work::uneven};
  };
  const Buffer parents = call.allocate(count * 4);
  const Buffer flags = call.allocate(count * 4);
  {
    const Buffer table = call.allocate(std::uint64_t{slots} * 4);
    const Buffer next = call.allocate(count * 12);
    call.fill(table, slots, miss);
    call.fill(parents, count, miss);
    call.fill(flags, count, 0);
    call.launch(kernel("list_half_edges"), 3 * count, {keys, table, slots, next});
    call.launch(kernel("join_triangles"), slots,
                {keys, normals, table, next, closed ? 1U : 0U, parents, flags});
  }
  ShellLabels labels(count);
  stream(call, {.count = count, .outputs = {{labels, Scalar::uint32}}}, [&](const Batch& batch) {
    call.launch(kernel("label_shells"), batch.count,
                {static_cast<std::uint32_t>(batch.first), parents, flags, batch.outputs[0]});
  });
  return labels;
}

// Calls `work` on 0 to `count` - 1, and lets the caller cancel.
template <class Step>
void for_each_on_host(Call& call, std::uint32_t count, const Step& work) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i % (1U << 18) == 0) call.checkpoint();
    work(i);
  }
}

ShellLabels label_on_host(Call& call, const View& all_keys, const View& all_normals, bool closed) {
  const auto* keys = static_cast<const std::uint64_t*>(all_keys.data());
  const auto* normals = static_cast<const float*>(all_normals.data());
  const auto count = static_cast<std::uint32_t>(all_keys.size());
  const std::uint32_t slots = 4 * count;
  std::vector<std::uint32_t> table(slots, miss);
  std::vector<std::uint32_t> next(std::size_t{3} * count);
  std::vector<std::uint32_t> parents(count, miss);
  std::vector<std::uint32_t> flags(count);
  for_each_on_host(call, 3 * count, [&](std::uint32_t i) {
    host_edges::list_half_edge(i, keys, table.data(), slots, next.data());
  });
  for_each_on_host(call, slots, [&](std::uint32_t i) {
    host_edges::join_at_edge(table[i], keys, normals, next.data(), closed, parents.data(),
                             flags.data());
  });
  ShellLabels labels(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    labels[i] = {host_edges::root_of(parents.data(), i), flags[i]};
  }
  return labels;
}

}  // namespace

bool ShellTriangles::takes_part(std::size_t i) const {
  return host_edges::takes_part(keys[i].data());
}

std::uint64_t ShellTriangles::boundary(std::size_t i) const {
  std::uint64_t sum = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::uint64_t from = keys[i][k];
    const std::uint64_t to = keys[i][(k + 1) % 3];
    sum += from < to ? host_edges::edge_key(from, to) : 0 - host_edges::edge_key(from, to);
  }
  return sum;
}

bool may_be_two_sided(Call& call, MeshState& mesh, std::uint32_t mask) {
  if (const std::optional<bool> known = mesh.boundary(call, mask).repeats_edges()) return *known;
  const auto slots = static_cast<std::uint32_t>(2 * mesh.facts().triangle_count);
  std::vector<std::uint32_t> set(slots, miss);
  bool repeats = false;
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    std::vector<CornerKeys> keys(view.triangle_count());
    describe_view(call, view, {.keys = keys}, 0);
    repeats = repeats || std::any_of(keys.begin(), keys.end(), [&](const CornerKeys& own) {
                const std::uint64_t edge = host_edges::first_edge(own[0], own[1], own[2]);
                return host_edges::repeats_an_edge(edge, set.data(), slots);
              });
  });
  return repeats;
}

Shells find_shells(Call& call, MeshState& mesh, std::uint32_t mask, bool closed) {
  const Memory memory = has_room(call, mesh, 72, 24) ? Memory::device : Memory::host;
  const Context context = Access::context(mesh.runtime);
  ScratchArray keys(context, memory, Scalar::uint64, 3);
  ScratchArray normals(context, memory, Scalar::float32, 3);
  size_fields(call, {{&keys}, {&normals}}, mesh.facts().triangle_count);
  const std::vector<std::uint32_t> numbers =
      describe_mesh(call, mesh, mask, {.keys = keys, .normals = normals});
  const ShellLabels labels = memory == Memory::device ? label_on_device(call, mesh, span_of(keys),
                                                                        span_of(normals), closed)
                                                      : label_on_host(call, keys, normals, closed);
  Shells shells;
  shells.members.resize(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto [label, bits] = labels[i];
    // A root comes before the rest of its shell.
    const bool is_root = label / 2 == i;
    const std::uint32_t shell = is_root ? static_cast<std::uint32_t>(shells.flags.size())
                                        : shells.members[numbers[label / 2]].shell;
    if (is_root) shells.flags.emplace_back();
    shells.members[numbers[i]] = {shell, label % 2 != 0, (bits & DOUBLED) != 0};
    ShellFlags& flags = shells.flags[shell];
    const std::uint32_t unjoined = bits >> FLAG_BITS << FLAG_BITS;
    flags.border += label % 2 != 0 ? 0 - unjoined : unjoined;
    flags.conflicting |= (bits & CONFLICTING) != 0;
    flags.loose |= (bits & LOOSE) != 0;
    flags.doubled |= (bits & DOUBLED) != 0;
    flags.mixed |= (bits & MIXED) != 0;
    flags.unresolved |= (bits & UNRESOLVED) != 0;
  }
  // Within a face whose two sides are split differently, a triangle's own edges may not show it.
  for (Shells::Member& member : shells.members) {
    const ShellFlags& flags = shells.flags[member.shell];
    if (!flags.mixed) member.doubled = flags.doubled;
  }
  return shells;
}

ShellTriangles fetch_triangles(Call& call, MeshState& mesh, std::uint32_t mask) {
  const std::size_t count = mesh.facts().triangle_count;
  ShellTriangles all;
  all.keys.resize(count);
  all.corners.resize(count);
  std::vector<std::uint32_t> numbers =
      describe_mesh(call, mesh, mask, {.keys = all.keys, .corners = all.corners});
  for (std::size_t i = 0; i < count; ++i) {
    for (std::uint32_t own = numbers[i]; own != i; own = numbers[i]) {
      std::swap(all.keys[i], all.keys[own]);
      std::swap(all.corners[i], all.corners[own]);
      std::swap(numbers[i], numbers[own]);
    }
  }
  return all;
}

}  // namespace kerf::detail
