#pragma once

// How Python and the library call each other. The library works without the GIL, and goes back to
// Python only between launches.

#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "kerf/context.hpp"

namespace kerf::python {

namespace nb = nanobind;

/// Runs `job` without the GIL, and then gives the waiting messages to `logging`.
void work(const std::function<void()>& job);

/// The same for a job with a result.
template <class Job>
auto result_of(const Job& job) {
  std::optional<decltype(job())> result;
  work([&] { result.emplace(job()); });
  return std::move(*result);
}

/// The same for a result that several arrays may keep alive.
template <class Job>
auto shared_result_of(const Job& job) {
  return result_of([&] { return std::make_shared<decltype(job())>(job()); });
}

/// A member function, for binding, that runs as work() does.
template <class Result, class Class, class... Arguments>
auto released(Result (Class::*member)(Arguments...) const) {
  return [member](const Class& self, Arguments... arguments) {
    return result_of([&] { return (self.*member)(arguments...); });
  };
}

/// From inside a job that holds no context's turn: runs Python code, which may use kerf.
void call_back(const std::function<void()>& code);

/// From inside a job: reports progress and runs Python's signal handlers, unless that was done less
/// than `interval` ago. It throws to end the job if they raise.
void checkpoint(const Progress& progress,
                std::chrono::duration<double> interval = std::chrono::milliseconds(25));

/// For a job of many calls: a checkpoint(), whose progress is reported in place of theirs from now
/// on.
void reach_stage(const Progress& progress);

/// Keeps a message until a job ends. Any thread may call it, and it never waits for the GIL.
void log(LogLevel level, std::string_view message);

/// Destroys an object without the GIL, since that may wait for another thread's call.
void discard(std::shared_ptr<void> object) noexcept;

/// An object for Python to own, which is destroyed by discard().
template <class Object>
std::shared_ptr<Object> for_python(std::shared_ptr<Object> object) {
  Object* const address = object.get();
  return {address, [held = std::move(object)](Object*) mutable { discard(std::move(held)); }};
}

/// The same for the result of a job.
template <class Job>
auto owned(const Job& job) {
  return for_python(shared_result_of(job));
}

}  // namespace kerf::python
