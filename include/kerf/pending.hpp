#pragma once

#include <future>
#include <utility>

namespace kerf {

namespace detail {
struct Access;
}

/// The handle of an asynchronous call, which borrows its arguments until it is complete.
/// A context's calls take effect in the order in which they were made, asynchronous or not; but
/// an update may read host or pinned input at once, so that must be final when the call is made.
/// Destroying or overwriting a handle waits for the call and drops its error.
class [[nodiscard]] Pending {
 public:
  /// A handle that is already complete.
  Pending() = default;
  Pending(Pending&&) noexcept = default;
  Pending& operator=(Pending&& other) noexcept {
    if (done_.valid()) done_.wait();
    done_ = std::move(other.done_);
    return *this;
  }
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;
  ~Pending() {
    if (done_.valid()) done_.wait();
  }

  /// Whether wait() would return at once.
  [[nodiscard]] bool ready() const {
    return !done_.valid() || done_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Waits for the call, and throws what it threw.
  void wait() {
    if (done_.valid()) done_.get();
  }

 private:
  friend struct detail::Access;

  explicit Pending(std::future<void> done) : done_(std::move(done)) {}

  std::future<void> done_;
};

}  // namespace kerf
