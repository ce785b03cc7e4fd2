#include "runtime/environment.hpp"

#ifdef _WIN32
#include <windows.h>

#include "runtime/path_text.hpp"
#else
#include <cstdlib>
#endif

namespace kerf::detail {

std::string environment(const char* name) {
#ifdef _WIN32
  // getenv() would lose the characters that the code page lacks.
  constexpr DWORD longest = 32767;
  std::wstring value(longest + 1, L'\0');
  const DWORD length =
      GetEnvironmentVariableW(path_from_text(name).c_str(), value.data(), longest + 1);
  value.resize(length <= longest ? length : 0);
  return path_text(value);
#else
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
#endif
}

}  // namespace kerf::detail
