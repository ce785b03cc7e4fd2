#include "runtime/shared_library.hpp"

#ifdef _WIN32
#include <windows.h>

#include "runtime/path_text.hpp"
#else
#include <dlfcn.h>
#endif

namespace kerf::detail {

ForeignFunction find_function(const std::string& library, LibraryLoad loading, const char* name) {
#ifdef _WIN32
  // A search leaves out the current folder, where anyone may have put a file.
  const std::filesystem::path file = path_from_text(library);
  HMODULE handle = GetModuleHandleW(file.c_str());
  if (handle == nullptr && loading != LibraryLoad::never) {
    handle =
        LoadLibraryExW(file.c_str(), nullptr,
                       loading == LibraryLoad::by_search ? LOAD_LIBRARY_SEARCH_DEFAULT_DIRS : 0);
  }
  if (handle == nullptr) return nullptr;
  return reinterpret_cast<ForeignFunction>(GetProcAddress(handle, name));
#else
  void* handle =
      dlopen(library.c_str(), RTLD_LAZY | (loading == LibraryLoad::never ? RTLD_NOLOAD : 0));
  if (handle == nullptr) return nullptr;
  return reinterpret_cast<ForeignFunction>(dlsym(handle, name));
#endif
}

}  // namespace kerf::detail
