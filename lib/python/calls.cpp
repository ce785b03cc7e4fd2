#include "calls.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "kerf/error.hpp"
#include "module.hpp"

namespace kerf::python {
namespace {

using Clock = std::chrono::steady_clock;

// What work() knows of the job that a thread is running.
struct Job {
  Clock::time_point looked = Clock::now();  // When it started, or last went back to Python.
  bool reported = false;                    // Progress was reported, and its end was not.
  std::optional<Progress> stage;            // See reach_stage().
  std::exception_ptr raised;                // By Python code that it ran.

  // What the garbage collector freed during that code. Its destructor could wait for this very job.
  std::vector<std::shared_ptr<void>> garbage;
};

// Carries `Job::raised` out through the library.
struct Interruption {};

thread_local Job* present_job = nullptr;
thread_local PyObject* reporter = nullptr;
thread_local bool was_interrupted = false;  // The last job, by Python code.

std::thread::id main_thread;  // Unset if the module was imported on another.
std::atomic<bool> exiting = false;
std::atomic<int> running_jobs = 0;

std::mutex messages_mutex;
std::vector<std::pair<LogLevel, std::string>> messages;

PyObject* error_type = nullptr;

// A file's name need not be UTF-8.
nb::object text_of(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

void pass_messages_on() {
  std::vector<std::pair<LogLevel, std::string>> waiting;
  {
    const std::lock_guard lock(messages_mutex);
    waiting.swap(messages);
  }
  for (const auto& [level, message] : waiting) {
    const char* method = level == LogLevel::debug  ? "debug"
                         : level == LogLevel::info ? "info"
                                                   : "warning";
    nb::module_::import_("logging").attr("getLogger")("kerf").attr(method)(text_of(message));
  }
}

// A daemon thread must be out of the driver before the process ends. SystemExit ends it quietly.
void leave_if_exiting() {
  if (!exiting || std::this_thread::get_id() == main_thread) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error();
}

void end_other_threads_jobs() {
  main_thread = std::this_thread::get_id();
  exiting = true;
  while (running_jobs != 0) {
    const nb::gil_scoped_release unlocked;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void run_python(Job& job, const std::function<void()>& code) {
  {
    const nb::gil_scoped_acquire locked;
    try {
      leave_if_exiting();
      code();
    } catch (...) {
      job.raised = std::current_exception();
    }
  }
  job.looked = Clock::now();
  if (job.raised) throw Interruption();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(error.code() == ErrorCode::invalid_argument ? PyExc_ValueError
                    : error.code() == ErrorCode::out_of_memory  ? PyExc_MemoryError
                    : error.code() == ErrorCode::file           ? PyExc_OSError
                                                                : error_type,
                    text_of(error.what()).ptr());
  }
}

}  // namespace

void work(const std::function<void()>& job) {
  if (present_job != nullptr) {
    throw nb::value_error("a progress callback or a signal handler cannot use kerf during a call");
  }
  leave_if_exiting();
  Job state;
  std::exception_ptr failure;
  ++running_jobs;
  {
    const nb::gil_scoped_release unlocked;
    present_job = &state;
    try {
      job();
    } catch (const std::exception&) {
      failure = std::current_exception();
    } catch (const Interruption&) {
    }
    present_job = nullptr;
    state.garbage.clear();
  }
  --running_jobs;
  was_interrupted = state.raised != nullptr;
  pass_messages_on();
  // The library drops what its last report of progress throws, so the job may have ended well.
  if (state.raised) std::rethrow_exception(state.raised);
  if (failure) std::rethrow_exception(failure);
}

void call_back(const std::function<void()>& code) {
  Job* const job = std::exchange(present_job, nullptr);
  const std::shared_ptr<void> resume(nullptr, [job](void*) { present_job = job; });
  run_python(*job, code);
}

void checkpoint(const Progress& progress, std::chrono::duration<double> interval) {
  Job* const job = present_job;
  const bool has_signals =
      main_thread == std::thread::id() || main_thread == std::this_thread::get_id();
  if (job == nullptr || !(has_signals || reporter != nullptr || exiting)) return;
  const Progress shown = job->stage.value_or(progress);
  const bool complete = shown.fraction == 1;
  if (complete ? !job->reported : Clock::now() - job->looked < interval) return;
  run_python(*job, [&] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (reporter == nullptr) return;
    job->reported = !complete;
    nb::borrow(reporter)(shown.operation, shown.fraction);
  });
}

void reach_stage(const Progress& progress) {
  present_job->stage = progress;
  checkpoint(progress);
}

void log(LogLevel level, std::string_view message) {
  const std::lock_guard lock(messages_mutex);
  messages.emplace_back(level, message);
}

void discard(std::shared_ptr<void> object) noexcept {
  if (present_job != nullptr) return present_job->garbage.push_back(std::move(object));
  if (exiting) return;  // Python would end a daemon thread as it took the GIL back.
  ++running_jobs;
  {
    const nb::gil_scoped_release unlocked;
    object.reset();
  }
  --running_jobs;
}

void bind_calls(nb::module_& module) {
  const std::string name = nb::cast<std::string>(module.attr("__name__")) + ".Error";
  error_type = PyErr_NewExceptionWithDoc(
      name.c_str(), "There is no usable device, a kernel did not compile, or a device failed.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(translate);

  const nb::module_ threading = nb::module_::import_("threading");
  if (threading.attr("current_thread")().is(threading.attr("main_thread")())) {
    main_thread = std::this_thread::get_id();
  }
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(end_other_threads_jobs));
  module.def("was_interrupted", [] { return was_interrupted; });
  module.def("forget_other_threads", [] {
    main_thread = std::this_thread::get_id();
    running_jobs = 0;
  });

  using Callback = nb::typed<nb::callable, nb::any(nb::str, double)>;
  using Reporter = std::optional<Callback>;
  module.def(
      "exchange_reporter",
      [](Reporter next) -> Reporter {
        PyObject* const last = std::exchange(reporter, next ? next->release().ptr() : nullptr);
        return last != nullptr ? Reporter(nb::steal<Callback>(last)) : std::nullopt;
      },
      nb::arg("reporter").none());
}

}  // namespace kerf::python
