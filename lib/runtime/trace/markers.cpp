#include "runtime/trace/markers.hpp"

#include <array>
#include <cstdint>
#include <string>

#include "runtime/device.hpp"
#include "runtime/shared_library.hpp"

namespace kerf::detail {
namespace {

// NVTX 3 has no library. A profiler names its own library in an environment variable; each module
// of a program loads that and hands it tables of function pointers to fill. Those below have the
// sizes and numbers of that interface. The tool's callbacks carry no argument of ours, so the
// tables belong to the process. They are written once.
namespace nvtx {

constexpr std::uint32_t callbacks_table = 1;
constexpr std::uint32_t version_table = 3;
constexpr int core_module = 1;
constexpr std::size_t range_push = 9;
constexpr std::size_t range_pop = 11;

// By module: none, core, CUDA, OpenCL, CUDA runtime, domains, synchronisation.
constexpr std::array<unsigned, 7> module_sizes = {0, 16, 9, 15, 7, 16, 7};

struct Module {
  std::array<ForeignFunction, 16> functions{};
  std::array<ForeignFunction*, 17> places{};  // From 1 on, and ended by null.
};

Module& module_of(int number) {
  static std::array<Module, module_sizes.size()> modules;
  return modules.at(number);
}

int get_module(int number, ForeignFunction*** table, unsigned* size) {
  if (number < core_module || number >= static_cast<int>(module_sizes.size())) return 0;
  Module& wanted = module_of(number);
  for (unsigned i = 1; i < module_sizes.at(number); ++i) wanted.places[i] = &wanted.functions[i];
  if (table != nullptr) *table = wanted.places.data();
  if (size != nullptr) *size = module_sizes.at(number);
  return 1;
}

const void* get_table(std::uint32_t number) {
  static constexpr struct Callbacks {
    std::size_t size = sizeof(Callbacks);
    decltype(&get_module) get = get_module;
  } callbacks;
  static constexpr struct Version {
    std::size_t size = sizeof(Version);
    std::uint32_t version = 3;
    std::uint32_t reserved = 0;
    void (*set_tool_version)(std::uint32_t) = [](std::uint32_t) {};
  } version;
  if (number == callbacks_table) return &callbacks;
  return number == version_table ? &version : nullptr;
}

bool attach(const std::string& tool) {
  const auto initialise = reinterpret_cast<int (*)(decltype(&get_table))>(
      find_function(tool, LibraryLoad::by_path, "InitializeInjectionNvtx2"));
  return initialise != nullptr && initialise(get_table) != 0;
}

}  // namespace nvtx

struct MarkerLibrary {
  const char* name;
  LibraryLoad loading;
};

// The newer ROCTx brings a part of the profiler with it, so only the profiler may load it.
constexpr std::array roctx_libraries = {
    MarkerLibrary{"librocprofiler-sdk-roctx.so.1", LibraryLoad::never},
    MarkerLibrary{"librocprofiler-sdk-roctx.so.0", LibraryLoad::never},
    MarkerLibrary{"libroctx64.so.4", LibraryLoad::by_search},
    MarkerLibrary{"libroctx64.so", LibraryLoad::by_search}};
constexpr std::array nvtx_libraries = {MarkerLibrary{"libnvToolsExt.so.1", LibraryLoad::by_search},
                                       MarkerLibrary{"nvToolsExt64_1.dll", LibraryLoad::by_search}};

}  // namespace

Markers::Markers() {
  const auto add = [&](ForeignFunction begin, ForeignFunction end) {
    if (begin == nullptr || end == nullptr) return false;
    tools_.push_back({reinterpret_cast<decltype(Tool::push)>(begin),
                      reinterpret_cast<decltype(Tool::pop)>(end)});
    return true;
  };
  const auto add_first = [&](const auto& libraries, const char* begin, const char* end) {
    for (const auto& [name, loading] : libraries) {
      const ForeignFunction found = find_function(name, loading, begin);
      if (found != nullptr && add(found, find_function(name, loading, end))) return;
    }
  };
  add_first(roctx_libraries, "roctxRangePushA", "roctxRangePop");

  const std::string tool =
      environment(sizeof(void*) == 8 ? "NVTX_INJECTION64_PATH" : "NVTX_INJECTION32_PATH");
  if (!tool.empty()) {
    static const bool attached = nvtx::attach(tool);
    const auto& core = nvtx::module_of(nvtx::core_module).functions;
    if (attached && add(core[nvtx::range_push], core[nvtx::range_pop])) return;
  }
  add_first(nvtx_libraries, "nvtxRangePushA", "nvtxRangePop");
}

void Markers::push_to_tools(std::string_view name) const {
  const std::string text = std::string("kerf::").append(name);
  for (const Tool& tool : tools_) tool.push(text.c_str());
}

}  // namespace kerf::detail
