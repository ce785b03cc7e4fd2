#include "collisions/prober.hpp"

#include "tree/oriented_tree.hpp"

namespace kerf::detail {
namespace {

static_assert(sizeof(Target) == 64);

StreamPlan probe_plan(const View& probes, const View& answers) {
  return {.count = probes.size(),
          .inputs = {{probes, Scalar::uint32}},
          .outputs = {{answers, Scalar::uint32}},
          .largest_batch = 1U << 24,
          .share = 0.02};
}

}  // namespace

Prober::Prober(Call& call, AssemblyState& assembly, std::span<const Target> targets)
    : call_(call),
      context_(Access::context(assembly.runtime)),
      parts_(assembly.parts()),
      solids_(assembly.solids(call)),
      targets_(call.allocate(targets.size_bytes())) {
  upload(call, {words_of(targets), Scalar::uint32}, targets_);
}

void Prober::launch(const Kernel& kernel, const Batch& batch,
                    std::initializer_list<Argument> more) const {
  std::vector<Argument> arguments{parts_.nodes(), parts_.triangles(), parts_.vertices(), targets_,
                                  batch.inputs[0]};
  arguments.insert(arguments.end(), more);
  arguments.insert(arguments.end(), {batch.outputs[0], TurnCounter{}});
  call_.launch(kernel, batch.count, arguments);
}

void Prober::ask_points(const View& probes, const View& answers) const {
  if (probes.empty()) return;
  const auto kernel = [&](std::string_view file, std::string_view name, bool angles) {
    Kernel named = traversal_kernel(file, name);
    named.variant =
        Variant().with(solid_angles_switch, angles).with(oriented_switch, parts_.has_oriented());
    return named;
  };
  constexpr std::string_view inside = "collisions/probe_inside.cl";
  stream(call_, probe_plan(probes, answers), [&](const Batch& batch) {
    launch(kernel(inside, "count_probe_crossings", false), batch,
           {solids_.table(), solids_.derived()});
    if (solids_.needs_angles()) {
      launch(kernel(inside, "sum_probe_angles", true), batch, {solids_.table(), solids_.derived()});
    }
    launch(kernel("collisions/probe_nearest.cl", "probe_nearest", false), batch, {});
  });
}

void Prober::ask_triangles(const View& probes, const View& slots) const {
  if (probes.empty()) return;
  stream(call_, probe_plan(probes, slots), [&](const Batch& batch) {
    launch(traversal_kernel("collisions/probe_meeting.cl", "probe_meeting"), batch, {});
  });
}

}  // namespace kerf::detail
