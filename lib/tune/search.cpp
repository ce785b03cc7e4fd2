#include "tune/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "operations/scenes.hpp"
#include "runtime/access.hpp"
#include "runtime/tuning/tuning.hpp"

namespace kerf::detail {
namespace {

// A kernel that takes less than this fraction of its scene's time is not tuned.
constexpr double noticeable = 0.02;

// The fraction of time that a setting must save to replace another. Less may be noise.
constexpr double worthwhile = 0.02;

// Of several runs the fastest counts, since disturbances only add time.
constexpr int runs = 3;
constexpr int final_rounds = 3;

constexpr std::array<std::uint32_t, 4> group_sizes = {32, 64, 128, 256};
constexpr std::array<std::uint32_t, 7> item_counts = {1, 2, 4, 8, 16, 32, 0};

// A tile kernel with a smaller work-group than this has capped its size on purpose, and is not
// tuned.
constexpr std::uint32_t least_tile_group = 64;

Call tuning_call(const Context& context) { return {*Access::runtime(context), "tune"}; }

using Times = std::map<std::string, LaunchTime, std::less<>>;

Times time_once(const Context& context, const Scene& scene) {
  (void)tuning_call(context).take_launch_times();
  scene.run();
  Times times;
  for (const LaunchTime& launch : tuning_call(context).take_launch_times()) {
    const auto [known, is_new] = times.emplace(launch.setting, launch);
    if (!is_new) known->second.seconds += launch.seconds;
  }
  return times;
}

Times time_warm(const Context& context, const Scene& scene) {
  Times fastest = time_once(context, scene);
  for (int run = 1; run < runs; ++run) {
    for (const auto& [name, time] : time_once(context, scene)) {
      double& seconds = fastest.emplace(name, time).first->second.seconds;
      seconds = std::min(seconds, time.seconds);
    }
  }
  return fastest;
}

double total_seconds(const Times& times) {
  double total = 0;
  for (const auto& [name, time] : times) total += time.seconds;
  return total;
}

Setting setting_of(const TuneTrial& trial) { return {trial.group, trial.items}; }

// Each kernel's launches are timed apart, so one run tries a candidate for every kernel.
class ShapeSearch {
 public:
  ShapeSearch(const Context& context, const Scene& scene, const Settings& settled)
      : context_(context), scene_(scene), answer_(scene.answer()) {
    const Times times = time_warm(context, scene);
    for (const auto& [name, time] : times) {
      if (settled.contains(name) || time.seconds < noticeable * total_seconds(times)) continue;
      if (time.tiles && time.group < least_tile_group) continue;
      const TuneTrial before{time.group, time.items, time.seconds};
      rows_.push_back({{name, "", before, before, {before}}, time.tiles});
    }
  }

  /// Tries what `vary` makes of each kernel's best setting so far.
  void attempt(const std::function<Setting(Setting)>& vary) {
    Settings fresh;
    for (const Row& row : rows_) {
      Setting wanted = vary(setting_of(row.kernel.chosen));
      if (row.tiles) wanted = {std::max(wanted.group, least_tile_group), 1};
      const auto same = [&](const TuneTrial& trial) { return setting_of(trial) == wanted; };
      if (wanted.group <= context_.device().largest_group &&
          std::ranges::none_of(row.kernel.trials, same)) {
        fresh[row.kernel.name] = wanted;
      }
    }
    if (fresh.empty() || try_together(fresh)) return;
    for (const auto& [name, setting] : fresh) {
      if (try_together({{name, setting}})) continue;
      const auto row = std::ranges::find(rows_, name, [](const Row& r) { return r.kernel.name; });
      row->kernel.trials.push_back({setting.group, setting.items, 0, true});
      tuning_call(context_).log(
          LogLevel::warning,
          fmt::format("{} gives another answer with groups of {} and {} items; passing that over",
                      name, setting.group, setting.items));
    }
  }

  /// The fastest of many trials may owe its time to luck, so it is timed again, alternating with
  /// the old setting.
  std::vector<KernelTuning> conclude() {
    for (Row& row : rows_) {
      row.kernel.before.seconds = row.kernel.chosen.seconds = std::numeric_limits<double>::max();
    }
    for (int round = 0; round < final_rounds && !rows_.empty(); ++round) {
      for (const auto which : {&KernelTuning::before, &KernelTuning::chosen}) {
        apply(which);
        const Times times = time_warm(context_, scene_);
        for (Row& row : rows_) {
          double& seconds = (row.kernel.*which).seconds;
          seconds = std::min(seconds, times.at(row.kernel.name).seconds);
        }
      }
    }
    // Check the answer again, since the chosen settings have not all run together before.
    const bool right = scene_.answer() == answer_;
    std::vector<KernelTuning> kernels;
    for (Row& row : rows_) {
      KernelTuning& kernel = row.kernel;
      if (!right || !beats(kernel.chosen, kernel.before)) kernel.chosen = kernel.before;
      kernels.push_back(kernel);
    }
    apply(&KernelTuning::chosen);
    return kernels;
  }

 private:
  struct Row {
    KernelTuning kernel;
    bool tiles = false;
  };

  static bool beats(const TuneTrial& trial, const TuneTrial& other) {
    return setting_of(trial) != setting_of(other) &&
           trial.seconds < (1 - worthwhile) * other.seconds;
  }

  void apply(TuneTrial KernelTuning::*which, const Settings& instead = {}) const {
    const Call call = tuning_call(context_);
    for (const Row& row : rows_) call.tuning().set(row.kernel.name, setting_of(row.kernel.*which));
    for (const auto& [name, setting] : instead) call.tuning().set(name, setting);
  }

  // Times the candidates in one run of the scene. Returns false if they change its answer.
  bool try_together(const Settings& candidates) {
    apply(&KernelTuning::before, candidates);
    if (scene_.answer() != answer_) return false;
    const Times times = time_warm(context_, scene_);
    for (Row& row : rows_) {
      const auto wanted = candidates.find(row.kernel.name);
      const LaunchTime& time = times.at(row.kernel.name);
      // The compiled kernel may allow less than the device does.
      if (wanted == candidates.end() || time.group != wanted->second.group) continue;
      const TuneTrial trial{time.group, time.items, time.seconds};
      row.kernel.trials.push_back(trial);
      if (beats(trial, row.kernel.chosen)) row.kernel.chosen = trial;
    }
    return true;
  }

  const Context& context_;
  const Scene& scene_;
  std::uint64_t answer_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<KernelTuning> search_shapes(const Context& context, const Scene& scene,
                                        const Settings& settled, bool exhaustive,
                                        const std::function<void(double)>& report) {
  std::vector<std::function<Setting(Setting)>> plan;
  const auto plan_groups = [&](std::optional<std::uint32_t> items) {
    for (const std::uint32_t group : group_sizes) {
      plan.emplace_back([=](Setting best) { return Setting{group, items.value_or(best.items)}; });
    }
  };
  if (exhaustive) {
    for (const std::uint32_t items : item_counts) plan_groups(items);
  } else {
    plan_groups(std::nullopt);
    for (const std::uint32_t items : item_counts) {
      plan.emplace_back([=](Setting best) { return Setting{best.group, items}; });
    }
    plan_groups(std::nullopt);
  }

  ShapeSearch search(context, scene, settled);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    report(static_cast<double>(i + 1) / static_cast<double>(plan.size() + 2));
    search.attempt(plan[i]);
  }
  return search.conclude();
}

std::optional<std::uint64_t> search_few_rays(const Context& context, std::size_t size,
                                             const std::function<void(double)>& report) {
  constexpr int doublings = 8;
  const auto use = [&](std::uint64_t rays) {
    return std::exchange(tuning_call(context).choices().few_rays, rays);
  };
  const std::shared_ptr<const Surface> mesh = scroll(context, size / 16).build(context);
  const std::uint64_t before = use(0);
  std::uint64_t few = 0;
  for (int i = 0; i < doublings; ++i) {
    report(static_cast<double>(i) / doublings);
    const std::uint64_t rays = std::uint64_t{tuning_call(context).cores()} * 8 << i;
    bool faster = true;
    for (const Scene& scene :
         {closest_hits_scene(context, mesh, rays), all_hits_scene(context, mesh, rays)}) {
      use(0);
      const std::uint64_t answer = scene.answer();
      const double alone = total_seconds(time_warm(context, scene));
      use(rays);
      if (scene.answer() != answer) {
        use(before);
        tuning_call(context).log(LogLevel::warning, "rays give another answer with a group each");
        return std::nullopt;
      }
      faster = faster && total_seconds(time_warm(context, scene)) < alone;
    }
    if (!faster) break;
    few = rays;
  }
  use(few);
  return few;
}

}  // namespace kerf::detail
