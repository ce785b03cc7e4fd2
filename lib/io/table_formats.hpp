#pragma once

#include <string>

#include "io/input_file.hpp"

namespace kerf::detail {

/// Throws for the extension of a known format that kerf reads no table from, and says how to
/// convert it.
void refuse_other_table_format(const InputFile& file, const std::string& extension);

}  // namespace kerf::detail
