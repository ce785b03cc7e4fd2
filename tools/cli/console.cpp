#include "console.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdlib>
#else
#include <unistd.h>
#endif

namespace kerf::cli {

#ifdef _WIN32

void prepare_console() {
  _setmode(1, _O_BINARY);
  // The console is the shell's, and outlives the program.
  static const UINT code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(code_page); });
}

bool is_terminal(int descriptor) { return _isatty(descriptor) != 0; }

#else

void prepare_console() {}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

#endif

}  // namespace kerf::cli
