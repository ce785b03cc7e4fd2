#include "kerf/tune.hpp"

#include <vector>

#include "c/handles.hpp"
#include "kerf/profile.hpp"

namespace kerf::c {
namespace {

std::vector<std::string> names_of(const char* const* list) {
  std::vector<std::string> names;
  for (; list != nullptr && *list != nullptr; ++list) names.emplace_back(*list);
  return names;
}

kerf_tune_trial tune_trial(const TuneTrial& trial) {
  return {trial.group, trial.items, trial.seconds, trial.rejected};
}

void hand_over_report(const TuneReport& report, void (*take)(void*, const kerf_tune_report*),
                      void* user) {
  const std::size_t count = report.kernels.size();
  std::vector<std::vector<kerf_tune_trial>> trials(count);
  std::vector<kerf_kernel_tuning> kernels(count);
  std::vector<const kerf_kernel_tuning*> pointers(count);
  for (std::size_t i = 0; i < count; ++i) {
    const KernelTuning& kernel = report.kernels[i];
    for (const TuneTrial& trial : kernel.trials) trials[i].push_back(tune_trial(trial));
    kernels[i] = {sizeof(kerf_kernel_tuning), kernel.name.c_str(), kernel.operation.c_str(),
                  trials[i].data(),           trials[i].size(),    tune_trial(kernel.before),
                  tune_trial(kernel.chosen)};
    pointers[i] = &kernels[i];
  }
  const kerf_device_info device = device_info(report.device);
  const kerf_tune_report all{sizeof(all), &device,         pointers.data(),
                             count,       report.few_rays, report.file.c_str()};
  take(user, &all);
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_context_trace(const kerf_context* context, void (*take)(void*, const char*),
                               void* user, kerf_error* error) {
  return c::guard(error,
                  [&] { c::required(take, "take")(user, c::context_of(context).trace().c_str()); });
}

kerf_status kerf_context_take_profile(kerf_context* context,
                                      void (*take)(void*, const kerf_kernel_profile*), void* user,
                                      kerf_error* error) {
  return c::guard(error, [&] {
    c::required(take, "take");
    for (const kerf::KernelProfile& from : kerf::take_profile(c::context_of(context))) {
      const kerf_kernel_profile kernel{sizeof(kernel), from.name.c_str(), from.calls, from.seconds,
                                       from.bytes};
      take(user, &kernel);
    }
  });
}

kerf_status kerf_context_programs(const kerf_context* context,
                                  void (*take)(void*, const kerf_program*), void* user,
                                  kerf_error* error) {
  return c::guard(error, [&] {
    c::required(take, "take");
    for (const kerf::CompiledProgram& from : kerf::compiled_programs(c::context_of(context))) {
      const kerf_program program{sizeof(program),     from.file.c_str(),      from.options.c_str(),
                                 from.source.c_str(), from.build_log.c_str(), from.binary.data(),
                                 from.binary.size()};
      take(user, &program);
    }
  });
}

kerf_status kerf_context_precompile(const kerf_context* context, const char* const* operations,
                                    kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool /*later*/) {
    return c::context_of(context).precompile(c::names_of(operations));
  });
}

kerf_status kerf_tune(const kerf_context_options* context, const kerf_tune_options* options,
                      void (*take)(void*, const kerf_tune_report*), void* user, kerf_error* error) {
  return c::guard(error, [&] {
    const auto from = c::read_struct(options, KERF_TUNE_OPTIONS);
    kerf::TuneOptions chosen{.operations = c::names_of(from.operations),
                             .scale = from.scale,
                             .exhaustive = from.exhaustive != 0,
                             .save = from.save != 0};
    const kerf::TuneReport report = kerf::tune(c::context_options(context), chosen);
    if (take != nullptr) c::hand_over_report(report, take, user);
  });
}

kerf_status kerf_context_choose_kernels(kerf_context* context, const kerf_kernel_choice* choice,
                                        kerf_error* error) {
  return c::guard(error, [&] {
    const auto from = c::read_struct(choice, KERF_KERNEL_CHOICE, "choice");
    kerf::KernelChoice chosen;
    if (from.serial_tiles != nullptr) chosen.serial_tiles = *from.serial_tiles != 0;
    if (from.few_rays != nullptr) chosen.few_rays = *from.few_rays;
    if (from.many_rays != nullptr) chosen.many_rays = *from.many_rays;
    kerf::choose_kernels(c::required(context, "context").context, chosen);
  });
}
