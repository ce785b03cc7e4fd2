#include "runtime/turns.hpp"

namespace kerf::detail {

void Turns::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !held_; });
  held_ = true;
}

bool Turns::take_or_borrow() {
  std::unique_lock lock(mutex_);
  ++waiting_;
  changed_.wait(lock, [&, before = loans_] { return !held_ || (loans_ != before && !borrowed_); });
  --waiting_;
  borrowed_ = held_;
  held_ = true;
  return borrowed_;
}

void Turns::give_back() noexcept {
  const std::lock_guard lock(mutex_);
  if (borrowed_) --invited_;
  (borrowed_ ? borrowed_ : held_) = false;
  changed_.notify_all();
}

void Turns::lend() {
  std::unique_lock lock(mutex_);
  ++loans_;
  invited_ = waiting_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return invited_ == 0; });
}

}  // namespace kerf::detail
