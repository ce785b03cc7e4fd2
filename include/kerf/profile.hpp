#pragma once

// Where a context's time goes, and what it has compiled.

#include <cstdint>
#include <string>
#include <vector>

#include "kerf/context.hpp"
#include "kerf/export.hpp"

namespace kerf {

/// All launches of one kernel, or all copies in one direction.
struct KernelProfile {
  std::string name;  ///< The kernel's, or "upload", "download" or "copy".
  std::uint64_t calls = 0;
  double seconds = 0;  ///< By the device's clock.

  /// What copies moved. For a kernel, the sizes of the arrays that it was given: launches that
  /// follow each other on the same arrays count them once.
  std::uint64_t bytes = 0;
};

/// The totals since this was last called for the context, the most seconds first. Empty unless
/// ContextOptions::trace is set. It leaves Context::trace() as it is.
KERF_API std::vector<KernelProfile> take_profile(const Context& context);

/// One kernel file with one set of options, as the driver compiled it.
struct CompiledProgram {
  std::string file;     ///< Such as "tree/grow.cl".
  std::string options;  ///< For clBuildProgram.
  std::string source;   ///< With every header in it.
  std::string build_log;
  std::vector<std::uint8_t> binary;  ///< In the driver's own format. Empty if it gives none.
};

/// The programs that the context has needed so far, by file and options. It compiles a program
/// again where only that gives a full build log.
KERF_API std::vector<CompiledProgram> compiled_programs(const Context& context);

}  // namespace kerf
