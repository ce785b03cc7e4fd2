// `kerf conform` must fail when it should: see shims/plant_fault.cpp.

#include <fstream>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "cli/run.hpp"

namespace kerf::test {
namespace {

class Conform : public Cli {
 protected:
  // With a cache of its own, which neither spares kerf a compilation nor keeps a faulty binary.
  [[nodiscard]] Outcome with_shim(const std::string& settings, const std::string& arguments) const {
    return run("KERF_CACHE_DIR=faulty LD_PRELOAD=" + shell_word(KERF_PLANT_FAULT) +
               " ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 " + settings +
               " kerf conform " + arguments);
  }

  [[nodiscard]] Outcome planted(const std::string& file, const std::string& find,
                                const std::string& put, const std::string& arguments) const {
    return with_shim("KERF_TEST_FILE=" + file + " KERF_TEST_FIND=" + shell_word(find) +
                         " KERF_TEST_PUT=" + shell_word(put),
                     arguments + " --device ${KERF_DEVICE:-0}");
  }

  static void expect_caught(const Outcome& outcome, const std::string& words) {
    EXPECT_TRUE(holds(outcome.err, "planted the fault"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(holds(outcome.out, "| FAIL"));
    EXPECT_TRUE(holds(outcome.out, words));
  }

  [[nodiscard]] nlohmann::json json_in(const std::string& name) const {
    return nlohmann::json::parse(folder.read(name));
  }

  // What kerf 0.1.0 saved on an NVIDIA H100.
  static nlohmann::json released_report() {
    return nlohmann::json::parse(std::ifstream(KERF_RELEASED_DIR "/conform-h100.json"));
  }

  // Of one device, which has passed one check.
  static nlohmann::json sound_report() {
    return nlohmann::json::parse(R"({"version": 1, "devices": [{
        "name": "A", "platform": "P", "driver": "1", "correctly_rounded": true, "kerf": "0.1.0",
        "size": "standard", "seconds": 1, "error": "", "kernels": [], "checks": [{
            "name": "rays/hard", "status": "passed", "message": "", "digest": "aa",
            "expected": "aa", "setups": ["default"], "seconds": 1}]}]})");
  }

  // Compares that with one in which each JSON pointer below the device leads to another value.
  Outcome compare_with(const nlohmann::json& changes) {
    nlohmann::json other = sound_report();
    for (const auto& [path, value] : changes.items()) {
      other["devices"][0][nlohmann::json::json_pointer(path)] = value;
    }
    folder.write("a.json", sound_report().dump());
    folder.write("b.json", other.dump());
    return run("kerf conform --compare a.json b.json --junit both.xml");
  }

  void expect_unlike(const nlohmann::json& changes, const std::string& words) {
    const Outcome outcome = compare_with(changes);
    EXPECT_EQ(outcome.status, 1) << words;
    EXPECT_TRUE(holds(outcome.out + outcome.err, words));
  }
};

TEST_F(Conform, RunsOneCheckAndSavesReportsThatCompare) {
  const Outcome outcome = run("kerf conform frames/indexed -o a.json --junit a.xml");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_TRUE(holds(outcome.out, "| frames/indexed | "));
  const nlohmann::json report = json_in("a.json");
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["passed"], true);
  const nlohmann::json& device = report["devices"][0];
  ASSERT_EQ(device["checks"].size(), 1U);
  EXPECT_EQ(device["checks"][0]["setups"], nlohmann::json({"default", "per-item", "cooperative"}));
  EXPECT_TRUE(holds(device["kernels"].dump(), "triangle_frames"));
  EXPECT_TRUE(holds(folder.read("a.xml"), R"(tests="1" failures="0" errors="0" skipped="0")"));
  EXPECT_EQ(run("kerf conform --compare a.json a.json").status, 0);
}

TEST_F(Conform, LeavesOutTheChecksOfDoublesIfAsked) {
  const Outcome outcome = run("kerf conform rays/doubles arrays --no-doubles -o a.json");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const nlohmann::json checks = json_in("a.json")["devices"][0]["checks"];
  ASSERT_EQ(checks.size(), 1U);
  EXPECT_EQ(checks[0]["name"], "arrays/copies");
  EXPECT_TRUE(refused(run("kerf conform rays/doubles --no-doubles"), 2, "leaves none"));
}

TEST_F(Conform, CatchesAnUnguardedTail) {
  expect_caught(planted("runtime/copy.cl", "i < range_end;",
                        "i < range_end || i == range_first + get_global_id(0);", "arrays"),
                "1 items: copy, item 1, entry 3: number is ");
}

// The kernels spell out each fma, so the pragma alone changes no answer. Here a dot product is also
// left to the compiler. Every answer stays within the reference's tolerance.
TEST_F(Conform, CatchesContraction) {
  const Outcome outcome =
      planted("frames/frames.cl", "return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));",
              "\n#pragma OPENCL FP_CONTRACT ON\nreturn a.x * b.x + a.y * b.y + a.z * b.z;",
              "frames/indexed");
  if (outcome.out.find("not correctly rounded") != std::string::npos) {
    GTEST_SKIP() << "no digest binds this device";
  }
  expect_caught(outcome, "the answers agree with the reference, but their digest is");
}

TEST_F(Conform, ItsHelpListsEachFamily) {
  const Outcome outcome = with_shim("", "--help");
  EXPECT_TRUE(holds(outcome.out, "\n  thickness: axis doubles cone winding least least-doubles\n"))
      << outcome.out;
  EXPECT_TRUE(holds(outcome.out, "\n  operations: build_mesh closest_hits "));
}

TEST_F(Conform, CatchesAWrongTieBreak) {
  expect_caught(planted("distances/closest_points.cl", "t.number < query->number",
                        "t.number > query->number", "distances/closest"),
                ": triangle is ");
}

// The reference must see this, and not just the digest, which some devices are not held to.
TEST_F(Conform, CatchesAKernelThatIgnoresTheCone) {
  expect_caught(
      planted("thickness/thickness.cl", "ITEM(cone, k)", "ITEM(cone, 0)", "thickness/cone"),
      ", but the reference has ");
}

// A CPU runs a group's work-items one after another, so there the race always goes wrong. The CI
// stage has Oclgrind find one that does not.
TEST_F(Conform, CatchesADroppedBarrier) {
  expect_caught(
      with_shim(
          "KERF_TEST_FILE=tree/spatial_order.cl KERF_TEST_FIND='barrier(CLK_LOCAL_MEM_FENCE)'",
          "neighbors/z-order --small --device cpu"),
      "z_order, place ");
}

TEST_F(Conform, AFaultThatCannotBePlantedIsNotTakenForCaught) {
  const Outcome outcome = planted("frames/frames.cl", "no such text", "", "frames/indexed");
  EXPECT_TRUE(holds(outcome.err, "cannot plant the fault: there is no 'no such text'"));
  EXPECT_FALSE(holds(outcome.err, "planted the fault"));
  EXPECT_TRUE(holds(outcome.out, "its process exited with status 3"));
}

TEST_F(Conform, ACrashCostsOneColumn) {
  folder.write("once", "");
  const Outcome outcome =
      with_shim("KERF_TEST_CRASH=once KERF_DEVICE= POCL_DEVICES='pthread pthread'",
                "arrays frames/indexed -o a.json");
  EXPECT_EQ(outcome.status, 1);
  const nlohmann::json devices = json_in("a.json")["devices"];
  ASSERT_GE(devices.size(), 2U);
  EXPECT_EQ(devices[0]["error"], "its process was ended by signal 6");
  EXPECT_EQ(devices[0]["checks"][0]["status"], "failed");
  EXPECT_EQ(devices[0]["checks"][1]["status"], "skipped");
  EXPECT_EQ(devices[1]["error"], "");
  EXPECT_EQ(devices[1]["checks"][0]["status"], "passed");
  EXPECT_EQ(devices[1]["checks"][1]["status"], "passed");
}

TEST_F(Conform, AHangEndsAtTheTimeLimit) {
  for (const std::string device : {"", " --device 0"}) {
    const Outcome outcome = with_shim("KERF_TEST_HANG=1", "arrays --time-limit 0.2" + device);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(holds(outcome.out, "| arrays/copies | SKIP |"));
    EXPECT_TRUE(holds(outcome.out, "#1 failed: its process passed the time limit"));
  }
}

TEST_F(Conform, NoDeviceIsAFailure) {
  const Outcome none =
      run("mkdir empty && env -u KERF_DEVICE -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=$PWD/empty "
          "kerf conform --junit a.xml");
  EXPECT_EQ(none.status, 1);
  EXPECT_TRUE(holds(none.err, "found no OpenCL platform"));
  EXPECT_TRUE(holds(folder.read("a.xml"), R"(errors="1")"));
  const Outcome absent = run("kerf conform --device abacus");
  EXPECT_EQ(absent.status, 1);
  EXPECT_TRUE(holds(absent.err, "no OpenCL device matches 'abacus'"));
}

TEST_F(Conform, ComparingFindsEveryKindOfDifference) {
  EXPECT_EQ(compare_with({{"/name", "B"}}).status, 0);
  expect_unlike({{"/checks/0/digest", "bb"}, {"/checks/0/expected", "bb"}},
                "#2 rays/hard: its digest is bb, but #1 has aa");
  expect_unlike({{"/checks/0/status", "skipped"}}, "#2 rays/hard: skipped");
  expect_unlike({{"/checks/0/status", "failed"}}, "FAIL");
  expect_unlike({{"/checks/0/name", "rays/new"}}, "#2 failed: it has no check in common with #1");
  expect_unlike({{"/error", "it fell over"}}, "#2 failed: it fell over");
  expect_unlike({{"/size", "small"}}, "no digests compare");
  expect_unlike({{"/checks/0/status", "fine"}}, "b.json is not a report");

  const Outcome loose = compare_with({{"/correctly_rounded", false}, {"/checks/0/digest", "bb"}});
  EXPECT_EQ(loose.status, 0);
  EXPECT_TRUE(holds(loose.out, "near bb"));
}

TEST_F(Conform, AReleasedReportOpensWhole) {
  folder.write("old.json", released_report().dump());
  ASSERT_EQ(run("kerf conform --compare old.json old.json -o both.json").status, 0);
  EXPECT_EQ(json_in("both.json")["devices"][0], released_report()["devices"][0]);
}

TEST_F(Conform, ACheckThatOneReportLacksDoesNotApply) {
  nlohmann::json newer = released_report();
  nlohmann::json& checks = newer["devices"][0]["checks"];
  const std::string shared = std::to_string(checks.size() - 1);
  checks[0]["name"] = "operations/new";
  folder.write("old.json", released_report().dump());
  const auto compare = [&] {
    folder.write("new.json", newer.dump());
    return run("kerf conform --compare old.json new.json --junit both.xml");
  };
  const Outcome outcome = compare();
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(holds(outcome.out, "| n/a           | pass 98288805 |"));
  EXPECT_TRUE(holds(outcome.out, "| pass 98288805 | n/a           |"));
  EXPECT_TRUE(holds(outcome.err, shared + " checks passed on 2 devices"));
  EXPECT_FALSE(holds(folder.read("both.xml"), "<failure"));

  // The shared checks still bind, and a new one must pass where it ran.
  checks[1]["digest"] = "bb";
  checks[0]["status"] = "failed";
  const Outcome wrong = compare();
  EXPECT_EQ(wrong.status, 1);
  EXPECT_TRUE(holds(wrong.out, "#2 rays/hard: its digest is bb, but #1 has 293183d8a73c5e9c"));
  EXPECT_TRUE(holds(wrong.out, "#2 operations/new: "));
}

TEST_F(Conform, AReportOfTodayAgreesWithTheReleasedOne) {
  folder.write("old.json", released_report().dump());
  ASSERT_EQ(run("kerf conform frames/indexed -o new.json").status, 0);
  const Outcome outcome = run("kerf conform --compare old.json new.json");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(holds(outcome.err, "1 check passed on "));
}

TEST_F(Conform, XmlFailsWheneverTheCommandDoes) {
  const std::vector<std::pair<nlohmann::json, std::string>> cases = {
      {{{"/checks/0/name", "rays/new"}}, "it has no check in common with #1"},
      {{{"/checks", nlohmann::json::array()}}, "it has no checks"},
      {{{"/checks/0/status", "skipped"}}, "it skipped checks"}};
  for (const auto& [changes, words] : cases) {
    EXPECT_EQ(compare_with(changes).status, 1);
    EXPECT_TRUE(holds(folder.read("both.xml"), "<failure message=\"" + words));
  }
}

TEST_F(Conform, ComparingShowsTheVersionsOfKerf) {
  const Outcome outcome = compare_with({{"/kerf", "0.2.0"}, {"/checks/0/digest", "bb"}});
  EXPECT_TRUE(holds(outcome.out, "#1: A (P, driver 1), kerf 0.1.0, "));
  EXPECT_TRUE(holds(outcome.out, "but #1 has aa (kerf 0.2.0 against kerf 0.1.0)"));
}

TEST_F(Conform, NamesStayTextInXml) {
  const std::string name = R"(<A & "B">)";
  (void)compare_with({{"/name", name + '\1'}, {"/checks/0/status", "skipped"}});
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(folder.read("both.xml").c_str()));
  const pugi::xml_node suite = xml.child("testsuites").last_child();
  EXPECT_EQ(suite.attribute("name").value(), name + '?');
  EXPECT_EQ(suite.attribute("skipped").as_int(), 1);
  EXPECT_FALSE(suite.child("testcase").child("skipped").empty());
}

TEST_F(Conform, RefusesWrongUsage) {
  folder.write("new.json", R"({"version": 2})");
  EXPECT_TRUE(refused(run("kerf conform rays/none"), 2, "there is no check 'rays/none'"));
  EXPECT_TRUE(refused(run("kerf conform --time-limit 0"), 2, "more than 0"));
  EXPECT_TRUE(refused(run("kerf conform --compare new.json"), 2, "two reports"));
  EXPECT_TRUE(refused(run("kerf conform --compare new.json b -o new.json"), 2, "named twice"));
  EXPECT_TRUE(refused(run("kerf conform --compare new.json new.json"), 1, "version is not 1"));
  EXPECT_TRUE(refused(run("kerf conform --compare a.json b.json"), 1, "cannot read a report"));
}

}  // namespace
}  // namespace kerf::test
