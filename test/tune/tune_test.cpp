// The tuning file, the fallback from device to device, and the search.

#include "kerf/tune.hpp"

#include <algorithm>
#include <filesystem>

#include "io/files.hpp"
#include "runtime/digest.hpp"
#include "runtime/programs/embedded.hpp"
#include "runtime/tuning/tuning.hpp"
#include "support/observed.hpp"
#include "tune/search.hpp"

namespace kerf::test {
namespace {

using detail::Profile;
using detail::Setting;

const detail::Kernel ray_kernel{"rays/mesh_rays.cl", "closest_hits", detail::Unit::item, {}, 32,
                                detail::Work::uneven};
const detail::Kernel sort_kernel{"primitives/sort.cl", "sort_count", detail::Unit::tile};

DeviceInfo made_up_gpu(const std::string& vendor, const std::string& name) {
  DeviceInfo gpu;
  gpu.name = name;
  gpu.vendor = vendor;
  gpu.driver = "2";
  gpu.kind = DeviceKind::gpu;
  gpu.compute_units = 10;
  gpu.largest_group = 256;
  return gpu;
}

TEST(TuningFallback, GoesFromDriverToDeviceToArchitectureToVendorToLimits) {
  const DeviceInfo gpu = made_up_gpu("Acme", "A1");
  const auto profile = [](detail::TuningKey key, std::uint32_t group) {
    return Profile{std::move(key), {{"closest_hits", {group, 2}}}, group};
  };
  std::vector<Profile> stored = {
      profile({"A1", "2", "a", "Other"}, 11), profile({"A1", "2", "a", "Acme", true}, 12),
      profile({"A1", "1", "a", "Acme"}, 2),   profile({"B1", "2", "b", "Acme"}, 4),
      profile({"A1", "2", "a", "Acme"}, 1),   profile({"A2", "2", "a", "Acme"}, 3)};
  for (std::uint32_t closest = 1; closest <= 4; ++closest) {
    detail::Tuning tuning({gpu, "a", 32, gpu.compute_units}, {}, stored);
    EXPECT_EQ(tuning.shape(ray_kernel).group, closest);
    EXPECT_EQ(tuning.choices().few_rays, closest <= 2 ? closest : 640);
    std::erase_if(stored, [&](const Profile& one) { return one.few_rays == closest; });
  }
  for (const std::uint32_t wave : {32U, 64U}) {
    const detail::LaunchShape shape =
        detail::Tuning({gpu, "a", wave, gpu.compute_units}, {}, stored).shape(ray_kernel);
    EXPECT_EQ(shape.group, 2 * wave);
    EXPECT_EQ(shape.items, 16U);
  }
}

TEST(TuningFallback, TheShippedShapesTakeTheirPlaceInTheOrder) {
  const std::string nvidia = "NVIDIA Corporation";
  const std::vector<Profile> stored = {{{"RTX", "2", "sm_86", nvidia}, {{"closest_hits", {7, 1}}}}};
  const DeviceInfo gpu = made_up_gpu(nvidia, "other");
  EXPECT_GT(detail::Tuning({gpu, "sm_75", 32, gpu.compute_units}, {}, {}).shape(ray_kernel).items,
            1U);
  EXPECT_EQ(
      detail::Tuning({gpu, "sm_75", 32, gpu.compute_units}, {}, stored).shape(ray_kernel).group,
      7U);
  EXPECT_NE(
      detail::Tuning({gpu, "sm_90", 32, gpu.compute_units}, {}, stored).shape(ray_kernel).group,
      7U);
}

TEST(TuningFallback, TheDevicesLimitsAndTheUserHaveTheLastWord) {
  DeviceInfo gpu = made_up_gpu("Acme", "A1");
  gpu.largest_group = 128;
  const std::vector<Profile> stored = {
      {{"A1", "2", "", "Acme"}, {{"closest_hits", {1024, 1}}, {"primitives/sort.cl", {100, 1}}}}};
  const detail::Tuning tuned({gpu}, {}, stored);
  EXPECT_EQ(tuned.shape(ray_kernel).group, 128U);
  EXPECT_EQ(tuned.shape(sort_kernel).group, 64U);
  ContextOptions chosen;
  chosen.group_size = 32;
  const detail::Tuning overruled({gpu}, chosen, stored);
  EXPECT_EQ(overruled.shape(ray_kernel).group, 32U);
  EXPECT_EQ(overruled.shape(sort_kernel).group, 32U);
}

class TuningFile : public testing::Test {
 protected:
  TuningFile() { cached.cache_directory = folder.path().string(); }

  /// Saves through a new context: for its own device, or one of another name.
  bool save(const detail::Settings& settings, const std::string& other_device = {}) const {
    const Context fresh(cached);
    const detail::Call call = call_on(fresh);
    Profile profile{call.tuning().key(), settings};
    if (!other_device.empty()) profile.key = {other_device, "1", "", "Acme"};
    return call.tuning_file().save(profile);
  }

  [[nodiscard]] detail::LaunchShape shape_in_new_context() const {
    const Context fresh(cached);
    return call_on(fresh).tuning().shape(ray_kernel);
  }

  Folder folder;
  Messages messages;
  ContextOptions cached = messages.options();
};

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  return text.replace(text.find(part), part.size(), by);
}

TEST_F(TuningFile, KeepsOtherDevicesAndOtherKernels) {
  EXPECT_TRUE(save({{"closest_hits", {5, 1}}}, "\"quoted\"\n device"));
  EXPECT_TRUE(save({{"closest_hits", {7, 3}}}));
  EXPECT_TRUE(save({{"any_hits", {9, 0}}}));
  EXPECT_EQ(shape_in_new_context().group, 7U);
  EXPECT_EQ(shape_in_new_context().items, 3U);

  const Context fresh(cached);
  const std::vector<Profile> profiles = call_on(fresh).tuning_file().load();
  ASSERT_EQ(profiles.size(), 2U);
  EXPECT_EQ(profiles[0].key.device, "\"quoted\"\n device");
  EXPECT_EQ(profiles[1].settings.at("any_hits"), (Setting{9, 0}));
  EXPECT_EQ(folder.entries(), 1);
  EXPECT_TRUE(messages.warnings.empty());
}

TEST_F(TuningFile, AnEntryOfOtherKernelsIsUsedUntilTheseAreTuned) {
  const auto age = [&](const std::string& version) {
    std::string text = folder.read("tuning.json");
    const std::string key = R"("source": ")";
    folder.write("tuning.json", text.insert(text.rfind(key) + key.size(), version));
  };
  save({{"closest_hits", {7, 1}}, {"any_hits", {9, 1}}});
  age("first");
  EXPECT_EQ(shape_in_new_context().group, 7U);
  save({{"closest_hits", {5, 1}}});
  EXPECT_EQ(shape_in_new_context().group, 5U);
  age("second");
  EXPECT_EQ(shape_in_new_context().group, 5U);
  const Context fresh(cached);
  EXPECT_EQ(call_on(fresh).tuning().shape({"rays/mesh_rays.cl", "any_hits"}).group, 9U);
  EXPECT_TRUE(holds(folder.read("tuning.json"), R"("first)"));
  EXPECT_TRUE(messages.warnings.empty());
}

// A kernel that is renamed needs a row in `renamed_keys`, or this fails.
TEST_F(TuningFile, EverySettingOfTheFirstReleaseStillReachesItsKernel) {
  std::filesystem::copy(KERF_RELEASED_DIR "/tuning-h100.json", folder.path() / "tuning.json");
  save({{"closest_hits", {7, 1}}});
  const Context fresh(cached);
  const std::vector<Profile> profiles = call_on(fresh).tuning_file().load();
  const Profile& released = profiles.at(0);
  EXPECT_EQ(released.settings.size(), 23U);
  for (const auto& setting : released.settings) {
    EXPECT_TRUE(std::ranges::any_of(detail::embedded_files(),
                                    [&](const detail::EmbeddedFile& file) {
                                      return file.name == setting.first ||
                                             holds(std::string(file.text),
                                                   "kernel void " + setting.first + '(');
                                    }))
        << setting.first;
  }
  // The release itself may share this cache, and needs its own names.
  EXPECT_TRUE(holds(folder.read("tuning.json"), "closest_hits_in_haste"));

  DeviceInfo h100 = made_up_gpu("NVIDIA Corporation", "NVIDIA H100 80GB HBM3");
  std::vector<Profile> stored = {released};
  stored[0].settings.at("closest_hits_fast").items = 3;
  detail::Tuning tuning({h100, "sm_90", 32, h100.compute_units}, {}, stored);
  EXPECT_EQ(tuning.shape({"rays/mesh_rays.cl", "closest_hits_fast"}).items, 3U);
  EXPECT_EQ(tuning.shape({"rays/mesh_rays.cl", "list_hits"}).group, 32U);
  EXPECT_EQ(tuning.tile_group({"tree/triangle_tree.cl", "fit_levels"}), 128U);
  EXPECT_EQ(tuning.choices().few_rays, 16896U);
  EXPECT_TRUE(messages.warnings.empty());
}

// XXH64 of no bytes.
TEST(StoredDigests, DoNotDependOnTheStandardLibrary) {
  EXPECT_EQ(detail::digest_bytes(""), 0xEF46DB3751D8E999U);
}

TEST_F(TuningFile, ADamagedOrForeignOneCostsAWarningAndIsSetAside) {
  const std::uint32_t usual = shape_in_new_context().group;
  save({{"closest_hits", {7, 1}}});
  const std::string sound = folder.read("tuning.json");
  const auto with_group = [&](const std::string& group) {
    return replaced(sound, R"("group": 7)", R"("group": )" + group);
  };
  for (const std::string& text :
       {std::string(), std::string("[1]"), std::string("\xFF\0PNG", 5), std::string(100'000, '['),
        sound.substr(0, sound.size() / 2), replaced(sound, R"("version": 1)", R"("version": 2)"),
        replaced(sound, "kernels", "colonels"), with_group("0"), with_group("-7"),
        with_group("7.5"), with_group("4294967303"), with_group("\"7\"")}) {
    SCOPED_TRACE(text.substr(0, 400));
    folder.write("tuning.json", text);
    messages.warnings.clear();
    EXPECT_EQ(shape_in_new_context().group, usual);
    ASSERT_EQ(messages.warnings.size(), 1U);
    EXPECT_TRUE(holds(messages.warnings[0], "tuning.json"));
    EXPECT_TRUE(save({{"closest_hits", {7, 1}}}));
    EXPECT_EQ(folder.read("tuning.json"), sound);
    EXPECT_EQ(folder.read("tuning.json.old"), text);
  }
  // As an editor on Windows saves it.
  folder.write("tuning.json", "\xEF\xBB\xBF" + replaced(sound, "\n", "\r\n"));
  EXPECT_EQ(shape_in_new_context().group, 7U);
}

TEST_F(TuningFile, OneThatCannotBeWrittenCostsAWarning) {
  cached.cache_directory = (folder.write("file", "") / "cache").string();
  EXPECT_FALSE(save({}));
  ASSERT_EQ(messages.warnings.size(), 1U);
  EXPECT_TRUE(holds(messages.warnings[0], "not saved"));
}

// Groups of 32 skip the work, and so are by far the fastest.
TEST(TuneSearch, RejectsACandidateWhoseAnswerDiffers) {
  Messages messages;
  ContextOptions traced = messages.options();
  traced.trace = true;
  const Context own(traced);
  call_on(own).add_source("test/cheat.cl", R"(#include "common.h"
kernel void cheat(RANGE, global uint* out) {
  FOR_EACH_ITEM (i) {
    uint x = i;
    for (uint k = get_local_size(0) == 32 ? 0 : 1000; k != 0; --k) x = x * x + k;
    out[i] = x;
  }
})");
  std::vector<std::uint32_t> answer;
  const detail::Scene scene{[&] {
                              detail::Call call = call_on(own);
                              const detail::Buffer out = call.allocate(4096);
                              call.launch({"test/cheat.cl", "cheat"}, 1024, {out});
                              answer = from_buffer<std::uint32_t>(call, out, 1024);
                            },
                            [&] { return answer.back(); }};
  const auto kernels = detail::search_shapes(own, scene, {}, true, [](double) {});
  ASSERT_EQ(kernels.size(), 1U);
  EXPECT_NE(kernels[0].chosen.group, 32U);
  EXPECT_GE(kernels[0].trials.size(), 14U);
  for (const TuneTrial& trial : kernels[0].trials) EXPECT_EQ(trial.rejected, trial.group == 32);
  EXPECT_TRUE(holds(messages.warnings.at(0), "cheat gives another answer"));
}

using TuneLarge = TuningFile;

TEST_F(TuneLarge, SavesWhatLaterContextsUse) {
  std::vector<double> fractions;
  cached.progress = [&](const Progress& progress) { fractions.push_back(progress.fraction); };
  const TuneReport report = tune(cached, {.operations = {"closest_hits"}, .scale = 0.004});
  EXPECT_EQ(report.file, folder.path() / "tuning.json");
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_TRUE(messages.warnings.empty());

  const KernelTuning& kernel = report.kernels.at(0);
  EXPECT_GT(kernel.trials.size(), 7U);
  EXPECT_GT(kernel.chosen.seconds, 0);
  const Context fresh(cached);
  EXPECT_EQ(call_on(fresh).tuning_file().load().at(0).settings.at(kernel.name),
            (Setting{kernel.chosen.group, kernel.chosen.items}));
}

TEST_F(TuningFile, TuningThatIsRefusedOrCancelledSavesNothing) {
  EXPECT_TRUE(refused("the names are build_mesh", [&] { tune(cached, {.operations = {"x"}}); }));
  EXPECT_TRUE(refused("scale", [&] { tune(cached, {.scale = 0}); }));
  cached.cancel.cancel();
  error_of(ErrorCode::cancelled, [&] { tune(cached, {.scale = 0.004}); });
  EXPECT_EQ(folder.entries(), 0);
}

}  // namespace
}  // namespace kerf::test
