#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kerf/pose.hpp"
#include "kerf/types.hpp"

// What passes between kerf::io and the module that reads STEP. They are built together, and the
// module's file name holds the version. It links no library of kerf.
namespace kerf::detail {

struct StepRequest {
  std::filesystem::path path;
  std::optional<double> deflection;
  std::uint64_t most_instances = 0;
  std::size_t deepest_nesting = 0;
};

/// A part with triangles, or an assembly with uses. Lengths are in the file's unit.
struct StepProduct {
  struct Use {
    std::size_t product = 0;
    Pose pose = identity_pose;
    std::string name;
  };

  std::string name;
  std::vector<Use> uses;
  std::vector<double> coordinates;
  std::vector<Triangle> triangles;
  std::vector<std::uint32_t> faces;
};

struct StepAnswer {
  std::vector<StepProduct> products;  ///< The first uses those at the top of the file.
  std::string unit;
  std::vector<std::string> remarks;
  std::string refusal;  ///< If it is not empty, the rest has no meaning.
};

/// The module's one function, kerf_read_step. It throws only std::bad_alloc.
using ReadStepFunction = void (*)(const StepRequest*, StepAnswer*);

}  // namespace kerf::detail
