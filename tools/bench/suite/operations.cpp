// The generated scene of each registered operation.

#include "bench/bench.hpp"
#include "operations/operation.hpp"

namespace kerf::bench {

void operations(Bench& bench) {
  for (const detail::Operation& operation : detail::operations()) {
    bench.row(std::string(operation.name), [&](Row& row) {
      const Context& context = bench.context();
      if (context.device().correctly_rounded) {
        row.expect(operation.make_scene(context, detail::standard_scene_size).answer() ==
                       std::stoull(std::string(operation.standard_digest), nullptr, 16),
                   "the stored digest of the standard scene");
      }
      const detail::Scene scene = operation.make_scene(
          context, std::max(bench.scale().count(1 << 24), detail::small_scene_size));
      const std::uint64_t first = scene.answer();
      row.time(scene.run);
      row.expect(scene.digest() == first, "the same answer in every run");
    });
  }
}

}  // namespace kerf::bench
