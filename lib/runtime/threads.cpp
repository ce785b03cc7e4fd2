#include "runtime/threads.hpp"

#include <algorithm>
#include <utility>

#include "runtime/access.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/host_process.hpp"

namespace kerf::detail {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::serve() {
  const DefaultFloats floats;
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    try {
      std::exchange(task.run, nullptr)();
      task.done.set_value();
    } catch (...) {
      task.done.set_exception(std::current_exception());
    }
    lock.lock();
    ++finished_count_;
    finished_.notify_all();
  }
}

std::future<void> Workers::post(std::function<void()> task, Overtaking overtaking) {
  refuse_if_forked();
  std::unique_lock lock(mutex_);
  while (threads_.size() < count_) threads_.emplace_back([this] { serve(); });
  std::future<void> done = tasks_.emplace_back(Task{std::move(task), {}}).done.get_future();
  ++posted_count_;
  if (overtaking == Overtaking::never) ordered_count_ = posted_count_;
  lock.unlock();
  posted_.notify_one();
  return done;
}

bool Workers::is_own_thread() {
  const std::lock_guard lock(mutex_);
  return std::any_of(threads_.begin(), threads_.end(), [](const std::thread& thread) {
    return thread.get_id() == std::this_thread::get_id();
  });
}

void Workers::drain(Overtaking overtaking) {
  if (is_forked() || is_own_thread()) return;
  std::unique_lock lock(mutex_);
  const std::uint64_t count = overtaking == Overtaking::allowed ? ordered_count_ : posted_count_;
  finished_.wait(lock, [&] { return finished_count_ >= count; });
}

void Workers::share(std::size_t count, std::size_t grain,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t parts =
      std::clamp<std::size_t>(count / std::max<std::size_t>(grain, 1), 1, count_ + 1);
  const auto border = [&](std::size_t part) {
    return count / parts * part + std::min(part, count % parts);
  };
  const Chores all(*this, parts, [&](std::size_t part) { work(border(part), border(part + 1)); });
}

Chores::Chores(Workers& workers, std::size_t count, std::function<void(std::size_t)> work)
    : count_(count), work_(std::move(work)) {
  helpers_.reserve(workers.count());
  while (helpers_.size() < workers.count() && helpers_.size() + 1 < count) {
    helpers_.push_back(Access::pending(workers.post([this] { take_on(); })));
  }
}

void Chores::take_on() {
  for (std::size_t number = next_++; number < count_; number = next_++) work_(number);
}

void for_each_shared(Workers& workers, std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t)>& work,
                     const std::function<void()>& meanwhile) {
  std::atomic<bool> failed = false;
  std::exception_ptr error;
  {
    const Chores all(workers, divide_up(count, grain), [&](std::size_t chore) {
      try {
        const DefaultFloats floats;
        const std::size_t end = std::min(count, (chore + 1) * grain);
        for (std::size_t i = chore * grain; i < end && !failed; ++i) work(i);
      } catch (...) {
        if (!failed.exchange(true)) error = std::current_exception();
      }
    });
    if (meanwhile) meanwhile();
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace kerf::detail
