// Compiling ahead of need. A driver may finish a program only at its first launch, so operations
// are run on tiny scenes. That happens in a twin context, which adds to the first one's programs
// and never takes its turn.

#include <algorithm>
#include <future>

#include "kerf/array.hpp"
#include "kerf/context.hpp"
#include "operations/operation.hpp"
#include "runtime/access.hpp"
#include "runtime/call.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_process.hpp"
#include "runtime/twin.hpp"

namespace kerf {
namespace detail {
namespace {

std::vector<Operation> operations_named(const std::vector<std::string>& names) {
  if (names.empty()) return operations();
  std::vector<Operation> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(operations(), name, &Operation::name);
    if (found == operations().end()) {
      std::string listing;
      for (const Operation& known : operations()) listing.append(", ").append(known.name);
      refuse("there is no operation '{}' to compile; the names are {}", name, listing.substr(2));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

// Any operation may have to pack its inputs or spread its results.
void compile_strided_copies(const Context& context) {
  const Array<Float3> points(context, Memory::device, std::vector<Float3>(2));
  Array<float> column(context, Memory::device, std::vector<float>(2));
  copy(View(points).columns(0, 1), column);
}

void run_every_variant(const Context& context, const std::vector<Operation>& chosen) {
  for (const Operation& operation : chosen) {
    if (operation.run_every_variant != nullptr) {
      operation.run_every_variant(context);
    } else {
      operation.make_scene(context, small_scene_size).run();
    }
  }
}

// Has any number of rays cast through wide trees. Returns whether the device has those.
bool choose_wide_trees(const Context& context) {
  const Call call(*Access::runtime(context), "precompile");
  call.choices().wide_rays = 0;
  return call.choices().wide_lanes != 0;
}

}  // namespace
}  // namespace detail

Pending Context::precompile(const std::vector<std::string>& operations) const {
  using namespace detail;
  refuse_if_forked();
  const auto compile = [](std::shared_ptr<Runtime>&& given, const std::vector<Operation>& chosen) {
    const DefaultFloats floats;
    const std::shared_ptr<Runtime> runtime = std::move(given);  // Not for the future to keep.
    const Context twin = twin_of(*runtime);
    compile_strided_copies(twin);
    run_every_variant(twin, chosen);
    if (choose_wide_trees(twin)) run_every_variant(twin, chosen);
  };
  return Access::pending(
      std::async(std::launch::async, compile, runtime_, operations_named(operations)));
}

}  // namespace kerf
