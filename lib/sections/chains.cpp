// Ranks a batch's segments within their loops. See cl/sections/chains.cl.

#include <utility>

#include "runtime/arithmetic.hpp"
#include "sections/batch.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view chains_program = "sections/chains.cl";

void rank_runs(const PlaneBatch& batch, const LinkedCuts& cuts, const Buffer& walked,
               RankedChains& ranked) {
  Call& call = batch.call;
  const std::uint64_t count = cuts.runs;
  ranked.runs = batch.allocate(count * run_bytes);
  ranked.windows = batch.allocate(count * window_bytes);
  Buffer wider = batch.allocate(count * window_bytes);
  const Buffer previous = batch.allocate(count * 4);
  call.fill(previous, count, miss);
  call.launch(
      batch.kernel(chains_program, "walk_runs"), count,
      {cuts.cuts, cuts.steps, cuts.ends, cuts.count, cuts.run_ends, ranked.runs, previous, walked});
  call.launch(batch.kernel(chains_program, "open_windows"), count,
              {cuts.steps, ranked.runs, previous, ranked.windows});
  // A loop passes no cut twice.
  for (std::uint64_t width = 1; width < std::min(cuts.runs, cuts.count); width *= 4) {
    call.launch(batch.kernel(chains_program, "widen_windows"), count, {ranked.windows, wider});
    std::swap(ranked.windows, wider);
  }
}

}  // namespace

RankedChains rank_chains(const PlaneBatch& batch, const LinkedCuts& cuts) {
  RankedChains ranked;
  if (cuts.count == 0) return ranked;
  Call& call = batch.call;
  const std::uint64_t words = divide_up(cuts.segments, 4);
  const Buffer walked = batch.allocate(words * 4);
  call.fill(walked, words, 0);
  if (cuts.runs != 0) rank_runs(batch, cuts, walked, ranked);

  // The first try has room for loops of 8 segments, and the second for those that the first found.
  const Buffer counter = batch.allocate(4);
  std::uint32_t count = cuts.segments / 8 + 64;
  for (std::uint32_t room = 0; room < count; count = call.read<std::uint32_t>(counter)) {
    room = count;
    ranked.chains = {};
    ranked.chains = batch.allocate(std::uint64_t{room} * sizeof(ChainRecord));
    call.fill(counter, 1, 0);
    call.launch(batch.kernel(chains_program, "list_chains"), cuts.runs,
                {cuts.cuts, cuts.steps, cuts.ends, cuts.count, ranked.chains, counter, room,
                 ranked.runs, ranked.windows});
    call.launch(
        batch.kernel(chains_program, "list_short_loops"), cuts.segments,
        {cuts.cuts, cuts.steps, cuts.ends, cuts.count, ranked.chains, counter, room, walked});
  }
  ranked.on_host.resize(count);
  batch.download(ranked.chains, std::span(ranked.on_host));
  return ranked;
}

}  // namespace kerf::detail
