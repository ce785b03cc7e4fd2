// The trace's bytes and totals, $KERF_TRACE, and the record of programs.

#include <nlohmann/json.hpp>
#include <thread>

#include "io/files.hpp"
#include "kerf/kerf.hpp"
#include "support/observed.hpp"

namespace kerf::test {
namespace {

Context tracing_context(std::uint64_t memory_limit = 0) {
  ContextOptions traced = options();
  traced.trace = true;
  traced.memory_limit = memory_limit;
  return Context(traced);
}

/// The `args` of the events called `name`.
std::vector<nlohmann::json> traced_as(const std::string& name, const std::string& trace) {
  std::vector<nlohmann::json> found;
  const auto parsed = nlohmann::json::parse(trace);
  for (const auto& event : parsed.at("traceEvents")) {
    if (event.at("name") == name) found.push_back(event.at("args"));
  }
  return found;
}

/// One launch over `count` words.
void fill_some_words(const Context& on, std::uint64_t count) {
  detail::Call call = call_on(on);
  call.fill(call.allocate(4 * count), count, 0);
}

TEST(TraceBytes, AStreamCountsEachItemOnceAndNumbersItsBatches) {
  const Context traced = tracing_context(64 << 10);
  constexpr std::uint64_t triangles = 2000;
  (void)triangle_frames(traced, std::vector<Double3>(3 * triangles));
  const std::string trace = traced.trace();
  const auto uploads = traced_as("upload", trace);
  ASSERT_GT(uploads.size(), 3U);
  for (std::size_t i = 0; i < uploads.size(); ++i) EXPECT_EQ(uploads[i].at("chunk"), i / 3);
  std::set<std::string> tracks;
  for (const auto& args : traced_as("thread_name", trace)) tracks.insert(args.at("name"));
  EXPECT_EQ(tracks, (std::set<std::string>{"compute", "upload", "download"}));

  // Three corners go in, each by itself; a normal and a byte come out.
  std::map<std::string, std::uint64_t> bytes;
  double longest = 1e9;
  for (const KernelProfile& row : take_profile(traced)) {
    bytes[row.name] = row.bytes / triangles;
    EXPECT_EQ(row.calls, traced_as(row.name, trace).size());
    EXPECT_LE(row.seconds, std::exchange(longest, row.seconds));
  }
  EXPECT_EQ(bytes, (decltype(bytes){{"upload", 36}, {"triangle_frames", 49}, {"download", 13}}));
  EXPECT_TRUE(take_profile(traced).empty());
  EXPECT_EQ(traced.trace(), trace);
}

TEST(TraceBytes, LaunchesOnTheSameArraysShareThemWithinACall) {
  const Context traced = tracing_context();
  for (int round = 0; round < 2; ++round) {
    detail::Call call = call_on(traced);
    const detail::Buffer words = call.allocate(1000);
    call.fill(words, 50, 0);
    call.fill(words, 200, 0);
  }
  std::vector<std::uint64_t> bytes;
  for (const auto& args : traced_as("fill_words", traced.trace()))
    bytes.push_back(args.at("bytes"));
  EXPECT_EQ(bytes, (std::vector<std::uint64_t>{200, 800, 200, 800}));
}

class TraceVariable : public testing::Test {
 protected:
  [[nodiscard]] std::uint64_t words_in(const std::string& file) const {
    std::uint64_t words = 0;
    for (const auto& args : traced_as("fill_words", folder.read(file))) {
      words += args.at("count").get<std::uint64_t>();
    }
    return words;
  }

  Messages messages;
  const ContextOptions heard = messages.options();
  Folder folder;
  ScopedVariable variable{"KERF_TRACE", (folder.path() / "t.json").c_str()};
};

TEST_F(TraceVariable, TheFileIsWholeAfterEveryCallAndNothingIsKept) {
  const Context plain(heard);
  EXPECT_EQ(words_in("t.json"), 0U);
  fill_some_words(plain, 10);
  EXPECT_EQ(words_in("t.json"), 10U);
  fill_some_words(plain, 5);
  EXPECT_EQ(words_in("t.json"), 15U);
  EXPECT_TRUE(traced_as("fill_words", plain.trace()).empty());
  EXPECT_TRUE(messages.warnings.empty());
}

TEST_F(TraceVariable, TheNewestContextHasTheNameAndOthersKeepTheirFiles) {
  folder.write("t.json", "earlier");
  const Context first(heard);
  const Context second = tracing_context();
  fill_some_words(first, 1);
  fill_some_words(second, 2);
  EXPECT_EQ(folder.read("t.1.json"), "earlier");
  EXPECT_EQ(words_in("t.2.json"), 1U);
  EXPECT_EQ(folder.read("t.json"), second.trace());
  EXPECT_EQ(folder.entries(), 3);
}

TEST_F(TraceVariable, ContextsThatStartTogetherHaveAFileEach) {
  std::vector<std::thread> threads;
  for (const std::uint64_t count : {1, 2, 4, 8}) {
    threads.emplace_back([count] { fill_some_words(Context(options()), count); });
  }
  for (std::thread& thread : threads) thread.join();
  std::multiset<std::uint64_t> counts;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    counts.insert(words_in(file.path().filename().string()));
  }
  EXPECT_EQ(counts, (std::multiset<std::uint64_t>{1, 2, 4, 8}));
}

TEST_F(TraceVariable, APathThatCannotBeWrittenCostsAWarning) {
  for (const std::string path : {folder.path() / "absent" / "t.json", folder.path()}) {
    const ScopedVariable bad("KERF_TRACE", path.c_str());
    messages.warnings.clear();
    fill_some_words(Context(heard), 1);
    EXPECT_EQ(messages.warnings, std::vector{"cannot write the trace to " + path});
    EXPECT_EQ(folder.entries(), 0);
  }
}

TEST(CompiledPrograms, AreThoseThatWereBuiltAlsoFromTheCache) {
  const Folder folder;
  ContextOptions cached = options();
  cached.cache_directory = folder.path().string();
  for (const std::uint64_t from_cache : {0, 1}) {
    const Context fresh(cached);
    EXPECT_TRUE(compiled_programs(fresh).empty());
    error_of(ErrorCode::build_failed, [&] { evaluate(fresh, "no_such_name"); });
    evaluate(fresh, "N", 1);
    const std::vector<CompiledProgram> programs = compiled_programs(fresh);
    EXPECT_EQ(fresh.usage().programs_from_cache, from_cache);
    ASSERT_EQ(programs.size(), 1U);
    EXPECT_EQ(programs[0].file, "test/value.cl");
    EXPECT_TRUE(holds(programs[0].options, " -DN=1 "));
    EXPECT_TRUE(holds(programs[0].source, "#define VALUE (N)"));
    EXPECT_FALSE(programs[0].binary.empty());
  }
}

}  // namespace
}  // namespace kerf::test
