#include "runtime/host_process.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "runtime/default_floats.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

std::atomic<bool> forked = false;

#ifndef _WIN32
// Restores the handlers of the standard signals, and this thread's stack for them.
class KeptSignals {
 public:
  KeptSignals() {
    for (int number = 1; number < count; ++number) sigaction(number, nullptr, &actions_.at(number));
    sigaltstack(nullptr, &stack_);
  }
  KeptSignals(const KeptSignals&) = delete;
  KeptSignals& operator=(const KeptSignals&) = delete;

  ~KeptSignals() {
    for (int number = 1; number < count; ++number) {
      struct sigaction now {};
      sigaction(number, nullptr, &now);
      if (now.sa_handler != actions_[number].sa_handler) {
        sigaction(number, &actions_[number], nullptr);
      }
    }
    sigaltstack(&stack_, nullptr);
  }

 private:
  static constexpr int count = 32;
  std::array<struct sigaction, count> actions_{};
  stack_t stack_{};
};
#endif

}  // namespace

void start_drivers(const std::function<void()>& start) {
  refuse_if_forked();
  const DefaultFloats floats;
#ifndef _WIN32
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
  // Otherwise a second thread could take a driver's handlers for the host's.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const KeptSignals signals;
#endif
  start();
}

bool is_forked() noexcept { return forked; }

void refuse_if_forked() {
  if (!is_forked()) return;
  fail(
      ErrorCode::device_failure,
      "this process was forked after kerf had started OpenCL, whose drivers do not survive a fork; "
      "fork before the first use of kerf, or start a new program in the child");
}

}  // namespace kerf::detail
