// The pool, and the arrays and views over it.

#include <numeric>
#include <thread>

#include "kerf/array.hpp"
#include "kerf/mesh.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/host_pool.hpp"
#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

using detail::mebibyte;
using ByteArray = Array<std::uint8_t>;

constexpr std::array every_memory = {Memory::host, Memory::pinned, Memory::device};

Context context_limited_to(std::uint64_t bytes) {
  ContextOptions limited = options();
  limited.memory_limit = bytes;
  return Context(limited);
}

template <class T>
std::vector<T> ascending(std::size_t count, T first = 0) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

TEST(Pool, ReusesFreedMemoryUntilTrimmed) {
  Context fresh(options());
  for (std::size_t i = 0; i < 10; ++i) {
    const ByteArray device(fresh, Memory::device, mebibyte - i);
    const ByteArray pinned(fresh, Memory::pinned, mebibyte - i);
    EXPECT_EQ(fresh.usage().bytes_in_use, 2 * mebibyte);
  }
  EXPECT_EQ(fresh.usage().allocations, 2U);
  EXPECT_EQ(fresh.usage().bytes_in_use, 0U);
  EXPECT_EQ(fresh.usage().bytes_held, 2 * mebibyte);

  const ByteArray kept(fresh, Memory::device, mebibyte);
  fresh.trim();
  EXPECT_EQ(fresh.usage().bytes_held, mebibyte);
  EXPECT_EQ(fresh.usage().peak_bytes_held, 2 * mebibyte);
}

TEST(Pool, GivesUpPooledMemoryToStayUnderTheLimit) {
  const Context limited = context_limited_to(8 * mebibyte);
  for (const std::uint64_t size : {3U, 5U, 8U, 2U, 7U}) {
    const ByteArray array(limited, size % 2 == 0 ? Memory::device : Memory::pinned,
                          size * mebibyte);
  }
  {
    // Memory that is freed within a call comes back in that call.
    detail::Call call = call_on(limited);
    for (const std::uint64_t size : {4U, 6U, 8U}) (void)call.allocate(size * mebibyte);
  }
  EXPECT_EQ(limited.usage().peak_bytes_held, 8 * mebibyte);
}

TEST(Pool, RunningOutSaysHowMuchIsNeededAndSpoilsNothing) {
  const Context limited = context_limited_to(8 * mebibyte);
  const auto numbers = ascending<std::uint32_t>(mebibyte);
  Array<std::uint32_t> array(limited, Memory::device, numbers);
  const std::string message =
      error_of(ErrorCode::out_of_memory, [&] { array.resize(2 * mebibyte); });
  EXPECT_NE(message.find(std::to_string(12 * mebibyte)), std::string::npos) << message;
  EXPECT_EQ(limited.usage().bytes_in_use, 4 * mebibyte);
  EXPECT_EQ(array.to_vector(), numbers);
  EXPECT_LE(limited.usage().peak_bytes_held, 8 * mebibyte);
}

TEST(Pool, RefusesWhatNoBufferHolds) {
  error_of(ErrorCode::out_of_memory, [] {
    const ByteArray array(context(), Memory::device, context().device().largest_buffer + 1);
  });
  for (const Memory memory : every_memory) {
    error_of(ErrorCode::out_of_memory,
             [&] { const Array<Double3> array(context(), memory, std::size_t{1} << 62); });
  }
}

TEST(Pool, EverChangingSizesDoNotPileUp) {
  const Context fresh(options());
  std::uint64_t size = mebibyte;
  for (; size < 32 * mebibyte; size += size / 8) const ByteArray array(fresh, Memory::device, size);
  EXPECT_LE(fresh.usage().peak_bytes_held, 2 * size + 64 * mebibyte);
}

TEST(HostPool, HandsOutWhatWasFreedIfItFits) {
  constexpr std::size_t size = 8 << 20;
  auto pool = std::make_shared<detail::HostPool>();
  const auto marked = [&](std::size_t bytes, int mark) {
    detail::HostMemory memory(bytes, pool);
    memory.data()[size / 2] = static_cast<std::byte>(mark);
    return memory;
  };
  const std::byte* freed = marked(size, 1).data();
  const detail::HostMemory larger = marked(size + 1, 2);
  const detail::HostMemory far_smaller = marked(size / 4 * 3, 3);
  const detail::HostMemory fitting(size - 9, pool);
  EXPECT_EQ(fitting.data(), freed);
  EXPECT_EQ(fitting.data()[size / 2], std::byte{1});
  EXPECT_NE(marked(size, 4).data(), freed);

  // Memory outlives its pool.
  pool.reset();
  EXPECT_EQ(larger.data()[size / 2], std::byte{2});
}

TEST(HostPool, KeepsNoMoreThanItsLimitOrAfterATrim) {
  constexpr std::size_t size = detail::HostPool::most_bytes / 3;
  const auto pool = std::make_shared<detail::HostPool>();
  {
    const std::array<detail::HostMemory, 4> untouched{
        {{size, pool}, {size, pool}, {size, pool}, {size, pool}}};
  }
  EXPECT_EQ(pool->bytes(), 3 * size);
  pool->trim();
  EXPECT_EQ(pool->bytes(), 0U);
}

TEST(HostPool, ServesTheResultsOfAQuery) {
  Context own(options());
  const Mesh mesh(own, std::vector<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  const std::vector<Ray> rays(1 << 18, {{0.25F, 0.25F, 2}, {0, 0, -1}});
  const auto pooled = [&] { return call_on(own).host_pool()->bytes(); };
  (void)mesh.closest_hits(rays);
  EXPECT_EQ(pooled(), 40 * rays.size());
  {
    const Hits again = mesh.closest_hits(rays);
    EXPECT_EQ(pooled(), 0U);
    EXPECT_EQ(again.t[rays.size() - 1], 2);
  }
  own.trim();
  EXPECT_EQ(pooled(), 0U);
}

TEST(Arrays, KeepTheirItemsWhenResizedOrMoved) {
  for (const Memory memory : every_memory) {
    Array<float> array(context(), memory, ascending<float>(100));
    array.resize(5000);
    array.resize(60);
    const std::uint64_t allocations = context().usage().allocations;
    array.resize(5000);
    EXPECT_EQ(context().usage().allocations, allocations);
    array.resize(60);

    const View view = array;
    const Array<float> moved = std::move(array);
    EXPECT_EQ(moved.memory(), memory);
    EXPECT_EQ(moved.to_vector(), ascending<float>(60));
    EXPECT_EQ(Array<float>(context(), Memory::host, view).to_vector(), ascending<float>(60));
  }
}

TEST(Arrays, KeepTheirContextAlive) {
  const Array<int> array(Context(options()), Memory::device, ascending<int>(9));
  EXPECT_EQ(array.to_vector(), ascending<int>(9));
}

TEST(Arrays, MayBeUsedFromSeveralThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int first = 0; first < 4; ++first) {
    threads.emplace_back([first, shared = context()] {
      for (std::size_t count = 0; count < 50; ++count) {
        const auto numbers = ascending<int>(100 * count, first);
        EXPECT_EQ(Array<int>(shared, Memory::device, numbers).to_vector(), numbers);
      }
    });
  }
}

TEST(Arrays, RefuseWhatCannotBeDone) {
  Array<float> array(context(), Memory::device, 4);
  EXPECT_TRUE(refused("device memory", [&] { (void)array.data(); }));
  EXPECT_TRUE(refused("5 items", [&] { copy(ascending<float>(5), array); }));
  EXPECT_TRUE(refused("types of number", [&] { copy(ascending<int>(4), array); }));
  const Array<float> foreign(Context(options()), Memory::device, 4);
  EXPECT_TRUE(refused("another context", [&] { copy(foreign, array); }));
}

TEST(Views, RefuseWhatLiesOutside) {
  const std::vector<Float3> points(4);
  const View view = points;
  const float* const first = points[0].data();
  EXPECT_EQ(view.slice(1, 3).columns(2, 1).data(), &points[1][2]);
  EXPECT_TRUE(view.slice(4, 0).empty());
  EXPECT_TRUE(refused("no 4 items", [&] { (void)view.slice(1, 4); }));
  EXPECT_TRUE(refused("from number 2", [&] { (void)view.slice(2, SIZE_MAX); }));
  EXPECT_TRUE(refused("columns", [&] { (void)view.columns(2, 2); }));
  EXPECT_TRUE(refused("stride", [&] { (void)View(first, 4, 3, 8); }));
  EXPECT_TRUE(refused("any memory", [&] { (void)View(first, SIZE_MAX / 4, 3, 12); }));
  EXPECT_TRUE(refused("no address", [] { (void)View(static_cast<const float*>(nullptr), 1); }));
}

// Copies two columns of items of five to two of items of three, which must keep their other.
template <class T>
void expect_strided_copies(const Context& on, std::size_t count) {
  std::vector<std::array<T, 5>> wide(count + 1);
  std::vector<std::array<T, 3>> expected(count + 2, {7, 7, 7});
  const auto untouched = expected;
  for (std::size_t i = 0; i < count; ++i) {
    wide[i + 1] = {1, 2, static_cast<T>(i), static_cast<T>(3 * i + 1), 5};
    expected[i + 2] = {7, wide[i + 1][2], wide[i + 1][3]};
  }
  for (const Memory source : every_memory) {
    for (const Memory target : every_memory) {
      const Array<std::array<T, 5>> from(on, source, wide);
      Array<std::array<T, 3>> to(on, target, untouched);
      copy(View(from).slice(1, count).columns(2, 2), MutableView(to).slice(2, count).columns(1, 2));
      EXPECT_TRUE(to.to_vector() == expected)
          << sizeof(T) << "-byte numbers, from memory " << int(source) << " to " << int(target);
    }
  }
}

TEST(CopySmall, TakesStridesBetweenAllMemories) {
  expect_strided_copies<std::uint8_t>(context(), 11);
  expect_strided_copies<float>(context(), 11);
  expect_strided_copies<double>(context(), 11);
}

TEST(Copy, TakesStridesInManyBatches) {
  expect_strided_copies<float>(context_limited_to(4 * mebibyte), 100'003);
}

TEST(CopySmall, FillSetsTheFirstWordsOnly) {
  detail::Call call = call_on(context());
  const detail::Buffer words = to_buffer(call, ascending<std::uint32_t>(5));
  call.fill(words, 3, 9);
  EXPECT_EQ(from_buffer<std::uint32_t>(call, words, 5),
            (std::vector<std::uint32_t>{9, 9, 9, 3, 4}));
}

}  // namespace
}  // namespace kerf::test
