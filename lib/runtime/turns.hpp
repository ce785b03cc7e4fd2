#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace kerf::detail {

/// Whose turn it is to use a QueueSet: a lock that its holder can lend to short calls.
class Turns {
 public:
  void take();

  /// Takes the turn, or borrows it if its holder lends it first. Returns whether it is borrowed.
  [[nodiscard]] bool take_or_borrow();

  /// Ends a turn of either kind.
  void give_back() noexcept;

  /// Whether a call is waiting to borrow.
  [[nodiscard]] bool is_wanted() const { return waiting_ != 0; }

  /// Lends the turn to each of those that are waiting now, and returns when it is back. Later ones
  /// wait for the next time, so that the holder gets on.
  void lend();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool held_ = false;
  bool borrowed_ = false;
  std::atomic<std::uint64_t> waiting_ = 0;
  std::uint64_t loans_ = 0;    // How often lend() was called.
  std::uint64_t invited_ = 0;  // The borrowers of the present loan that have not given back.
};

}  // namespace kerf::detail
