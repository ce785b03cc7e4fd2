#pragma once

#include <stdexcept>

namespace kerf::step {

/// Its message is the cause for which a file is refused.
using Refusal = std::runtime_error;

}  // namespace kerf::step
