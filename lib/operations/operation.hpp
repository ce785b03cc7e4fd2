#pragma once

// The registry of operations. One entry gives an operation its name in `kerf tune`, its row in
// `kerf bench`, its check in `kerf conform`, its programs in precompile() and its fault test.
//
// This folder uses the public API alone, so that both the library and the command can compile it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "kerf/context.hpp"

namespace kerf::detail {

/// Generated work for one operation, with the same bits on every host.
struct Scene {
  std::function<void()> run;

  /// Returns a digest of the last run's answer, and then overwrites the answer, so that a later run
  /// which writes nothing does not pass.
  std::function<std::uint64_t()> digest;

  [[nodiscard]] std::uint64_t answer() const {
    run();
    return digest();
  }
};

/// The sizes of the scenes that have stored digests.
inline constexpr std::size_t standard_scene_size = 1 << 14;
inline constexpr std::size_t small_scene_size = 128;

struct Operation {
  std::string_view name;

  /// Operations are listed and tuned by rank. A kernel that several of them launch is tuned in the
  /// first where it matters.
  int rank = 0;

  /// `size` is a number of rays; a scene makes as many points or triangles as take about as long.
  Scene (*make_scene)(const Context& context, std::size_t size) = nullptr;

  /// The digests, in hexadecimal, that every device which rounds correctly must produce.
  std::string_view standard_digest;
  std::string_view small_digest;

  /// Runs each variant of the operation's programs on a tiny input. It may change the context's
  /// choice of kernels. Null if the scene already runs them all.
  void (*run_every_variant)(const Context& context) = nullptr;
};

/// Defining one of these at namespace scope adds an operation to the registry.
struct Registration {
  explicit Registration(const Operation& operation);
};

/// All registered operations, in order of rank.
const std::vector<Operation>& operations();

}  // namespace kerf::detail
