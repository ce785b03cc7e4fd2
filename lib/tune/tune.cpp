#include "kerf/tune.hpp"

#include <algorithm>

#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/path_text.hpp"
#include "runtime/tuning/tuning.hpp"
#include "tune/search.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::string_view few_rays_name = "few_rays";

std::vector<std::string_view> chosen_names(const TuneOptions& options) {
  std::vector<std::string_view> names;
  std::string listing;
  for (const Operation& operation : operations()) {
    names.push_back(operation.name);
    listing.append(operation.name).append(", ");
  }
  names.push_back(few_rays_name);
  for (const std::string& wanted : options.operations) {
    if (std::count(names.begin(), names.end(), wanted) == 0) {
      refuse("there is no operation '{}' to tune; the names are {}{}", wanted, listing,
             few_rays_name);
    }
  }
  const std::vector<std::string>& wanted = options.operations;
  std::erase_if(names, [&](std::string_view name) {
    return !wanted.empty() && std::count(wanted.begin(), wanted.end(), name) == 0;
  });
  return names;
}

// Enough rays that a launch is many times what the device runs at once, if memory allows.
std::size_t scene_size(const Context& context, double scale) {
  constexpr std::uint64_t bytes_to_a_ray = 256;
  constexpr double least = 1024;
  const Call call(*Access::runtime(context), "tune");
  const DeviceInfo& device = call.device();
  const double wanted = scale * 0x1p17 * call.cores();
  const auto fitting = std::min(call.available(), 4 * device.largest_buffer) / bytes_to_a_ray;
  return static_cast<std::size_t>(std::max(std::min(wanted, static_cast<double>(fitting)), least));
}

Context tuning_context(ContextOptions options) {
  options.chunk = 0;
  options.group_size = 0;
  options.trace = true;
  options.progress = nullptr;
  return Context(options);
}

}  // namespace
}  // namespace detail

TuneReport tune(const ContextOptions& context, const TuneOptions& options) {
  using namespace detail;
  const DefaultFloats floats;
  if (!(options.scale > 0)) refuse("the scale must be above 0, not {}", options.scale);
  const std::vector<std::string_view> names = chosen_names(options);
  const Context own = tuning_context(context);
  // A scene must do the same work in every run, so no tree may change after many rays.
  DeviceChoices& choices = Call(*Access::runtime(own), "tune").choices();
  choices.wide_lanes = 0;
  choices.regrows = false;
  const std::size_t size = scene_size(own, options.scale);

  TuneReport report;
  report.device = own.device();
  Profile found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto advance = [&](double part) {
      const double done = (static_cast<double>(i) + part) / static_cast<double>(names.size());
      if (context.progress) context.progress({"tune", done});
    };
    advance(0);
    if (names[i] == few_rays_name) {
      // A CPU runs a group's work-items one after another, so cooperating gains nothing there.
      if (own.device().kind == DeviceKind::cpu) continue;
      found.few_rays = search_few_rays(own, size, advance);
      continue;
    }
    const Scene scene =
        std::ranges::find(operations(), names[i], &Operation::name)->make_scene(own, size);
    for (KernelTuning& kernel :
         search_shapes(own, scene, found.settings, options.exhaustive, advance)) {
      kernel.operation = names[i];
      found.settings[kernel.name] = {kernel.chosen.group, kernel.chosen.items};
      report.kernels.push_back(std::move(kernel));
    }
  }

  {
    const Call call(*Access::runtime(own), "tune");
    found.key = call.tuning().key();
    report.few_rays = call.choices().few_rays;
    const TuningFile& file = call.tuning_file();
    if (options.save && file.save(found)) report.file = path_text(file.path());
  }
  if (context.progress) context.progress({"tune", 1});
  return report;
}

void choose_kernels(Context& context, const KernelChoice& choice) {
  const detail::Call call(*detail::Access::runtime(context), "choose_kernels");
  detail::DeviceChoices& choices = call.choices();
  choices.serial_tiles = choice.serial_tiles.value_or(choices.serial_tiles);
  choices.few_rays = choice.few_rays.value_or(choices.few_rays);
  choices.many_rays = choice.many_rays.value_or(choices.many_rays);
}

void choose_portable_kernels(Context& context, bool portable) {
  detail::Call call(*detail::Access::runtime(context), "choose_portable_kernels");
  call.set_portable(portable);
}

}  // namespace kerf
