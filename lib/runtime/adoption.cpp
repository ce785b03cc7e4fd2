#include "kerf/opencl.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/host_process.hpp"
#include "runtime/runtime.hpp"

namespace kerf {
namespace detail {
namespace {

// Queries a property of one of the application's OpenCL handles. `what` names it in errors.
template <class Value, class Ask, class Handle>
Value ask_handle(Ask ask, Handle handle, cl_uint name, std::string_view what) {
  refuse_if_forked();
  if (handle == nullptr) refuse("the {} is null", what);
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): many values are handles.
  const cl_int status = ask(handle, name, sizeof(Value), &value, nullptr);
  if (status != CL_SUCCESS) refuse("OpenCL does not know the {} (error {})", what, status);
  return value;
}

template <class Ask, class Handle>
void require_in_context(cl_context context, Ask ask, Handle handle, cl_uint name,
                        std::string_view what) {
  if (ask_handle<cl_context>(ask, handle, name, what) != context) {
    refuse("the {} belongs to another OpenCL context", what);
  }
}

cl_device_id device_of_host(const opencl::Handles& host) {
  const auto count =
      ask_handle<cl_uint>(clGetContextInfo, host.context, CL_CONTEXT_NUM_DEVICES, "cl_context");
  if (host.queue != nullptr) {
    require_in_context(host.context, clGetCommandQueueInfo, host.queue, CL_QUEUE_CONTEXT, "queue");
    auto* device =
        ask_handle<cl_device_id>(clGetCommandQueueInfo, host.queue, CL_QUEUE_DEVICE, "queue");
    if (host.device != nullptr && host.device != device) refuse("the queue is on another device");
    return device;
  }
  std::vector<cl_device_id> all(count);
  check(clGetContextInfo(host.context, CL_CONTEXT_DEVICES, count * sizeof(cl_device_id), all.data(),
                         nullptr),
        "asking a context for its devices");
  if (host.device == nullptr) {
    if (count != 1)
      refuse("the cl_context has {} devices, so a device or a queue is needed", count);
    return all[0];
  }
  if (std::count(all.begin(), all.end(), host.device) == 0) {
    refuse("the device is not one of the cl_context's");
  }
  return host.device;
}

Runtime& runtime_of_device_array(const UntypedArray& array) {
  if (array.memory() != Memory::device) refuse("only an array in device memory has a cl_mem");
  return *Access::runtime(array);
}

}  // namespace
}  // namespace detail

Context opencl::adopt(const Handles& host, const ContextOptions& options) {
  using namespace detail;
  if (!options.device.empty()) {
    refuse("an adopted context has its device already, so '{}' cannot be chosen", options.device);
  }
  const Adopted adopted{cl::Device(device_of_host(host), true), cl::Context(host.context, true),
                        cl::CommandQueue(host.queue, true)};
  return Access::context(make_runtime(options, &adopted));
}

opencl::Handles opencl::handles(const Context& context) {
  const detail::Runtime& runtime = *detail::Access::runtime(context);
  return {runtime.context(), runtime.host_queue(), runtime.device.handle()};
}

void opencl::attach(UntypedArray& array, cl_mem buffer) {
  using namespace detail;
  Runtime& runtime = runtime_of_device_array(array);
  require_in_context(runtime.context(), clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, "cl_mem");
  if (ask_handle<cl_mem_object_type>(clGetMemObjectInfo, buffer, CL_MEM_TYPE, "cl_mem") !=
      CL_MEM_OBJECT_BUFFER) {
    refuse("the cl_mem is not a buffer");
  }
  const auto flags = ask_handle<cl_mem_flags>(clGetMemObjectInfo, buffer, CL_MEM_FLAGS, "cl_mem");
  if ((flags & CL_MEM_WRITE_ONLY) != 0) {
    refuse("the cl_mem is write-only, but kernels read even their results");
  }
  const auto bytes = ask_handle<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE, "cl_mem");
  Block block{&runtime, &runtime.main_queues, BlockKind::wrapped, cl::Buffer(buffer, true), bytes};
  block.parent =
      ask_handle<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT, "cl_mem");
  block.offset_in_parent =
      ask_handle<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET, "cl_mem");
  Access::attach(array, Buffer(std::make_unique<Block>(std::move(block))),
                 (flags & CL_MEM_READ_ONLY) != 0);
}

cl_mem opencl::buffer(const UntypedArray& array) {
  detail::runtime_of_device_array(array);
  const detail::Buffer* storage = detail::Access::buffer(array);
  return storage != nullptr ? storage->block()->memory() : nullptr;
}

Pending opencl::wait_for(const Context& context, const cl_event* events, std::size_t count) {
  using namespace detail;
  Runtime& runtime = *Access::runtime(context);
  if (events == nullptr && count != 0) refuse("a list of {} events has no address", count);
  std::vector<cl::Event> retained;
  for (std::size_t i = 0; i < count; ++i) {
    require_in_context(runtime.context(), clGetEventInfo, events[i], CL_EVENT_CONTEXT, "event");
    retained.emplace_back(events[i], true);
  }
  return Access::pending(runtime.caller.post([retained = std::move(retained)] {
    cl_int status = CL_SUCCESS;
    // One at a time, so that a failure leaves none of the others running.
    for (const cl::Event& event : retained) {
      const cl_int waited = event.wait();
      status = std::min({status, waited, event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>()});
    }
    check(status, "running the host's commands");
  }));
}

// The event always completes, and a failure is reported by the call's Pending instead. The effect
// of a failed event on queues that wait for it is up to the driver, which may drop the context.
cl_event opencl::signal_event(const Context& context) {
  detail::Runtime& runtime = *detail::Access::runtime(context);
  detail::refuse_if_forked();
  cl_int status = CL_SUCCESS;
  cl::UserEvent event(runtime.context, &status);
  detail::check(status, "creating an event");
  runtime.caller.post([event]() mutable { event.setStatus(CL_COMPLETE); },
                      detail::Overtaking::allowed);
  return std::exchange(event(), nullptr);
}

}  // namespace kerf
