#include "assembly/assembly_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"
#include "tree/wide_builder.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t patch_bytes = 32;
constexpr std::uint32_t patch_of_top = 0x80000000;

constexpr std::size_t records_to_a_thread = 1024;
constexpr std::size_t records_at_once = 1U << 16;

// Adds the patches that write `bytes` from the block `first` on.
template <class Patch>
void add_patches(std::vector<Patch>& patches, std::size_t first, const void* from,
                 std::size_t bytes) {
  for (std::size_t block = 0; block < bytes / patch_bytes; ++block) {
    Patch& patch = patches.emplace_back(Patch{static_cast<std::uint32_t>(first + block)});
    std::memcpy(&patch[1], static_cast<const std::byte*>(from) + block * patch_bytes, patch_bytes);
  }
}

// Returns whether the buffer had to be replaced. One that grows gets room to grow further.
bool make_buffer_hold(Call& call, Buffer& buffer, std::uint64_t bytes, std::size_t instances) {
  if (bytes <= buffer.size()) return false;
  const bool grows = static_cast<bool>(std::exchange(buffer, {}));
  require_memory(call, fmt::format("an assembly of {} instances", instances), bytes, bytes);
  const std::uint64_t most = std::min(call.available() / 2, call.device().largest_buffer);
  buffer = call.allocate(std::max(bytes, grows ? std::min(bytes + bytes / 4, most) : 0));
  return true;
}

void note_changes(std::vector<std::uint32_t>& loosest, const InstanceTable& instances) {
  const std::vector<std::uint32_t>& changes = instances.changes();
  if (loosest.empty() || instances.has_dropped() || std::ranges::count(changes, loosest[0]) != 0 ||
      loosest.size() + changes.size() > instances.entries().size()) {
    return loosest.clear();
  }
  loosest.insert(loosest.end(), changes.begin(), changes.end());
}

}  // namespace

std::vector<Argument> Given::arguments(const Span& items, const std::vector<Argument>& more) const {
  const bool doubles = column.on_device == Scalar::float64;
  std::vector<Argument> all{doubles ? Span() : items, doubles ? items : Span()};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::uint32_t AssemblyState::add_part(const View& vertices, const std::optional<View>& triangles) {
  std::uint32_t number = miss;
  run_call(*runtime, "add_part", [&](Call& call) {
    // A pick of other parts may cut in: the arenas hold those at every launch.
    if (number == miss) number = parts_.add(call, runtime, vertices, triangles);
  });
  return number;
}

void AssemblyState::remove_part(std::uint32_t part) {
  const Call call(*runtime, "remove_part");
  if (const std::size_t count = instances_.count_of(part); count != 0) {
    refuse("part {} still has {} instances: remove those first", part, count);
  }
  parts_.remove(part);
  solids_.forget(part);
}

std::uint64_t AssemblyState::bytes() const {
  return parts_.bytes() + solids_.bytes() + records_.size() + top_.size() + wide_top_.bytes();
}

// An instance takes about as long as four triangles.
std::array<const Buffer*, 2> AssemblyState::wide(Call& call, std::uint64_t rays) {
  const auto make_top = [&] {
    if (tree_.empty()) return Buffer();
    WideBuilder builder(call.choices().wide_lanes, 1);
    builder.add(0, {tree_.words(), tree_.oriented(), true});
    return builder.finish(call, {}, {});
  };
  return {&wide_top_.for_rays(call, rays, 4 * instances_.count(), make_top),
          &parts_.wide(call, rays)};
}

const PartSolids& AssemblyState::solids(Call& call) {
  solids_.prepare(call, parts_);
  return solids_;
}

std::array<float, 4> AssemblyState::tree_origin() const {
  const auto [x, y, z] = tree_.origin();
  return {x, y, z, 0};
}

void AssemblyState::launch(Call& call, const Kernel& kernel, std::uint64_t count,
                           std::uint32_t mask, const std::vector<Argument>& more) const {
  const Buffer none;
  std::vector<Argument> arguments{tree_.empty() || mask == 0 ? none : top_,
                                  tree_.oriented() ? 1U : 0U,
                                  tree_origin(),
                                  records_,
                                  parts_.nodes(),
                                  parts_.triangles(),
                                  parts_.vertices(),
                                  mask};
  arguments.insert(arguments.end(), more.begin(), more.end());
  call.launch(kernel, count, arguments);
}

void AssemblyState::prepare_and_run(Call& call, bool /*first_try*/,
                                    const std::function<void(Call&)>& work) {
  if (!is_prepared()) follow_changes(call);
  work(call);
}

// The host calls `meanwhile` once, while other threads write the records.
void AssemblyState::send_records(Call& call, std::vector<Patch>& patches,
                                 const std::function<void()>& meanwhile) {
  const std::size_t all = instances_.entries().size();
  const std::vector<std::uint32_t>& changes = instances_.changes();
  if (!make_buffer_hold(call, records_, all * sizeof(InstanceRecord), instances_.count()) &&
      !device_is_behind_ && 4 * changes.size() <= std::max<std::size_t>(all, 64)) {
    for (const std::uint32_t index : changes) {
      const InstanceRecord record = instances_.record(index);
      add_patches(patches, index * sizeof record / patch_bytes, &record, sizeof record);
    }
    return meanwhile();
  }
  // They are written straight into pinned memory, which is in use until the copy is done.
  constexpr std::size_t bytes = sizeof(InstanceRecord);
  const std::size_t at_once =
      std::clamp<std::size_t>(call.available() / 4 / bytes, 1, std::min(all, records_at_once));
  const Buffer staging = call.allocate_pinned(at_once * bytes);
  for (std::size_t first = 0; first < all; first += at_once) {
    const std::size_t count = std::min(at_once, all - first);
    {
      const Chores writing(
          call.copiers(), divide_up(count, records_to_a_thread), [&](std::size_t chore) {
            const std::size_t end = std::min(count, (chore + 1) * records_to_a_thread);
            for (std::size_t i = chore * records_to_a_thread; i < end; ++i) {
              const InstanceRecord record =
                  instances_.record(static_cast<std::uint32_t>(first + i));
              std::memcpy(staging.host() + i * bytes, &record, bytes);
            }
          });
      if (first == 0) meanwhile();
    }
    upload(call, {Access::view(staging, Scalar::uint32, count, bytes / 4), Scalar::uint32},
           records_, first);
    call.finish();
  }
}

void AssemblyState::send_nodes(Call& call, std::vector<Patch>& patches) {
  const std::vector<std::uint32_t>& words = tree_.words();
  const std::size_t bytes = tree_.node_words() * 4;
  if (make_buffer_hold(call, top_, words.size() * 4, instances_.count()) || device_is_behind_ ||
      tree_.is_new()) {
    return upload(call, {words, Scalar::uint32}, top_);
  }
  for (const std::uint32_t node : tree_.changed_nodes()) {
    add_patches(patches, patch_of_top + node * bytes / patch_bytes,
                &words[node * tree_.node_words()], bytes);
  }
}

void AssemblyState::update_tree(Workers& workers) {
  const std::vector<std::uint32_t>& changes = instances_.changes();
  tree_.number_up_to(instances_.entries().size());
  workers.share(changes.size(), 8 * records_to_a_thread, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Part* part = instances_.findable_part(changes[i]);
      const Hull hull =
          part != nullptr ? part->hull_at(instances_.entries()[changes[i]].pose) : Hull();
      tree_.set_hull(changes[i], part != nullptr ? &hull : nullptr);
    }
  });
  tree_.update(changes, workers);
}

// Until it has succeeded the changes stay listed, so no short call searches the assembly.
void AssemblyState::follow_changes(Call& call) try {
  std::vector<Patch> patches;
  const ProgressScope scope(call.advance(), loading_share);
  wide_top_ = {};
  if (instances_.has_dropped()) {
    tree_ = {};
    records_ = {};
    top_ = {};
  }
  if (!instances_.entries().empty())
    send_records(call, patches, [&] { update_tree(call.copiers()); });
  send_nodes(call, patches);
  stream(call, {.count = patches.size(), .inputs = {{patches, Scalar::uint32}}},
         [&](const Batch& batch) {
           call.launch({"assembly/upkeep.cl", "patch_assembly"}, batch.count,
                       {batch.inputs[0], records_, top_});
         });
  call.finish();
  note_changes(loosest.entries, instances_);
  tree_.forget_changes();
  instances_.forget_changes();
  device_is_behind_ = false;
} catch (...) {
  device_is_behind_ = true;
  throw;
}

}  // namespace kerf::detail
