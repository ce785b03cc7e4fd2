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

Kernel shell_kernel(const MeshState& mesh, std::string_view name) {
  // The precision is named only so that these kernels share the program of describe_triangles.
  const Variant variant = Variant().with(doubles_switch, mesh.precision() == Precision::float64);
  return {shells_program, name, Unit::item, variant, 256, Work::uneven};
}

struct Forest {
  Buffer parents;
  Buffer flags;
};

Forest join_on_device(Call& call, const MeshState& mesh, const Span& keys, const Span& normals,
                      bool closed) {
  const std::uint64_t count = mesh.facts().triangle_count;
  const auto slots = static_cast<std::uint32_t>(4 * count);
  Forest forest{call.allocate(count * 4), call.allocate(count * 4)};
  const Buffer table = call.allocate(std::uint64_t{slots} * 4);
  const Buffer next = call.allocate(count * 12);
  call.fill(table, slots, miss);
  call.fill(forest.parents, count, miss);
  call.fill(forest.flags, count, 0);
  call.launch(shell_kernel(mesh, "list_half_edges"), 3 * count, {keys, table, slots, next});
  call.launch(shell_kernel(mesh, "join_triangles"), slots,
              {keys, normals, table, next, closed ? 1U : 0U, forest.parents, forest.flags});
  return forest;
}

ShellLabels label_on_device(Call& call, const MeshState& mesh, const Span& keys,
                            const Span& normals, bool closed) {
  const std::uint64_t count = mesh.facts().triangle_count;
  const Forest forest = join_on_device(call, mesh, keys, normals, closed);
  ShellLabels labels(count);
  stream(call, {.count = count, .outputs = {{labels, Scalar::uint32}}}, [&](const Batch& batch) {
    call.launch(
        shell_kernel(mesh, "label_shells"), batch.count,
        {static_cast<std::uint32_t>(batch.first), forest.parents, forest.flags, batch.outputs[0]});
  });
  return labels;
}

}  // namespace

bool may_be_two_sided(Call& call, MeshState& mesh, std::uint32_t mask) {
  if (const std::optional<bool> known = mesh.boundary(call, mask).repeats_edges()) return *known;
  std::vector<std::uint32_t> set(2 * mesh.facts().triangle_count, miss);
  bool repeats = false;
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    std::vector<CornerKeys> keys(view.triangle_count());
    describe_view(call, view, {.keys = keys}, 0);
    repeats = repeats || repeat_an_edge(keys, set);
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
                                                      : label_on_host(&call, keys, normals, closed);
  ShellLabels in_order(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) in_order[numbers[i]] = labels[i];
  return gather_shells(in_order);
}

bool plainly_faces_out(Call& call, MeshState& mesh, std::uint32_t mask) {
  const Boundary boundary = mesh.boundary(call, mask);
  if (boundary.watertight() != boundary.closed() || !has_room(call, mesh, 72, 24)) return false;
  const std::size_t count = mesh.facts().triangle_count;
  const Context context = Access::context(mesh.runtime);
  ScratchArray keys(context, Memory::device, Scalar::uint64, 3);
  ScratchArray normals(context, Memory::device, Scalar::float32, 3);
  size_fields(call, {{&keys}, {&normals}}, count);

  // The root of each triangle's shell, and the bits of a float: see bound_shell_volumes.
  Array<std::array<std::uint32_t, 2>> terms;
  const std::vector<Column> columns = size_fields(call, {{&terms}}, count);
  mesh.for_each_view(call, mask, [&](const MeshView& view) {
    describe_view(call, view, {.keys = keys, .normals = normals}, 0);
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
