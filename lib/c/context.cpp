#include <string>

#include "c/handles.hpp"

namespace kerf::c {

kerf_device_info device_info(const DeviceInfo& info) {
  return {.size = sizeof(kerf_device_info),
          .index = info.index,
          .name = info.name.c_str(),
          .vendor = info.vendor.c_str(),
          .platform = info.platform.c_str(),
          .driver = info.driver.c_str(),
          .memory = info.memory,
          .largest_buffer = info.largest_buffer,
          .largest_group = info.largest_group,
          .kind = info.kind == DeviceKind::gpu   ? KERF_DEVICE_GPU
                  : info.kind == DeviceKind::cpu ? KERF_DEVICE_CPU
                                                 : KERF_DEVICE_OTHER,
          .compute_units = info.compute_units,
          .has_double = info.has_double,
          .correctly_rounded = info.correctly_rounded};
}

ContextOptions context_options(const kerf_context_options* given) {
  const auto from = read_struct(given, KERF_CONTEXT_OPTIONS);
  ContextOptions options;
  if (from.device != nullptr) options.device = from.device;
  if (from.cache_directory != nullptr) options.cache_directory = from.cache_directory;
  options.memory_limit = from.memory_limit;
  options.launch_budget = std::chrono::duration<double>(from.launch_budget);
  options.chunk = from.chunk;
  options.group_size = from.group_size;
  options.trace = from.trace != 0;
  options.log_level =
      choose(from.log_level, {LogLevel::debug, LogLevel::info, LogLevel::warning, LogLevel::off},
             "log level");
  if (from.log != nullptr) {
    options.log = [from](LogLevel level, std::string_view message) {
      from.log(from.user,
               level == LogLevel::debug  ? KERF_LOG_DEBUG
               : level == LogLevel::info ? KERF_LOG_INFO
                                         : KERF_LOG_WARNING,
               std::string(message).c_str());
    };
  }
  if (from.progress != nullptr) {
    options.progress = [from](const Progress& now) {
      // A call that is complete has nothing left to cancel.
      if (from.progress(from.user, std::string(now.operation).c_str(), now.fraction) != 0 &&
          now.fraction < 1) {
        detail::fail(ErrorCode::cancelled, "{} was cancelled", now.operation);
      }
    };
  }
  return options;
}

}  // namespace kerf::c

namespace c = kerf::c;

kerf_context::kerf_context(const kerf::Context& opened, const kerf::CancelToken& token)
    : context(opened), cancel(token), device(c::device_info(opened.device())) {}

kerf_status kerf_devices(void (*take)(void*, const kerf_device_info*), void* user,
                         kerf_error* error) {
  return c::guard(error, [&] {
    c::required(take, "take");
    for (const kerf::DeviceInfo& info : kerf::devices()) {
      const kerf_device_info device = c::device_info(info);
      take(user, &device);
    }
  });
}

kerf_status kerf_context_create(const kerf_context_options* options, kerf_context** context,
                                kerf_error* error) {
  return c::create(context, "context", error, [&] {
    const kerf::ContextOptions chosen = c::context_options(options);
    return kerf_context(kerf::Context(chosen), chosen.cancel);
  });
}

void kerf_context_destroy(kerf_context* context) { delete context; }

kerf_status kerf_context_device(const kerf_context* context, const kerf_device_info** device,
                                kerf_error* error) {
  return c::guard(error,
                  [&] { c::required(device, "device") = &c::required(context, "context").device; });
}

kerf_status kerf_context_cancel(kerf_context* context, int32_t cancelled, kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::CancelToken& token = c::required(context, "context").cancel;
    cancelled != 0 ? token.cancel() : token.reset();
  });
}

kerf_status kerf_context_trim(kerf_context* context, kerf_error* error) {
  return c::guard(error, [&] { c::required(context, "context").context.trim(); });
}

kerf_status kerf_context_allow_overtaking(kerf_context* context, int32_t allowed,
                                          kerf_error* error) {
  return c::guard(error,
                  [&] { c::required(context, "context").context.allow_overtaking(allowed != 0); });
}

kerf_status kerf_context_usage(const kerf_context* context, kerf_usage* usage, kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::Usage used = c::context_of(context).usage();
    c::write_struct(usage,
                    {.bytes_in_use = used.bytes_in_use,
                     .bytes_held = used.bytes_held,
                     .peak_bytes_held = used.peak_bytes_held,
                     .allocations = used.allocations,
                     .programs_compiled = used.programs_compiled,
                     .programs_from_cache = used.programs_from_cache,
                     .launches = used.launches},
                    "usage");
  });
}
