#pragma once

// The system's loader of shared libraries. What it loads stays for the life of the process.

#include <string>

namespace kerf::detail {

using ForeignFunction = void (*)();

enum class LibraryLoad {
  never,     ///< Only a library that the process already has.
  by_path,   ///< The user has named the file.
  by_search  ///< From the system's folders of libraries.
};

/// The function `name` of a library, or null.
ForeignFunction find_function(const std::string& library, LibraryLoad loading, const char* name);

}  // namespace kerf::detail
