#pragma once

#include <cstdint>
#include <vector>

#include "clash/findings.hpp"
#include "kerf/io/output_file.hpp"
#include "progress_bar.hpp"

namespace kerf::cli {

struct PageContents {
  const std::vector<ClashGroup>& groups;
  const ClashOptions& options;
  bool ignores_touch = false;

  /// The worst clash of each group gets a picture first, then the next of each, and so on.
  std::uint64_t most_pictures = 0;
};

/// Writes and commits one HTML page that lists every clash, and needs no other file and no script.
/// It changes the masks of the solids.
void write_clash_page(io::OutputFile& file, Solids& solids, const PageContents& contents,
                      ProgressBar& bar);

}  // namespace kerf::cli
