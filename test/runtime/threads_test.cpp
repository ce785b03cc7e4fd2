#include "runtime/threads.hpp"

#include <gtest/gtest.h>

#include <atomic>

namespace kerf::test {
namespace {

// A frame loop always has a call queued, and other threads must still be able to finish waiting.
TEST(Workers, DrainDoesNotWaitForLaterTasks) {
  std::atomic<bool> drained = false;
  std::atomic<int> done = 0;
  constexpr int patience = 10'000'000;
  std::function<void()> frame;
  detail::Workers worker(1);
  std::promise<void> stopped;
  frame = [&] {
    if (++done < patience && !drained) {
      worker.post(frame);
    } else {
      stopped.set_value();
    }
  };
  worker.post(frame);
  worker.drain();
  drained = true;
  stopped.get_future().wait();
  worker.drain();
  EXPECT_GT(done, 0);
  EXPECT_LT(done, patience);
}

}  // namespace
}  // namespace kerf::test
