#pragma once

#include <string_view>

namespace kerf::test {

/// Reads `bytes` as a file with the extension `format`, in every way that kerf reads such files.
/// Aborts unless each gives a consistent result or an ErrorCode::file.
void read_anything(std::string_view format, std::string_view bytes);

}  // namespace kerf::test
