// The choice of a device, the log, compiling, and the cache of binaries.

#include <algorithm>
#include <cstdlib>
#include <future>
#include <optional>

#include "io/files.hpp"
#include "support/observed.hpp"

namespace kerf::test {
namespace {

DeviceInfo device_called(const std::string& wanted) {
  ContextOptions chosen = options();
  chosen.device = wanted;
  return Context(chosen).device();
}

bool has_device(DeviceKind kind) {
  return std::ranges::any_of(devices(), [&](const DeviceInfo& one) { return one.kind == kind; });
}

TEST(DeviceChoice, GoesByIndexKindOrName) {
  const std::vector<DeviceInfo> all = devices();
  ASSERT_FALSE(all.empty());
  for (std::size_t i = 0; i < all.size(); ++i) {
    EXPECT_EQ(all[i].index, i);
    EXPECT_GT(all[i].compute_units, 0U);
    EXPECT_GE(all[i].memory, all[i].largest_buffer);
    EXPECT_EQ(device_called(std::to_string(i)).index, i);
    std::string shouted = all[i].name;
    for (char& c : shouted) c = std::toupper(c, std::locale::classic());
    EXPECT_EQ(device_called(shouted).name, all[i].name);
    EXPECT_EQ(device_called(all[i].platform.substr(1)).platform, all[i].platform);
  }
  for (const auto& [word, kind] : {std::pair("GPU", DeviceKind::gpu), {"cpu", DeviceKind::cpu}}) {
    const std::string wanted = word;
    if (has_device(kind)) {
      EXPECT_EQ(device_called(wanted).kind, kind);
    } else {
      EXPECT_TRUE(holds(error_of(ErrorCode::no_device, [&] { device_called(wanted); }), wanted));
    }
  }
}

TEST(DeviceChoice, AnUnknownDeviceIsAnErrorThatListsTheKnown) {
  for (const std::string& wanted :
       {std::string("abacus {}"), std::to_string(devices().size()), std::string(30, '9')}) {
    const std::string message = error_of(ErrorCode::no_device, [&] { device_called(wanted); });
    EXPECT_TRUE(holds(message, "'" + wanted + "'"));
    EXPECT_TRUE(holds(message, "0: " + devices()[0].name));
  }
}

TEST(DeviceChoice, TheOptionGoesBeforeTheEnvironment) {
  const ScopedVariable variable("KERF_DEVICE", "abacus");
  EXPECT_TRUE(holds(error_of(ErrorCode::no_device, [] { device_called(""); }), "abacus"));
  EXPECT_EQ(device_called("0").index, 0U);
}

TEST(DeviceChoice, PrefersAGpuAndWarnsOfFallingBackToTheCpu) {
  Messages messages;
  ContextOptions any = messages.options();
  any.device = "";
  const ScopedVariable variable("KERF_DEVICE", nullptr);
  const DeviceInfo device = Context(any).device();
  EXPECT_EQ(device.kind == DeviceKind::gpu, has_device(DeviceKind::gpu));
  ASSERT_EQ(messages.warnings.size(), device.kind == DeviceKind::cpu ? 1U : 0U);
  for (const std::string& warning : messages.warnings) {
    EXPECT_TRUE(holds(warning, "no GPU, so using the CPU: " + device.name));
  }
}

std::string standard_error_of(ContextOptions chosen) {
  chosen.device = std::to_string(context().device().index);
  chosen.cache_directory = "";
  testing::internal::CaptureStderr();
  EXPECT_EQ(evaluate(Context(chosen), "6 * 7"), 42U);
  return testing::internal::GetCapturedStderr();
}

TEST(Log, IsQuietByDefault) {
  EXPECT_EQ(standard_error_of({}), "");
  ContextOptions talkative;
  talkative.log_level = LogLevel::info;
  EXPECT_TRUE(holds(standard_error_of(talkative), "kerf: info: using device"));
}

TEST(Log, ASinkTakesThePlaceOfStandardError) {
  Messages info;
  EXPECT_EQ(standard_error_of(info.options(LogLevel::info)), "");
  ASSERT_EQ(info.others.size(), 1U);
  EXPECT_TRUE(holds(info.others[0], context().device().name));

  Messages debug;
  EXPECT_EQ(standard_error_of(debug.options(LogLevel::debug)), "");
  EXPECT_TRUE(holds(testing::PrintToString(debug.others), "compiling test/value.cl"));
}

TEST(Programs, AFailedBuildCarriesItsLogAndSpoilsNothing) {
  const Context fresh(options());
  const std::string message =
      error_of(ErrorCode::build_failed, [&] { evaluate(fresh, "no_such_name"); });
  EXPECT_TRUE(holds(message, "test/value.cl did not compile"));
  EXPECT_TRUE(holds(message, "no_such_name"));
  EXPECT_EQ(evaluate(fresh, "6 * 7"), 42U);
  EXPECT_EQ(evaluate(fresh, "6 * 7"), 42U);
  EXPECT_EQ(fresh.usage().programs_compiled, 1U);
}

class BinaryCache : public testing::Test {
 protected:
  /// Evaluates in a new context, and returns whether that had to compile.
  bool compiles(std::uint32_t value = 42, const std::string& expression = "6 * 7",
                std::optional<std::uint32_t> n = {}) {
    ContextOptions cached = messages.options();
    cached.cache_directory = directory;
    const Context fresh(cached);
    EXPECT_EQ(evaluate(fresh, expression, n), value);
    EXPECT_EQ(fresh.usage().programs_compiled + fresh.usage().programs_from_cache, 1U);
    return fresh.usage().programs_compiled == 1;
  }

  [[nodiscard]] std::vector<std::string> entries() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "programs")) {
      names.push_back("programs/" + entry.path().filename().string());
    }
    return names;
  }

  Folder folder;
  std::optional<std::string> directory = folder.path().string();
  Messages messages;
};

TEST_F(BinaryCache, TheKeyCoversOptionsAndIncludedSource) {
  for (const bool first_time : {true, false}) {
    EXPECT_EQ(compiles(1, "N", 1), first_time);
    EXPECT_EQ(compiles(2, "N", 2), first_time);
    EXPECT_EQ(compiles(3, "N + 1", 2), first_time);
  }
  EXPECT_EQ(entries().size(), 3U);
  EXPECT_TRUE(messages.warnings.empty());
}

TEST_F(BinaryCache, TheKeyCoversOptionsThatADriverAdds) {
  EXPECT_TRUE(compiles());
  const ScopedVariable added("AMD_OCL_BUILD_OPTIONS_APPEND", "-O0");
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(compiles());
}

TEST_F(BinaryCache, ADamagedOrForeignEntryCostsAWarningAndIsReplaced) {
  compiles(1, "N", 1);
  const std::string foreign = folder.read(entries().at(0));
  std::filesystem::remove(folder.path() / entries().at(0));
  compiles();
  const std::string name = entries().at(0);
  const std::string sound = folder.read(name);
  std::string flipped = sound;
  flipped[sound.size() - 100] ^= 1;
  std::string later_version = sound;
  later_version[sound.find('1')] = '2';

  for (const std::string& bytes : {std::string(), sound.substr(0, 10), sound + "x", flipped,
                                   sound.substr(0, sound.size() - 1), later_version, foreign}) {
    SCOPED_TRACE(bytes.size());
    folder.write(name, bytes);
    messages.warnings.clear();
    EXPECT_TRUE(compiles());
    EXPECT_FALSE(compiles());
    ASSERT_EQ(messages.warnings.size(), 1U);
    EXPECT_TRUE(holds(messages.warnings[0], "damaged"));
  }
}

TEST_F(BinaryCache, AFolderInAnEntrysPlaceCostsWarnings) {
  compiles();
  const std::filesystem::path entry = folder.path() / entries().at(0);
  std::filesystem::remove(entry);
  std::filesystem::create_directories(entry / "inner");
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(messages.warnings.empty());
  EXPECT_EQ(entries().size(), 1U);
}

// Permissions do not stop root, but a file in the path does.
TEST_F(BinaryCache, AFolderThatCannotBeWrittenCostsOneWarning) {
  ContextOptions cached = messages.options();
  cached.cache_directory = (folder.write("file", "") / "cache").string();
  const Context fresh(cached);
  EXPECT_EQ(evaluate(fresh, "N", 1), 1U);
  EXPECT_EQ(evaluate(fresh, "N", 2), 2U);
  ASSERT_EQ(messages.warnings.size(), 1U);
  EXPECT_TRUE(holds(messages.warnings[0], "cannot write to the cache"));
}

TEST_F(BinaryCache, TwoContextsMayFillItAtOnce) {
  Messages theirs;
  const auto run = [&](ContextOptions cached) {
    cached.cache_directory = directory;
    return evaluate(Context(cached), "6 * 7");
  };
  auto other = std::async(std::launch::async, run, theirs.options());
  EXPECT_EQ(run(messages.options()), 42U);
  EXPECT_EQ(other.get(), 42U);
  EXPECT_FALSE(compiles());
  EXPECT_EQ(entries().size(), 1U);
  EXPECT_TRUE(messages.warnings.empty() && theirs.warnings.empty());
}

TEST_F(BinaryCache, TheEnvironmentNamesTheFolderUnlessTheOptionDoes) {
  const ScopedVariable variable("KERF_CACHE_DIR", folder.path().c_str());
  directory = "";
  EXPECT_TRUE(compiles());
  EXPECT_EQ(folder.entries(), 0);
  directory.reset();
  EXPECT_TRUE(compiles());
  EXPECT_EQ(entries().size(), 1U);
}

}  // namespace
}  // namespace kerf::test
