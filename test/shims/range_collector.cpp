// A profiler's side of NVTX and ROCTx, which prints each range to standard error. Name it in
// $NVTX_INJECTION64_PATH, or put it on the library path as libroctx64.so.4.

#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace {

struct Printer {
  const char* tool;
  int depth = 0;

  int push(const char* name) {
    std::fprintf(stderr, "%s push %d %s\n", tool, depth, name);
    return depth++;
  }
  int pop() {
    std::fprintf(stderr, "%s pop %d\n", tool, --depth);
    return depth;
  }
};

thread_local Printer nvtx{"nvtx"};
thread_local Printer roctx{"roctx"};

using Function = void (*)();

struct NvtxCallbacks {
  std::size_t size;
  int (*get_module)(int module, Function*** table, unsigned* size);
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the tools' own names.
#pragma GCC visibility push(default)
extern "C" {

int InitializeInjectionNvtx2(const void* (*get_table)(std::uint32_t)) {
  constexpr unsigned range_push = 9;
  constexpr unsigned range_pop = 11;
  const auto* callbacks = static_cast<const NvtxCallbacks*>(get_table(1));
  Function** core = nullptr;
  unsigned size = 0;
  if (callbacks == nullptr || callbacks->size < sizeof(NvtxCallbacks) ||
      callbacks->get_module(1, &core, &size) == 0 || size <= range_pop) {
    return 0;
  }
  *core[range_push] = reinterpret_cast<Function>(+[](const char* name) { return nvtx.push(name); });
  *core[range_pop] = reinterpret_cast<Function>(+[] { return nvtx.pop(); });
  return 1;
}

int roctxRangePushA(const char* name) { return roctx.push(name); }
int roctxRangePop() { return roctx.pop(); }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
