#include "kerf/context.hpp"

#include <algorithm>

#include "runtime/call.hpp"
#include "runtime/host_process.hpp"
#include "runtime/runtime.hpp"

namespace kerf {
namespace detail {
namespace {

cl::Context open_context(const Device& device) {
  cl_int status = CL_SUCCESS;
  cl::Context context;
  start_drivers([&] { context = cl::Context(device.handle, nullptr, nullptr, nullptr, &status); });
  check(status, "creating a context");
  return context;
}

cl::CommandQueue open_queue(const cl::Context& context, const Device& device, bool timed) {
  cl_int status = CL_SUCCESS;
  const cl_command_queue_properties properties = timed ? CL_QUEUE_PROFILING_ENABLE : 0;
  cl::CommandQueue queue(context, device.handle, properties, &status);
  check(status, "creating a queue");
  return queue;
}

// Twelve threads saturate the memory of the hosts measured; the calling thread is one of them.
std::size_t copier_count() { return std::clamp(std::thread::hardware_concurrency(), 1U, 12U) - 1; }

cl::Buffer zeroed_word(const cl::Context& context) {
  cl_uint zero = 0;
  cl_int status = CL_SUCCESS;
  cl::Buffer word(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(zero), &zero, &status);
  check(status, "creating a counter");
  return word;
}

Runtime* first_of(const Adopted* adopted) { return adopted != nullptr ? adopted->first : nullptr; }

}  // namespace

Runtime::Runtime(const ContextOptions& options, const Adopted* adopted)
    : tracing(first_of(adopted) == nullptr && Trace::wanted(options)),
      progress(options.progress),
      cancel(options.cancel),
      log(options),
      device(first_of(adopted) != nullptr ? first_of(adopted)->device
             : adopted != nullptr         ? adopt_device(adopted->device, log)
                                          : choose_device(options.device, log)),
      context(adopted != nullptr ? adopted->context : open_context(device)),
      host_queue(adopted != nullptr ? adopted->queue : cl::CommandQueue()),
      mapping_queue(open_queue(context, device, false)),
      turn_counter(zeroed_word(context)),
      programs(device, first_of(adopted) != nullptr ? first_of(adopted)->programs.store()
                                                    : std::make_shared<ProgramStore>(
                                                          device, context, options, log, markers)),
      tuning_file(cache_folder(options), log),
      stored_profiles(first_of(adopted) != nullptr ? first_of(adopted)->stored_profiles
                                                   : tuning_file.load()),
      tuning(device, options, stored_profiles),
      trace(options.trace, tracing, device.info, log),
      memory(*this, context, device.info, options.memory_limit),
      copiers(copier_count()) {
  for (QueueSet* queue_set : {&main_queues, &loading_queues}) {
    for (cl::CommandQueue& queue : queue_set->queues) queue = open_queue(context, device, tracing);
  }
}

std::shared_ptr<Runtime> make_runtime(const ContextOptions& options, const Adopted* adopted) {
  const auto destroy = [](const Runtime* runtime) {
    const DefaultFloats floats;
    if (!is_forked()) delete runtime;
  };
  const DefaultFloats floats;
  return {new Runtime(options, adopted), destroy};
}

}  // namespace detail

const char* version() noexcept { return KERF_VERSION; }

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options) : runtime_(detail::make_runtime(options)) {}

Context::Context(const detail::Access& /*key*/, std::shared_ptr<detail::Runtime> runtime)
    : runtime_(std::move(runtime)) {}

const DeviceInfo& Context::device() const noexcept { return runtime_->device.info; }

Usage Context::usage() const {
  detail::refuse_if_forked();
  Usage usage = runtime_->memory.usage();
  usage.programs_compiled = runtime_->programs.store()->compiled();
  usage.programs_from_cache = runtime_->programs.store()->from_cache();
  usage.launches = runtime_->launches;
  return usage;
}

void Context::allow_overtaking(bool allowed) { runtime_->allows_overtaking = allowed; }

void Context::trim() {
  const detail::Call call(*runtime_, "trim");
  runtime_->memory.trim();
  runtime_->host_pool->trim();
}

std::string Context::trace() const {
  const detail::Call call(*runtime_, "trace");
  return runtime_->trace.json();
}

}  // namespace kerf
