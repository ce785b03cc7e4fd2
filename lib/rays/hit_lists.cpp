#include "rays/hit_lists.hpp"

#include <algorithm>

#include "primitives/list_writer.hpp"
#include "primitives/scan.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// As in cl/rays/spill.h.
struct ListTotals {
  std::uint64_t hits;
  std::uint32_t spilled;
  std::uint32_t overflowed;
};

// These keep every record's number within 31 bits.
constexpr std::uint64_t most_listed_rays = 1U << 22;
constexpr std::uint64_t most_spilled = 1U << 30;

constexpr std::uint64_t most_guessed = 1U << 15;

class Lister {
 public:
  Lister(Call& call, const ListPlan& plan)
      : call_(call),
        plan_(plan),
        ray_count_(plan.inputs[0].view.size()),
        writer_(call, plan.offsets, plan.fields, ray_count_, ListWriter::Keep::all_with_spare) {}

  void run() {
    // Besides its own records, a ray needs one of the spill area, its start and its count.
    const StreamPlan plan{.count = ray_count_,
                          .inputs = plan_.inputs,
                          .outputs = {{writer_.ends(), Scalar::uint64}},
                          .scratch = (plan_.room + 2) * plan_.record_bytes,
                          .largest_batch = most_listed_rays};
    stream(call_, plan, [&](const Batch& batch) {
      for (std::uint64_t done = 0; done < batch.count;) {
        const std::uint64_t count = std::min(step_, batch.count - done);
        std::vector<Span> rays = batch.inputs;
        for (Span& span : rays) span = span.from(done);
        if (list(rays, batch.outputs[0].from(done), count)) done += count;
      }
    });
  }

 private:
  // Lists the hits of `count` rays. If the records overflow, adjusts the plan and returns false.
  bool list(const std::vector<Span>& rays, const Span& ends, std::uint64_t count) {
    const Buffer totals = call_.allocate(sizeof(ListTotals));
    const Buffer starts = call_.allocate(count * 4);
    const Buffer counts = call_.allocate(count * 4);
    // Leave half of the available memory for writing the hits out.
    const std::uint64_t own = count * plan_.room;
    const std::uint64_t most =
        std::min(call_.available() / 2, call_.device().largest_buffer) / plan_.record_bytes;
    const std::uint64_t most_spill = std::min(std::max(most, own + count) - own, most_spilled);
    const std::uint64_t spill = std::min(std::max(plan_.spill_hint, count), most_spill);
    const Buffer records = call_.allocate((own + spill) * plan_.record_bytes);

    call_.fill(totals, sizeof(ListTotals) / 4, 0);
    plan_.search(rays, count,
                 {plan_.merge ? 1U : 0U, records, plan_.room, static_cast<std::uint32_t>(own),
                  static_cast<std::uint32_t>(spill), totals, starts, counts});
    plan_.order(rays, count, {plan_.merge ? 1U : 0U, records, totals, starts, counts});
    const Lists lists{static_cast<std::uint32_t>(count), 0, ends, writer_.items()};
    scan(call_, counts, count,
         {ends, Scalar::uint64, lists.base, &totals, plan_.offsets.memory() == Memory::device});
    const auto fill = [&](const Batch& batch) {
      plan_.write(
          rays, batch.count,
          lists.arguments({static_cast<std::uint32_t>(batch.first), totals, starts, records}),
          batch.outputs);
    };
    const std::uint64_t guess = count == ray_count_ ? room_for_a_guess() : 0;
    if (guess != 0) writer_.fill_items(call_, guess, fill);
    const auto result = call_.read<ListTotals>(totals);
    if (result.overflowed != 0) {
      replan(count, std::max(result.hits, 2 * spill), spill == most_spill, most_spill);
      return false;
    }
    if (result.spilled < plan_.spill_hint / 16) plan_.spill_hint /= 2;
    if (result.spilled < most_spill / 4) step_ = std::min(2 * step_, most_listed_rays);

    if (result.hits > guess) {
      writer_.expect(call_, count, result.hits);
      writer_.fill_items(call_, result.hits, fill);
    }
    writer_.accept(call_, count, result.hits);
    return true;
  }

  // How many hits to write before their count is known, which saves one wait for the device. It is
  // all that fit the results, if those are small and need no pass through the host; otherwise 0.
  [[nodiscard]] std::uint64_t room_for_a_guess() const {
    return !plan_.through_host && writer_.room() <= most_guessed ? writer_.room() : 0;
  }

  void replan(std::uint64_t count, std::uint64_t wanted, bool was_full, std::uint64_t most) {
    if (was_full && count == 1) {
      fail(ErrorCode::out_of_memory,
           "ray {} has more than the {} hits that the device's memory limit leaves room to sort",
           writer_.next(), most);
    }
    plan_.spill_hint = wanted;
    if (wanted > most)
      step_ = std::max<std::uint64_t>(count / std::max<std::uint64_t>(2, wanted / most), 1);
  }

  Call& call_;
  const ListPlan& plan_;
  std::uint64_t ray_count_;
  ListWriter writer_;
  std::uint64_t step_ = most_listed_rays;
};

}  // namespace

void list_hits(Call& call, const ListPlan& plan) { Lister(call, plan).run(); }

}  // namespace kerf::detail
