#include "solids/shells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "solids/host_shells.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view shells_program = "solids/shells.cl";

// Each view is empty, or has an item for each triangle that is described.
struct Description {
  View keys{};
  View normals{};
  View corners{};
  View numbers{};
};

// Describes `count` of a view's triangles from slot `first` on, into the items from `at` on.
void describe_view(Call& call, const MeshView& view, std::size_t first, std::size_t count,
                   const Description& to, std::size_t at = 0) {
  const auto part = [&](const View& all) { return all.empty() ? all : all.slice(at, count); };
  stream(call,
         {.count = count,
          .outputs = {{part(to.keys), Scalar::uint64},
                      {part(to.normals)},
                      {part(to.corners), view.real_scalar()},
                      {part(to.numbers), Scalar::uint32}}},
         [&](const Batch& batch) {
           view.launch(call, {shells_program, "describe_triangles"}, batch.count,
                       {static_cast<std::uint32_t>(first + batch.first), batch.outputs[0],
                        batch.outputs[1], batch.outputs[2], batch.outputs[3]});
         });
}

// Describes every triangle, by slot and piece after piece. Returns the caller's number of each.
HostItems<std::uint32_t> describe_mesh(Call& call, MeshState& mesh, std::uint32_t mask,
                                       Description to) {
  HostItems<std::uint32_t> numbers(mesh.facts().triangle_count, call.host_pool());
  to.numbers = std::span(numbers);
  const ProgressScope scope(call.advance(), 0.3);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    const std::uint32_t first = view.first_triangle;
    describe_view(call, view, 0, view.triangle_count(), to, first);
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

Kernel shell_kernel(const MeshState& mesh, std::string_view name) {
  // The precision is named only so that these kernels share the program of describe_triangles.
  const Variant variant = Variant().with(doubles_switch, mesh.precision() == Precision::float64);
  return {shells_program, name, Unit::item, variant, 256, Work::uneven};
}

// What the kernels take of each triangle.
struct KeysAndNormals {
  KeysAndNormals(Call& call, const MeshState& mesh, Memory memory)
      : keys(Access::context(mesh.runtime), memory, Scalar::uint64, 3),
        normals(Access::context(mesh.runtime), memory, Scalar::float32, 3) {
    size_fields(call, {{&keys}, {&normals}}, mesh.facts().triangle_count);
  }

  ScratchArray keys;
  ScratchArray normals;
};

// See list_half_edge().
struct EdgeLists {
  EdgeLists(Call& call, const MeshState& mesh, const Span& keys)
      : slots(static_cast<std::uint32_t>(4 * keys.count)),
        table(call.allocate(std::uint64_t{slots} * 4)),
        next(call.allocate(keys.count * 12)) {
    call.fill(table, slots, miss);
    call.launch(shell_kernel(mesh, "list_half_edges"), 3 * keys.count, {keys, table, slots, next});
  }

  std::uint32_t slots;
  Buffer table;
  Buffer next;
};

struct Forest {
  Buffer parents;
  Buffer flags;
};

Forest join_on_device(Call& call, const MeshState& mesh, const Span& keys, const Span& normals,
                      bool closed) {
  Forest forest{call.allocate(keys.count * 4), call.allocate(keys.count * 4)};
  call.fill(forest.parents, keys.count, miss);
  call.fill(forest.flags, keys.count, 0);
  const EdgeLists edges(call, mesh, keys);
  call.launch(
      shell_kernel(mesh, "join_triangles"), edges.slots,
      {keys, normals, edges.table, edges.next, closed ? 1U : 0U, forest.parents, forest.flags});
  return forest;
}

bool has_doubtful_edge(Call& call, MeshState& mesh, std::uint32_t mask) {
  if (!has_room(call, mesh, 64, 24)) return true;
  const KeysAndNormals all(call, mesh, Memory::device);
  const Buffer found = call.allocate(4);
  call.fill(found, 1, 0);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    describe_view(call, view, 0, view.triangle_count(), {.keys = all.keys, .normals = all.normals});
    const EdgeLists edges(call, mesh, span_of(all.keys));
    view.launch(call, {shells_program, "find_doubtful_edges"}, edges.slots,
                {span_of(all.keys), span_of(all.normals), edges.table, edges.next, found});
  });
  return call.read<std::uint32_t>(found) != 0;
}

ShellLabels label_on_device(Call& call, const MeshState& mesh, const Span& keys,
                            const Span& normals, bool closed) {
  const std::uint64_t count = mesh.facts().triangle_count;
  const Forest forest = join_on_device(call, mesh, keys, normals, closed);
  ShellLabels labels(count, call.host_pool());
  stream(call, {.count = count, .outputs = {{std::span(labels), Scalar::uint32}}},
         [&](const Batch& batch) {
           call.launch(shell_kernel(mesh, "label_shells"), batch.count,
                       {static_cast<std::uint32_t>(batch.first), forest.parents, forest.flags,
                        batch.outputs[0]});
         });
  return labels;
}

}  // namespace

bool may_be_two_sided(Call& call, MeshState& mesh, std::uint32_t mask) {
  if (const std::optional<bool> known = mesh.boundary(call, mask).repeats_edges()) {
    return *known && has_doubtful_edge(call, mesh, mask);
  }
  std::vector<std::uint32_t> set(2 * mesh.facts().triangle_count, miss);
  bool repeats = false;
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    std::vector<CornerKeys> keys(view.triangle_count());
    describe_view(call, view, 0, keys.size(), {.keys = keys});
    repeats = repeats || repeat_an_edge(keys, set);
  });
  return repeats;
}

Shells find_shells(Call& call, MeshState& mesh, std::uint32_t mask, bool closed) {
  const Memory memory = has_room(call, mesh, 72, 24) ? Memory::device : Memory::host;
  const auto [keys, normals] = KeysAndNormals(call, mesh, memory);
  const HostItems<std::uint32_t> numbers =
      describe_mesh(call, mesh, mask, {.keys = keys, .normals = normals});
  const ShellLabels labels = memory == Memory::device ? label_on_device(call, mesh, span_of(keys),
                                                                        span_of(normals), closed)
                                                      : label_on_host(&call, keys, normals, closed);
  const ShellLabels in_order(labels.size(), call.host_pool());
  call.copiers().share(labels.size(), 1U << 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) in_order[numbers[i]] = labels[i];
  });
  return gather_shells(in_order);
}

bool plainly_faces_out(Call& call, MeshState& mesh, std::uint32_t mask) {
  const Boundary boundary = mesh.boundary(call, mask);
  if (boundary.watertight() != boundary.closed() || !has_room(call, mesh, 72, 24)) return false;
  const std::size_t count = mesh.facts().triangle_count;
  const KeysAndNormals all(call, mesh, Memory::device);
  const View keys = all.keys;
  const View normals = all.normals;

  // The root of each triangle's shell, and the bits of a float: see bound_shell_volumes.
  Array<std::array<std::uint32_t, 2>> terms;
  const std::vector<Column> columns = size_fields(call, {{&terms}}, count);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    describe_view(call, view, 0, count, {.keys = keys, .normals = normals});
    const Forest forest =
        join_on_device(call, mesh, span_of(keys), span_of(normals), boundary.closed());
    stream(call, {.count = count, .outputs = columns}, [&](const Batch& batch) {
      view.launch(call, {shells_program, "bound_shell_volumes"}, batch.count,
                  {static_cast<std::uint32_t>(batch.first), span_of(keys), forest.parents,
                   forest.flags, batch.outputs[0]});
    });
    call.finish();
  });

  std::unordered_map<std::uint32_t, double> volumes;
  for (std::size_t i = 0; i < count;) {
    const std::uint32_t root = terms[i][0];
    double sum = 0;
    for (; i < count && terms[i][0] == root; ++i) sum += std::bit_cast<float>(terms[i][1]);
    if (!std::isfinite(sum)) return false;
    if (root != miss) volumes[root] += sum;
  }
  return (!boundary.closed() && volumes.size() < 2) ||
         std::ranges::all_of(volumes, [](const auto& shell) { return shell.second > 0; });
}

ShellTriangles fetch_triangles(Call& call, MeshState& mesh, std::uint32_t mask, bool with_keys) {
  const auto sized = [&](std::size_t count) {
    return ShellTriangles{{with_keys ? count : 0, call.host_pool()}, {count, call.host_pool()}};
  };
  ShellTriangles all = sized(mesh.facts().triangle_count);
  // They arrive by slot, few enough at a time to stay in the cache until they are put in order.
  std::vector<std::uint32_t> numbers(std::min<std::size_t>(all.corners.size(), 1U << 17));
  const ShellTriangles some = sized(numbers.size());
  const ProgressScope scope(call.advance(), 0.3);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    for (std::size_t first = 0; first < view.triangle_count(); first += numbers.size()) {
      const std::size_t left = view.triangle_count() - first;
      const std::size_t count = std::min(numbers.size(), left);
      const ProgressScope share(call.advance(),
                                static_cast<double>(count) / static_cast<double>(left));
      describe_view(
          call, view, first, count,
          {.keys = std::span(some.keys), .corners = std::span(some.corners), .numbers = numbers});
      call.copiers().share(count, 1U << 13, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          const std::size_t number = std::size_t{view.first_triangle} + numbers[i];
          all.corners[number] = some.corners[i];
          if (with_keys) all.keys[number] = some.keys[i];
        }
      });
    }
  });
  return all;
}

}  // namespace kerf::detail
