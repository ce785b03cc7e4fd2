#include "collisions/prober.hpp"

#include "tree/oriented_tree.hpp"

namespace kerf::detail {
namespace {

static_assert(sizeof(Target) == 64);

template <class Item>
Column column_of_words(std::span<Item> items) {
  return {{items.data(), Scalar::uint32, items.size(), sizeof(Item) / 4, sizeof(Item)},
          Scalar::uint32};
}

template <class Probe, class Answer>
StreamPlan probe_plan(std::span<const Probe> probes, std::span<Answer> answers) {
  return {.count = probes.size(),
          .inputs = {column_of_words(probes)},
          .outputs = {column_of_words(answers)},
          .largest_batch = 1U << 24,
          .share = 0.02};
}

}  // namespace

Prober::Prober(Call& call, AssemblyState& assembly, std::span<const Target> targets)
    : call_(call),
      parts_(assembly.parts()),
      solids_(assembly.solids(call)),
      targets_(call.allocate(targets.size_bytes())) {
  upload(call, column_of_words(targets), targets_);
}

void Prober::launch(const Kernel& kernel, const Batch& batch,
                    std::initializer_list<Argument> more) const {
  std::vector<Argument> arguments{parts_.nodes(), parts_.triangles(), parts_.vertices(), targets_,
                                  batch.inputs[0]};
  arguments.insert(arguments.end(), more);
  arguments.insert(arguments.end(), {batch.outputs[0], TurnCounter{}});
  call_.launch(kernel, batch.count, arguments);
}

void Prober::ask(std::span<const PointProbe> probes, std::span<PointAnswer> answers) const {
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

void Prober::ask(std::span<const TriangleProbe> probes, std::span<std::uint32_t> slots) const {
  if (probes.empty()) return;
  stream(call_, probe_plan(probes, slots), [&](const Batch& batch) {
    launch(traversal_kernel("collisions/probe_meeting.cl", "probe_meeting"), batch, {});
  });
}

}  // namespace kerf::detail
