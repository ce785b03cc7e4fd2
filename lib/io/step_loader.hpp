#pragma once

#include "io/input_file.hpp"
#include "io/step_module.hpp"

namespace kerf::detail {

/// Loads the module from the folder of this library, for the life of the process. If that fails, it
/// refuses `file` and says what to install.
ReadStepFunction load_step_module(const InputFile& file);

}  // namespace kerf::detail
