#include "distances/moments.hpp"

namespace kerf::detail {

Buffer sum_moments(Call& call, const MeshView& view) {
  if (view.mask == 0 || view.triangle_count() == 0) return {};
  constexpr std::string_view program = "distances/open_winding.cl";
  const std::uint64_t most_nodes = view.tree.nodes().size() / 64;
  const Buffer order = call.allocate(most_nodes * 4);
  const Buffer added = call.allocate(4);
  call.fill(order, 1, 0);
  call.fill(added, 1, 0);
  std::vector<std::uint32_t> starts{0};  // Of each level in `order`, and then the end.
  for (std::uint32_t end = 1; end != starts.back(); end = 1 + call.read<std::uint32_t>(added)) {
    view.launch(call, traversal_kernel(program, "list_nodes", Work::even), end - starts.back(),
                {starts.back(), order, added});
    starts.push_back(end);
  }

  Buffer moments = call.allocate(most_nodes * moment_numbers * scalar_size(view.real_scalar()));
  const Buffer spreads = call.allocate(most_nodes * 4 * scalar_size(view.real_scalar()));
  for (std::size_t level = starts.size() - 1; level-- > 0;) {
    view.launch(call, traversal_kernel(program, "sum_moments", Work::even),
                starts[level + 1] - starts[level], {starts[level], order, moments, spreads});
  }
  call.finish();
  return moments;
}

// It is in the root's `scale`, after the three numbers of its centre.
double flat_error(Call& call, const MeshView& view, const Buffer& moments) {
  if (view.real_scalar() == Scalar::float32) return call.read<std::array<float, 4>>(moments)[3];
  return call.read<std::array<double, 4>>(moments)[3];
}

}  // namespace kerf::detail
