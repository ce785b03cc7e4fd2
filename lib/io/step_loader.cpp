#include "io/step_loader.hpp"

#include <string>

#include "runtime/path_text.hpp"

#if defined(KERF_STEP_MODULE) && defined(_WIN32)
#include <windows.h>
#elif defined(KERF_STEP_MODULE)
#include <dlfcn.h>
#endif

namespace kerf::detail {

#ifdef KERF_STEP_MODULE
namespace {

const char within_this_library = 0;

#ifdef _WIN32
std::filesystem::path path_of_this_library() {
  HMODULE library = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      reinterpret_cast<LPCWSTR>(&within_this_library), &library);
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(library, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

ReadStepFunction open_step_module(const std::filesystem::path& path, std::string& cause) {
  HMODULE handle = LoadLibraryExW(path.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const auto function = handle != nullptr ? GetProcAddress(handle, "kerf_read_step") : nullptr;
  if (function == nullptr) cause = path_text(path) + ": error " + std::to_string(GetLastError());
  return reinterpret_cast<ReadStepFunction>(reinterpret_cast<void (*)()>(function));
}
#else
std::filesystem::path path_of_this_library() {
  Dl_info found{};
  return path_from_text(dladdr(&within_this_library, &found) != 0 ? found.dli_fname : "");
}

ReadStepFunction open_step_module(const std::filesystem::path& path, std::string& cause) {
  void* const handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const function = handle != nullptr ? dlsym(handle, "kerf_read_step") : nullptr;
  if (const char* error = function == nullptr ? dlerror() : nullptr) cause = error;
  return reinterpret_cast<ReadStepFunction>(function);
}
#endif

}  // namespace

ReadStepFunction load_step_module(const InputFile& file) {
  const std::filesystem::path path = path_of_this_library().replace_filename(KERF_STEP_MODULE);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    file.fail("reading STEP needs the module " + path_text(path.lexically_normal()) +
              "; install the package kerf-step, or install Open CASCADE 7.6 or later "
              "(libocct-data-exchange-dev on Debian and Ubuntu) and build kerf again with "
              "-DKERF_WITH_STEP=ON (for Python: install kerf from source)");
  }
  std::string cause;
  if (const ReadStepFunction function = open_step_module(path, cause)) return function;
  file.fail("the module for STEP did not load (" + cause +
            "); install the version of Open CASCADE that it was built with");
}
#else
ReadStepFunction load_step_module(const InputFile& file) {
  file.fail(
      "a static build of kerf cannot read STEP; install Open CASCADE 7.6 or later "
      "(libocct-data-exchange-dev on Debian and Ubuntu) and build kerf as shared libraries");
}
#endif

}  // namespace kerf::detail
