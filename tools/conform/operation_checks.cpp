// A check for each registered operation. It has no reference on the host: its scene must give the
// stored digest, and the same answer in every setup.

#include "conform/checks.hpp"
#include "operations/operation.hpp"

namespace kerf::conform {

std::vector<Check> operation_checks() {
  std::vector<Check> checks;
  for (const detail::Operation& operation : detail::operations()) {
    const auto run = [&operation](Trial& trial) {
      const std::size_t size = trial.sized(detail::standard_scene_size, detail::small_scene_size);
      trial.expect_digest(operation.make_scene(trial.context(), size).answer());
    };
    checks.push_back({.name = "operations/" + std::string(operation.name),
                      .run = run,
                      .setups = not_cooperative,
                      .standard_digest = operation.standard_digest,
                      .small_digest = operation.small_digest});
  }
  return checks;
}

}  // namespace kerf::conform
