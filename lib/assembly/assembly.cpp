// The functions of Assembly that change it, or say what it holds.

#include "kerf/assembly.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "arrays/async.hpp"
#include "arrays/views.hpp"
#include "assembly/assembly_state.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"
#include "solids/solid.hpp"

namespace kerf {
namespace detail {
namespace {

// Copies a view in any memory to the host. It takes its turn after the calls that may still be
// filling the view.
void fetch_argument(AssemblyState& state, const View& view, const MutableView& to) {
  if (view.empty()) return;
  run_call(*state.runtime, "copy", [&](Call& call) {
    check_context(call, view);
    convert_on_host(call, {view, to.scalar()}, to);
  });
}

std::vector<std::uint32_t> fetch_numbers(AssemblyState& state, View numbers, const char* what) {
  numbers = integer_items(numbers, 1, what);
  std::vector<std::uint32_t> fetched(numbers.size());
  fetch_argument(state, numbers, fetched);
  const auto bad =
      std::ranges::find_if(fetched, [](std::uint32_t n) { return n >= most_instance_numbers; });
  if (bad != fetched.end()) {
    refuse("item {} of the {} is negative, or too large", bad - fetched.begin(), what);
  }
  return fetched;
}

// The caller's own poses if they are plain ones, or else a copy in `poses`.
std::span<const Pose> fetch_poses(AssemblyState& state, View given, std::vector<Pose>& poses) {
  const std::size_t width = given.width() == 16 ? 16 : 12;
  given = real_items(given, width, "poses");
  if (given.empty()) return {};
  if (width == 12 && given.scalar() == Scalar::float64 && is_packed(given) &&
      Access::buffer(given) == nullptr &&
      std::bit_cast<std::uintptr_t>(given.data()) % alignof(Pose) == 0) {
    return {static_cast<const Pose*>(given.data()), given.size()};
  }
  poses.resize(given.size());
  fetch_argument(state, given.columns(0, 12), poses);
  if (width == 12) return poses;
  std::vector<std::array<double, 4>> last_rows(given.size());
  fetch_argument(state, given.columns(12, 4), last_rows);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (last_rows[i] != std::array<double, 4>{0, 0, 0, 1}) {
      refuse("the last row of pose {} is not 0, 0, 0, 1: if it is stored by columns, transpose it",
             i);
    }
  }
  return poses;
}

// The instances, for the length of one statement that changes them.
class Editing {
 public:
  Editing(AssemblyState& state, std::string_view operation)
      : call_(*state.runtime, operation), instances_(state.instances()) {}

  InstanceTable* operator->() const { return &instances_; }

 private:
  Call call_;
  InstanceTable& instances_;
};

}  // namespace
}  // namespace detail

using detail::Editing;

Assembly::Assembly(const Context& context)
    : state_(std::make_unique<detail::AssemblyState>(detail::Access::runtime(context))) {}

Assembly::Assembly(Assembly&& other) noexcept = default;

// Asynchronous calls refer to the state without owning it, as those of a Surface do.
Assembly& Assembly::operator=(Assembly&& other) noexcept {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
  state_ = std::move(other.state_);
  return *this;
}

Assembly::~Assembly() {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
}

detail::AssemblyState& Assembly::state() const {
  if (!state_) detail::refuse("the assembly was moved from");
  return *state_;
}

std::uint32_t Assembly::add_part(View vertices, View triangles) {
  return state().add_part(vertices, triangles);
}

std::uint32_t Assembly::add_part(View soup) { return state().add_part(soup, std::nullopt); }

void Assembly::remove_part(std::uint32_t part) { state().remove_part(part); }

std::uint32_t Assembly::add(std::uint32_t part, const Pose& pose) {
  return Editing(state(), "add")->add({&part, 1}, {&pose, 1});
}

std::uint32_t Assembly::add(View parts, View poses) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), parts, "parts");
  std::vector<Pose> copy;
  const std::span<const Pose> fetched = detail::fetch_poses(state(), poses, copy);
  return Editing(state(), "add")->add(numbers, fetched);
}

void Assembly::move(std::uint32_t instance, const Pose& pose) {
  Editing(state(), "move")->move({&instance, 1}, {&pose, 1});
}

void Assembly::move(View instances, View poses) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), instances, "instances");
  std::vector<Pose> copy;
  const std::span<const Pose> fetched = detail::fetch_poses(state(), poses, copy);
  Editing(state(), "move")->move(numbers, fetched);
}

void Assembly::hide(std::uint32_t instance) {
  Editing(state(), "hide")->set_hidden({&instance, 1}, true);
}

void Assembly::hide(View instances) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), instances, "instances");
  Editing(state(), "hide")->set_hidden(numbers, true);
}

void Assembly::show(std::uint32_t instance) {
  Editing(state(), "show")->set_hidden({&instance, 1}, false);
}

void Assembly::show(View instances) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), instances, "instances");
  Editing(state(), "show")->set_hidden(numbers, false);
}

void Assembly::set_mask(std::uint32_t instance, std::uint32_t mask) {
  Editing(state(), "set_mask")->set_mask({&instance, 1}, mask);
}

void Assembly::set_mask(View instances, std::uint32_t mask) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), instances, "instances");
  Editing(state(), "set_mask")->set_mask(numbers, mask);
}

void Assembly::remove(std::uint32_t instance) {
  Editing(state(), "remove")->remove({&instance, 1});
}

void Assembly::remove(View instances) {
  const std::vector<std::uint32_t> numbers = detail::fetch_numbers(state(), instances, "instances");
  Editing(state(), "remove")->remove(numbers);
}

Instance Assembly::instance(std::uint32_t number) const {
  const detail::Call call(*state().runtime, "instance", detail::Call::Short{});
  const detail::InstanceTable::Entry& entry = state_->instances().at(number);
  return {entry.part, entry.pose, entry.mask, entry.hidden};
}

std::vector<std::uint32_t> Assembly::instance_numbers() const {
  const detail::Call call(*state().runtime, "instance_numbers", detail::Call::Short{});
  std::vector<std::uint32_t> numbers;
  for (const detail::InstanceTable::Entry& entry : state_->instances().entries()) {
    if (entry.part != miss) numbers.push_back(entry.number);
  }
  return numbers;
}

std::size_t Assembly::part_count() const {
  const detail::Call call(*state().runtime, "part_count", detail::Call::Short{});
  return state_->parts().count();
}

std::size_t Assembly::instance_count() const {
  const detail::Call call(*state().runtime, "instance_count", detail::Call::Short{});
  return state_->instances().count();
}

std::size_t Assembly::triangle_count(std::uint32_t part) const {
  const detail::Call call(*state().runtime, "triangle_count", detail::Call::Short{});
  return state_->parts().at(part).mesh->facts().triangle_count;
}

Double3 Assembly::local_origin(std::uint32_t part) const {
  const detail::Call call(*state().runtime, "local_origin", detail::Call::Short{});
  return state_->parts().at(part).origin;
}

bool Assembly::is_solid(std::uint32_t part) const {
  bool solid = false;
  detail::run_call(*state().runtime, "is_solid", [&](detail::Call& call) {
    state_->parts().as_mesh(call, part, [&](detail::MeshState& mesh) {
      solid = detail::examine_solid(call, mesh, 0xFFFFFFFF).solid;
    });
  });
  return solid;
}

std::size_t Assembly::non_finite_triangles(std::uint32_t part) const {
  const detail::Call call(*state().runtime, "non_finite_triangles", detail::Call::Short{});
  return state_->parts().at(part).mesh->non_finite();
}

std::uint64_t Assembly::device_bytes() const {
  std::uint64_t bytes = 0;
  state().run_query("device_bytes", [&](detail::Call& /*call*/) { bytes = state_->bytes(); });
  return bytes;
}

}  // namespace kerf
