#include "kerf/array.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "arrays/views.hpp"
#include "runtime/access.hpp"
#include "runtime/call.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/retry.hpp"

namespace kerf {

// On the heap, so that views survive a move of the array.
struct UntypedArray::Storage {
  detail::HostMemory host;
  detail::Buffer buffer;
  std::size_t capacity = 0;
  bool attached = false;  // The buffer is the application's own cl_mem.
  bool read_only = false;

  void require_writable() const {
    if (read_only) detail::refuse("kerf cannot write to a read-only cl_mem");
  }

  void require_room(std::size_t count) const {
    if (attached && count > capacity) {
      detail::refuse("the cl_mem holds {} items, but at least {} are needed", capacity, count);
    }
  }
};

UntypedArray::UntypedArray(const Context* context, Memory memory, Scalar scalar, std::size_t width)
    : runtime_(memory == Memory::host ? nullptr : detail::Access::runtime(*context)),
      width_(width),
      scalar_(scalar),
      memory_(memory) {}

// The source keeps its context, and so stays an empty array of the same kind.
UntypedArray::UntypedArray(UntypedArray&& other) noexcept
    : runtime_(other.runtime_),  // NOLINT(performance-move-constructor-init)
      storage_(std::move(other.storage_)),
      size_(std::exchange(other.size_, 0)),
      width_(other.width_),
      scalar_(other.scalar_),
      memory_(other.memory_) {}

UntypedArray& UntypedArray::operator=(UntypedArray&& other) noexcept {
  storage_ = std::move(other.storage_);  // First, while the old context is alive.
  runtime_ = other.runtime_;
  size_ = std::exchange(other.size_, 0);
  memory_ = other.memory_;
  return *this;
}

UntypedArray::~UntypedArray() = default;

void UntypedArray::resize(std::size_t count) {
  if (storage_) storage_->require_room(count);
  if (count > detail::Access::capacity(*this)) {
    if (memory_ == Memory::host) {
      detail::Access::grow(nullptr, *this, count);
    } else {
      const std::size_t few = detail::short_call_bytes / width_ / detail::scalar_size(scalar_);
      detail::run_short_call(*runtime_, "resize", count <= few, [&](detail::Call& call) {
        detail::Access::grow(&call, *this, count);
      });
    }
  }
  size_ = count;
}

void* UntypedArray::host_data() const {
  if (memory_ == Memory::device) {
    detail::refuse("the host cannot address an array in device memory; use to_vector() or copy()");
  }
  if (!storage_) return nullptr;
  return memory_ == Memory::host ? storage_->host.data() : storage_->buffer.host();
}

UntypedArray::operator View() const {
  if (storage_ && storage_->buffer) {
    return detail::Access::view(storage_->buffer, scalar_, size_, width_);
  }
  return {storage_ ? storage_->host.data() : nullptr, scalar_, size_, width_,
          width_ * detail::scalar_size(scalar_)};
}

UntypedArray::operator MutableView() {
  if (storage_) storage_->require_writable();
  return detail::Access::writable(std::as_const(*this));
}

namespace detail {

std::size_t Access::capacity(const UntypedArray& array) {
  return array.storage_ ? array.storage_->capacity : 0;
}

std::size_t Access::limit(const UntypedArray& array) {
  return array.storage_ && array.storage_->attached ? array.storage_->capacity
                                                    : std::numeric_limits<std::size_t>::max();
}

void Access::attach(UntypedArray& array, Buffer buffer, bool read_only) {
  const std::size_t count = buffer.size() / (array.width_ * scalar_size(array.scalar_));
  array.storage_ = std::make_unique<UntypedArray::Storage>(
      UntypedArray::Storage{{}, std::move(buffer), count, true, read_only});
  array.size_ = count;
}

void Access::grow(Call* call, UntypedArray& array, std::size_t capacity) {
  const std::size_t item = array.width_ * scalar_size(array.scalar_);
  if (capacity > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / item) {
    fail(ErrorCode::out_of_memory, "an array of {} items is larger than any memory", capacity);
  }
  const std::size_t room = capacity * item;
  auto grown = std::make_unique<UntypedArray::Storage>(
      array.memory_ == Memory::host
          ? UntypedArray::Storage{{room, call != nullptr ? call->host_pool() : nullptr},
                                  {},
                                  capacity}
          : UntypedArray::Storage{
                {}, call->allocate_for_array(room, array.memory_ == Memory::pinned), capacity});
  if (const std::size_t bytes = array.size_ * item; bytes != 0) {
    if (array.memory_ == Memory::device) {
      call->copy(array.storage_->buffer, 0, grown->buffer, 0, bytes);
    } else {
      if (call != nullptr) call->finish();  // Downloads into the old storage may be queued.
      std::memcpy(grown->buffer ? grown->buffer.host() : grown->host.data(), array.host_data(),
                  bytes);
    }
  }
  array.storage_ = std::move(grown);
}

void Access::resize(Call& call, UntypedArray& array, std::size_t count, std::size_t reserve) {
  if (array.runtime_ && array.runtime_.get() != &call.runtime()) {
    refuse("the results' arrays belong to another context");
  }
  if (array.storage_) {
    array.storage_->require_writable();
    array.storage_->require_room(count);
  }
  if (count > capacity(array)) grow(&call, array, std::max(count, reserve));
  array.size_ = count;
}

}  // namespace detail
}  // namespace kerf
