#pragma once

#include <vector>

#include "command.hpp"

namespace kerf::cli {

// Each is defined in the file of its name.
Command bench_command();
Command closest_command();
Command conform_command();
Command devices_command();
Command frames_command();
Command info_command();
Command inside_command();
Command kernels_command();
Command neighbors_command();
Command raycast_command();
Command render_command();
Command thickness_command();
Command tune_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {
      raycast_command(), closest_command(), inside_command(),    thickness_command(),
      render_command(),  frames_command(),  neighbors_command(), info_command(),
      devices_command(), tune_command(),    bench_command(),     conform_command(),
      kernels_command(),
  };
}

}  // namespace kerf::cli
