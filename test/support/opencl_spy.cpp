#include "support/opencl_spy.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "support/amd_pose.hpp"
#include "support/opencl_rules.hpp"

namespace kerf::test {
namespace {

struct SpiedObject {
  std::uint64_t references = 0;
  std::uint64_t bytes = 0;
};

struct SpyState {
  std::uint64_t calls_left = OpenclSpy::never;
  cl_int status = CL_SUCCESS;
  bool lost = false;
  std::string failed;
  std::uint64_t memory_limit = OpenclSpy::never;
  std::size_t group_limit = SIZE_MAX;
  std::uint64_t bytes = 0;
  std::uint64_t peak_bytes = 0;
  std::map<const void*, SpiedObject> objects;
  std::vector<cl_event> commands;
  std::uint64_t silent_command = OpenclSpy::never;  // Its place in `commands`.
  cl_int silent_status = CL_SUCCESS;
  std::optional<AmdPose> pose;
  OpenclRules rules;
};

std::mutex spy_mutex;
std::optional<SpyState> spied;

#define LOADER(name)                                                                       \
  ([] {                                                                                    \
    static const auto real = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                           \
  }())

// The status that this call is to fail with, if any.
cl_int planted_status(const char* function, std::uint64_t bytes = 0) {
  const std::lock_guard lock(spy_mutex);
  if (!spied) return CL_SUCCESS;
  if (spied->bytes + bytes > spied->memory_limit) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (spied->calls_left == OpenclSpy::never) return CL_SUCCESS;
  if (spied->calls_left != 0) {
    --spied->calls_left;
    return CL_SUCCESS;
  }
  if (!spied->lost) spied->calls_left = OpenclSpy::never;
  if (spied->failed.empty()) spied->failed = function;
  return spied->status;
}

template <class... Arguments>
cl_int follow_rules(cl_int status, Arguments... arguments) {
  const std::lock_guard lock(spy_mutex);
  if (spied && status == CL_SUCCESS) spied->rules.see(arguments...);
  return status;
}

bool is_spying() {
  const std::lock_guard lock(spy_mutex);
  return spied.has_value();
}

std::size_t group_limit() {
  const std::lock_guard lock(spy_mutex);
  return spied ? spied->group_limit : SIZE_MAX;
}

std::optional<cl_int> silent_failure(cl_event event) {
  const std::lock_guard lock(spy_mutex);
  if (!spied || spied->silent_command >= spied->commands.size()) return std::nullopt;
  if (spied->commands[spied->silent_command] != event) return std::nullopt;
  return spied->silent_status;
}

void note_created(const void* object, std::uint64_t bytes = 0) {
  const std::lock_guard lock(spy_mutex);
  if (!spied || object == nullptr) return;
  spied->objects[object] = {1, bytes};
  spied->bytes += bytes;
  spied->peak_bytes = std::max(spied->peak_bytes, spied->bytes);
}

void note_reference(const void* object, int change) {
  const std::lock_guard lock(spy_mutex);
  if (!spied) return;
  const auto known = spied->objects.find(object);
  if (known == spied->objects.end() || (known->second.references += change) != 0) return;
  spied->bytes -= known->second.bytes;
  spied->objects.erase(known);
  spied->rules.destroyed(object);
}

template <class Create>
auto spied_create(const char* function, cl_int* status, std::uint64_t bytes, const Create& create) {
  decltype(create()) object = nullptr;
  if (const cl_int planted = planted_status(function, bytes); planted != CL_SUCCESS) {
    if (status != nullptr) *status = planted;
  } else {
    note_created(object = create(), bytes);
  }
  return object;
}

// Keeps an event of each command, whether the caller wants one or not.
template <class Enqueue>
cl_int spied_enqueue(const char* function, cl_command_queue queue, cl_event* wanted,
                     const Enqueue& enqueue) {
  if (const cl_int planted = planted_status(function); planted != CL_SUCCESS) return planted;
  if (!is_spying()) return enqueue(wanted);  // Without the lock, since Oclgrind calls the spy too.
  cl_event event = nullptr;
  const cl_int status = enqueue(&event);
  if (status != CL_SUCCESS) return status;
  if (wanted != nullptr) {
    LOADER(clRetainEvent)(event);
    note_created(*wanted = event);
  }
  const std::lock_guard lock(spy_mutex);
  spied->commands.push_back(event);
  spied->rules.queued(event, queue);
  return status;
}

}  // namespace

OpenclSpy::OpenclSpy() {
  const std::lock_guard lock(spy_mutex);
  spied.emplace();
}

OpenclSpy::~OpenclSpy() {
  unfinished_commands();
  const std::lock_guard lock(spy_mutex);
  spied.reset();
}

void OpenclSpy::fail(std::uint64_t first, int status, bool lost) {
  const std::lock_guard lock(spy_mutex);
  spied->calls_left = first;
  spied->status = status;
  spied->lost = lost;
}

std::string OpenclSpy::heal() {
  const std::lock_guard lock(spy_mutex);
  spied->calls_left = never;
  return std::exchange(spied->failed, {});
}

void OpenclSpy::limit_memory(std::uint64_t bytes) {
  const std::lock_guard lock(spy_mutex);
  spied->memory_limit = bytes;
}

void OpenclSpy::limit_kernel_groups(std::size_t size) {
  const std::lock_guard lock(spy_mutex);
  spied->group_limit = size;
}

void OpenclSpy::fail_silently(std::uint64_t number, int status) {
  const std::lock_guard lock(spy_mutex);
  spied->silent_command = spied->commands.size() + number;
  spied->silent_status = status;
}

void OpenclSpy::pose_as(const AmdPose& pose) {
  const std::lock_guard lock(spy_mutex);
  spied->pose = pose;
}

std::set<std::string> OpenclSpy::broken_rules() const {
  const std::lock_guard lock(spy_mutex);
  return spied->rules.broken;
}

std::uint64_t OpenclSpy::live_objects() const {
  const std::lock_guard lock(spy_mutex);
  return spied->objects.size();
}

std::uint64_t OpenclSpy::peak_bytes() const {
  const std::lock_guard lock(spy_mutex);
  return spied->peak_bytes;
}

std::uint64_t OpenclSpy::unfinished_commands() {
  const std::lock_guard lock(spy_mutex);
  spied->silent_command = never;
  std::uint64_t count = 0;
  for (cl_event event : std::exchange(spied->commands, {})) {
    cl_int state = CL_QUEUED;
    LOADER(clGetEventInfo)
    (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state), &state, nullptr);
    count += state > CL_COMPLETE ? 1 : 0;
    LOADER(clReleaseEvent)(event);
  }
  return count;
}

}  // namespace kerf::test

// NOLINTBEGIN(readability-*, bugprone-macro-parentheses): OpenCL's own names and signatures.

#pragma GCC visibility push(default)

// TYPE(f, k) is the type of parameter k of the function f; PARAMETERS_n(f) declares its first n.
template <std::size_t K, class Result, class... Parameters>
std::tuple_element_t<K, std::tuple<Parameters...>> parameter_of(Result (*)(Parameters...));
#define TYPE(f, k) decltype(parameter_of<k>(&f))
#define PARAMETERS_1(f) TYPE(f, 0) p0
#define PARAMETERS_2(f) PARAMETERS_1(f), TYPE(f, 1) p1
#define PARAMETERS_3(f) PARAMETERS_2(f), TYPE(f, 2) p2
#define PARAMETERS_4(f) PARAMETERS_3(f), TYPE(f, 3) p3
#define PARAMETERS_5(f) PARAMETERS_4(f), TYPE(f, 4) p4
#define PARAMETERS_6(f) PARAMETERS_5(f), TYPE(f, 5) p5
#define PARAMETERS_8(f) PARAMETERS_6(f), TYPE(f, 6) p6, TYPE(f, 7) p7
#define ARGUMENTS_1 p0
#define ARGUMENTS_2 p0, p1
#define ARGUMENTS_3 p0, p1, p2
#define ARGUMENTS_4 p0, p1, p2, p3
#define ARGUMENTS_5 p0, p1, p2, p3, p4
#define ARGUMENTS_6 p0, p1, p2, p3, p4, p5
#define ARGUMENTS_8 p0, p1, p2, p3, p4, p5, p6, p7

#define FOLLOW(f, n, call) kerf::test::follow_rules(call, kerf::test::Called<f>(), ARGUMENTS_##n)
#define SPY_PLAIN(f, n)                                                              \
  cl_int f(PARAMETERS_##n(f)) {                                                      \
    const cl_int planted = kerf::test::planted_status(#f);                           \
    return planted != CL_SUCCESS ? planted : FOLLOW(f, n, LOADER(f)(ARGUMENTS_##n)); \
  }
#define SPY_CREATE(Object, f, n, bytes)                                                \
  Object f(PARAMETERS_##n(f), cl_int* status) {                                        \
    return kerf::test::spied_create(#f, status, bytes,                                 \
                                    [&] { return LOADER(f)(ARGUMENTS_##n, status); }); \
  }
#define SPY_ENQUEUE(f, n)                                                                \
  cl_int f(PARAMETERS_##n(f), cl_event* wanted) {                                        \
    return FOLLOW(f, n, kerf::test::spied_enqueue(#f, p0, wanted, [&](cl_event* event) { \
                    return LOADER(f)(ARGUMENTS_##n, event);                              \
                  }));                                                                   \
  }
#define SPY_COUNT(f, change)                \
  cl_int f(PARAMETERS_1(f)) {               \
    kerf::test::note_reference(p0, change); \
    return LOADER(f)(p0);                   \
  }
#define SPY_REFERENCES(kind) SPY_COUNT(clRetain##kind, 1) SPY_COUNT(clRelease##kind, -1)

SPY_PLAIN(clBuildProgram, 6)
SPY_PLAIN(clFlush, 1)
SPY_PLAIN(clGetDeviceIDs, 5)
SPY_PLAIN(clGetEventProfilingInfo, 5)
SPY_PLAIN(clGetPlatformIDs, 3)
SPY_PLAIN(clGetPlatformInfo, 5)
SPY_PLAIN(clGetProgramBuildInfo, 6)
SPY_PLAIN(clGetProgramInfo, 5)
SPY_PLAIN(clSetKernelArg, 4)
SPY_PLAIN(clWaitForEvents, 2)
SPY_CREATE(cl_command_queue, clCreateCommandQueue, 3, 0)
SPY_CREATE(cl_context, clCreateContext, 5, 0)
SPY_CREATE(cl_kernel, clCreateKernel, 2, 0)
SPY_CREATE(cl_mem, clCreateBuffer, 4, p2)
SPY_CREATE(cl_program, clCreateProgramWithBinary, 6, 0)
SPY_CREATE(cl_program, clCreateProgramWithSource, 4, 0)
SPY_ENQUEUE(clEnqueueBarrierWithWaitList, 3)
SPY_ENQUEUE(clEnqueueCopyBuffer, 8)
SPY_ENQUEUE(clEnqueueMarkerWithWaitList, 3)
SPY_ENQUEUE(clEnqueueReadBuffer, 8)
SPY_ENQUEUE(clEnqueueUnmapMemObject, 5)
SPY_ENQUEUE(clEnqueueWriteBuffer, 8)
SPY_REFERENCES(CommandQueue)
SPY_REFERENCES(Context)
SPY_REFERENCES(Event)
SPY_REFERENCES(Kernel)
SPY_REFERENCES(MemObject)
SPY_REFERENCES(Program)

cl_int clGetDeviceInfo(PARAMETERS_5(clGetDeviceInfo)) {
  if (const cl_int planted = kerf::test::planted_status(__func__)) return planted;
  if (const std::lock_guard lock(kerf::test::spy_mutex);
      kerf::test::spied && kerf::test::spied->pose) {
    if (const auto status = kerf::test::spied->pose->answer(p1, p2, p3, p4)) return *status;
  }
  return LOADER(clGetDeviceInfo)(ARGUMENTS_5);
}

cl_int clGetKernelWorkGroupInfo(PARAMETERS_6(clGetKernelWorkGroupInfo)) {
  if (const cl_int planted = kerf::test::planted_status(__func__)) return planted;
  const cl_int status = LOADER(clGetKernelWorkGroupInfo)(ARGUMENTS_6);
  if (p2 == CL_KERNEL_WORK_GROUP_SIZE) {
    std::size_t& size = *static_cast<std::size_t*>(p4);
    size = std::min(size, kerf::test::group_limit());
  }
  return status;
}

cl_int clEnqueueNDRangeKernel(PARAMETERS_8(clEnqueueNDRangeKernel), cl_event* wanted) {
  if (*p5 > kerf::test::group_limit()) return CL_INVALID_WORK_GROUP_SIZE;
  const auto enqueue = [&](cl_event* event) {
    return LOADER(clEnqueueNDRangeKernel)(ARGUMENTS_8, event);
  };
  return FOLLOW(clEnqueueNDRangeKernel, 8,
                kerf::test::spied_enqueue(__func__, p0, wanted, enqueue));
}

cl_int clGetEventInfo(PARAMETERS_5(clGetEventInfo)) {
  if (const cl_int planted = kerf::test::planted_status(__func__)) return planted;
  const cl_int status = LOADER(clGetEventInfo)(ARGUMENTS_5);
  const auto failure = kerf::test::silent_failure(p0);
  if (failure && p1 == CL_EVENT_COMMAND_EXECUTION_STATUS) *static_cast<cl_int*>(p3) = *failure;
  return status;
}

// A lost device runs nothing further. After a passing failure, the queue may well go on.
cl_int clFinish(cl_command_queue queue) {
  const cl_int planted = kerf::test::planted_status("clFinish");
  const bool waits = planted == CL_SUCCESS || kerf::test::spied->lost;
  const cl_int status = waits ? LOADER(clFinish)(queue) : planted;
  return planted != CL_SUCCESS ? planted : status;
}

void* clEnqueueMapBuffer(PARAMETERS_8(clEnqueueMapBuffer), cl_event* event, cl_int* status) {
  *status = kerf::test::planted_status("clEnqueueMapBuffer");
  if (*status != CL_SUCCESS) return nullptr;
  if (const std::lock_guard lock(kerf::test::spy_mutex); kerf::test::spied) {
    kerf::test::spied->rules.mapped(p1);
  }
  return LOADER(clEnqueueMapBuffer)(ARGUMENTS_8, event, status);
}

#pragma GCC visibility pop

// NOLINTEND(readability-*, bugprone-macro-parentheses)
