#include "conform/process.hpp"

#include <uv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <stdexcept>

namespace kerf::conform {
namespace {

void check_uv(int status, const std::string& doing) {
  if (status < 0) throw std::runtime_error("cannot " + doing + ": " + uv_strerror(status));
}

struct Child {
  template <class Handle>
  static Child& of(Handle* handle) {
    return *static_cast<Child*>(handle->loop->data);
  }

  // The loop ends once every handle is closed.
  void close() {
    uv_walk(
        &loop,
        [](uv_handle_t* handle, void*) {
          if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
        },
        nullptr);
  }

  void read(ssize_t count) {
    if (count < 0) {
      drained = true;
      if (exited) close();
      return;
    }
    unread.append(buffer.data(), count);
    for (std::size_t end = 0; (end = unread.find('\n')) != std::string::npos;) {
      take(unread.substr(0, end));
      unread.erase(0, end + 1);
    }
  }

  void exit(std::int64_t status, int signal) {
    exited = true;
    if (status != 0) trouble = "exited with status " + std::to_string(status);
    if (signal != 0) trouble = "was ended by signal " + std::to_string(signal);
    if (drained) close();
  }

  // Nothing waits for the end of a process that is stuck in a driver: it may never come.
  void time_out() {
    if (!exited) {
      trouble = "passed the time limit";
      uv_process_kill(&process, SIGKILL);
    }
    close();
  }

  const std::function<void(const std::string&)>& take;
  uv_loop_t loop{};
  uv_process_t process{};
  uv_pipe_t output{};
  uv_timer_t timer{};
  std::array<char, 65536> buffer{};
  std::string unread{};
  std::string trouble{};
  bool exited = false;
  bool drained = false;
};

}  // namespace

std::string own_program() {
  std::string path(32768, '\0');
  std::size_t size = path.size();
  check_uv(uv_exepath(path.data(), &size), "find this program");
  path.resize(size);
  return path;
}

std::string run_process(std::vector<std::string> command, double seconds,
                        const std::function<void(const std::string&)>& take) {
  Child child{take};
  check_uv(uv_loop_init(&child.loop), "start a process");
  child.loop.data = &child;
  uv_pipe_init(&child.loop, &child.output, 0);
  uv_timer_init(&child.loop, &child.timer);
  auto* const output = reinterpret_cast<uv_stream_t*>(&child.output);

  std::array<uv_stdio_container_t, 3> streams{};
  streams[1].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
  streams[1].data.stream = output;
  streams[2].flags = UV_INHERIT_FD;
  streams[2].data.fd = 2;
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const uv_process_options_t options{
      .exit_cb = [](uv_process_t* process, std::int64_t status,
                    int signal) { Child::of(process).exit(status, signal); },
      .file = arguments[0],
      .args = arguments.data(),
      .stdio_count = streams.size(),
      .stdio = streams.data()};

  if (const int status = uv_spawn(&child.loop, &child.process, &options); status < 0) {
    child.trouble = std::string("could not be started: ") + uv_strerror(status);
    child.close();
  } else {
    uv_read_start(
        output,
        [](uv_handle_t* handle, std::size_t, uv_buf_t* room) {
          auto& buffer = Child::of(handle).buffer;
          *room = uv_buf_init(buffer.data(), static_cast<unsigned>(buffer.size()));
        },
        [](uv_stream_t* stream, ssize_t count, const uv_buf_t*) { Child::of(stream).read(count); });
    uv_timer_start(
        &child.timer, [](uv_timer_t* timer) { Child::of(timer).time_out(); },
        static_cast<std::uint64_t>(std::ceil(std::min(seconds, 1e9) * 1000)), 0);
  }
  uv_run(&child.loop, UV_RUN_DEFAULT);
  uv_loop_close(&child.loop);
  return child.trouble;
}

}  // namespace kerf::conform
