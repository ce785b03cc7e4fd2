#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "kerf/pending.hpp"

namespace kerf::detail {

/// Whether a short call may go ahead of an asynchronous one. See Context::allow_overtaking().
enum class Overtaking { never, allowed };

/// Threads that take tasks in order. They start with the first task.
class Workers {
 public:
  explicit Workers(std::size_t count) : count_(count) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// What the task captured is destroyed before the future is ready.
  std::future<void> post(std::function<void()> task, Overtaking overtaking = Overtaking::never);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_own_thread();

  /// With one thread, waits for the tasks posted so far. Returns at once on that thread. If
  /// overtaking is allowed, it waits only up to the last task that does not allow it.
  void drain(Overtaking overtaking = Overtaking::never);

  /// Calls `work(first, end)` on parts of 0 to `count` that have at least `grain` items, here and
  /// on these threads, and waits for all. `work` must not throw.
  void share(std::size_t count, std::size_t grain,
             const std::function<void(std::size_t, std::size_t)>& work);

 private:
  struct Task {
    std::function<void()> run;
    std::promise<void> done;
  };

  void serve();

  std::size_t count_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::deque<Task> tasks_;
  std::uint64_t posted_count_ = 0;
  std::uint64_t finished_count_ = 0;
  std::uint64_t ordered_count_ = 0;  // The tasks up to the last that is never overtaken.
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

/// Has workers call `work` on the numbers below `count`, while this thread does something else.
/// The destructor takes on those that are left, and waits for all. `work` must not throw.
class Chores {
 public:
  Chores(Workers& workers, std::size_t count, std::function<void(std::size_t)> work);
  Chores(const Chores&) = delete;
  Chores& operator=(const Chores&) = delete;
  ~Chores() { take_on(); }

 private:
  void take_on();

  std::size_t count_;
  std::function<void(std::size_t)> work_;
  std::atomic<std::size_t> next_ = 0;
  std::vector<Pending> helpers_;  // Last, as each waits when destroyed, even if posting throws.
};

/// Calls `work` on each number below `count`, here and on the workers. A thread takes `grain` in a
/// row, from a multiple of that. What `work` throws is thrown from here, once all have stopped.
/// This thread first calls `meanwhile`, if that is given.
void for_each_shared(Workers& workers, std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t)>& work,
                     const std::function<void()>& meanwhile = {});

}  // namespace kerf::detail
