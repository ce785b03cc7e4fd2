#include "mesh/mesh_view.hpp"

#include "runtime/arithmetic.hpp"
#include "tree/oriented_tree.hpp"

namespace kerf::detail {

Scalar MeshView::real_scalar() const {
  return tree.keeps_doubles() ? Scalar::float64 : Scalar::float32;
}

Argument MeshView::real(double value) const {
  return tree.keeps_doubles() ? Argument(value) : Argument(static_cast<float>(value));
}

std::vector<Argument> MeshView::geometry(Boxes boxes) const {
  const Buffer& tightest = fitted != nullptr ? *fitted : tree.oriented_nodes();
  const Buffer& nodes = boxes == Boxes::tightest && oriented() ? tightest : tree.nodes();
  std::vector<Argument> arguments{nodes, tree.triangles()};
  tree.add_vertices(arguments);
  return arguments;
}

void MeshView::launch(Call& call, Kernel kernel, std::uint64_t count,
                      const std::vector<Argument>& more, Boxes boxes) const {
  std::vector<Argument> arguments = geometry(boxes);
  // A mask of 0 hides every triangle, so pass no nodes and the traversal ends at once.
  const Buffer no_nodes;
  if (mask == 0) arguments.front() = no_nodes;
  arguments.insert(arguments.end(), {tree.masks(), mask});
  arguments.insert(arguments.end(), more.begin(), more.end());
  kernel.variant = kernel.variant.with(doubles_switch, tree.keeps_doubles())
                       .with(oriented_switch, boxes == Boxes::tightest && oriented());
  call.launch(kernel, count, arguments);
}

void MeshView::traverse(Call& call, std::string_view file, std::string_view name,
                        std::uint64_t count, std::vector<Argument> more, Boxes boxes) const {
  more.emplace_back(TurnCounter{});
  launch(call, traversal_kernel(file, name), count, more, boxes);
}

void MeshView::traverse_in_teams(Call& call, std::string_view file, std::string_view name,
                                 std::uint64_t count, std::uint32_t team,
                                 const std::vector<Argument>& more) const {
  const auto search = [&](std::uint64_t queries, Sampling sampling) {
    Kernel kernel = traversal_kernel(file, name);
    kernel.sampling = sampling;
    std::vector<Argument> arguments = more;
    arguments.insert(arguments.end(),
                     {team, sampling == Sampling::sample ? 1U : 0U, TurnCounter{}});
    launch(call, kernel, queries, arguments, Boxes::tightest);
  };
  // Where the device is far from full, a second launch would only add to the time.
  if (count < 1024 * std::uint64_t{call.cores()}) team = 0;
  if (team == 0) return search(count, Sampling::none);
  const std::uint64_t leaders = divide_up(count, team);
  {
    const ProgressScope scope(call.advance(), 1.5 / team);
    search(leaders, Sampling::sample);
  }
  search(count - leaders, Sampling::rest);
}

}  // namespace kerf::detail
