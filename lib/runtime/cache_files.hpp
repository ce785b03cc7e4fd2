#pragma once

// The folder that any number of processes share for compiled programs and tuning.

#include <filesystem>
#include <optional>
#include <string>

#include "kerf/context.hpp"

namespace kerf::detail {

/// The folder that ContextOptions::cache_directory describes. Empty if there is none.
std::filesystem::path cache_folder(const ContextOptions& options);

/// The file's bytes, as far as they can be read. Unset if it cannot be opened.
std::optional<std::string> read_cached(const std::filesystem::path& path);

/// Replaces the file in one step, so that others see all of it or none. False if that failed.
[[nodiscard]] bool write_cached(const std::filesystem::path& path, const std::string& bytes);

}  // namespace kerf::detail
