#include "kerf/surface.hpp"

#include <utility>

#include "arrays/async.hpp"
#include "mesh/surface_state.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {

SurfaceFacts SurfaceState::facts() const {
  const std::lock_guard lock(facts_mutex_);
  return facts_;
}

void SurfaceState::set_facts(const SurfaceFacts& facts) {
  const std::lock_guard lock(facts_mutex_);
  facts_ = facts;
}

}  // namespace detail

Surface::Surface(std::shared_ptr<detail::SurfaceState> state) : state_(std::move(state)) {}
Surface::Surface(Surface&& other) noexcept = default;

// Asynchronous calls refer to the state without owning it, so that the context is never destroyed
// by its own thread.
Surface& Surface::operator=(Surface&& other) noexcept {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
  state_ = std::move(other.state_);
  return *this;
}

Surface::~Surface() {
  if (state_) detail::wait_for_async_calls(*state_->runtime);
}

const std::shared_ptr<detail::SurfaceState>& Surface::state() const {
  if (!state_) detail::refuse("the surface was moved from");
  return state_;
}

std::size_t Surface::triangle_count() const { return state()->facts().triangle_count; }

Double3 Surface::local_origin() const { return state()->facts().origin; }

std::uint64_t Surface::device_bytes() const {
  const detail::Call call(*state()->runtime, "device_bytes");
  return state_->bytes();
}

}  // namespace kerf
