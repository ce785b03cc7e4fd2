// Lists of hits, whose size is not known beforehand: record them optimistically, total the counts,
// and write them out. Only a batch whose records overflow is cast again.

#include <algorithm>

#include "primitives/scan.hpp"
#include "rays/cast.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// As in cl/rays/answer.h.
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
  Lister(Call& call, const RayTarget& target, const RayQuery& query)
      : call_(call),
        spill_hint_(target.spill_hint),
        cast_(call, target, query),
        query_(query),
        room_(cast_.in_teams() ? 32 : 16),
        record_bytes_(target.doubles ? 16 : 8),
        ray_count_(query.rays.size()) {}

  void run() {
    Access::resize(call_, *query_.offsets, 0);
    Access::resize(call_, *query_.offsets, ray_count_ + 1);
    const View offsets = *query_.offsets;
    if (query_.offsets->memory() != Memory::device) {
      (*query_.offsets)[0] = 0;
    } else if (ray_count_ == 0) {
      call_.fill(*Access::buffer(offsets), 2, 0);
    }
    (void)cast_.prepare(0, 0, 0);

    // Besides its own records: one of the spill area, its start and its count.
    const StreamPlan plan{.count = ray_count_,
                          .inputs = cast_.inputs(),
                          .outputs = {{offsets.slice(1, ray_count_), Scalar::uint64}},
                          .scratch = (room_ + 2) * record_bytes_,
                          .largest_batch = most_listed_rays};
    stream(call_, plan, [&](const Batch& batch) {
      for (std::uint64_t done = 0; done < batch.count;) {
        const std::uint64_t count = std::min(step_, batch.count - done);
        if (list(RaySpans::of(batch, done), batch.outputs[0].from(done), count)) done += count;
      }
    });
  }

 private:
  // Returns false, having changed the plan, if the records overflowed.
  bool list(const RaySpans& rays, const Span& ends, std::uint64_t count) {
    const Buffer totals = call_.allocate(sizeof(ListTotals));
    const Buffer starts = call_.allocate(count * 4);
    const Buffer counts = call_.allocate(count * 4);
    // Half of what is left stays for writing the hits out.
    const std::uint64_t own = count * room_;
    const std::uint64_t most =
        std::min(call_.available() / 2, call_.device().largest_buffer) / record_bytes_;
    const std::uint64_t most_spill = std::min(std::max(most, own + count) - own, most_spilled);
    const std::uint64_t spill = std::min(std::max(spill_hint_, count), most_spill);
    const Buffer records = call_.allocate((own + spill) * record_bytes_);

    call_.fill(totals, sizeof(ListTotals) / 4, 0);
    cast_.search(rays, count,
                 {query_.merge ? 1U : 0U, records, room_, static_cast<std::uint32_t>(own),
                  static_cast<std::uint32_t>(spill), totals, starts, counts});
    cast_.order_hits(rays, count, {query_.merge ? 1U : 0U, records, totals, starts, counts});
    scan(call_, counts, count,
         {ends, Scalar::uint64, hit_count_, &totals, query_.offsets->memory() == Memory::device});
    const auto write = [&](std::uint64_t hits, std::uint64_t reserve) {
      StreamPlan plan{.count = hits, .outputs = cast_.prepare(hit_count_, hits, reserve)};
      if (count == ray_count_) plan.reserve = Access::capacity(query_.hits->triangle);
      stream(call_, plan, [&](const Batch& batch) {
        cast_.write_hits(rays, batch.count,
                         {static_cast<std::uint32_t>(count), ends, hit_count_,
                          hit_count_ + batch.first, totals, starts, records},
                         batch.outputs);
      });
    };
    const std::uint64_t guess = count == ray_count_ ? room_for_a_guess() : 0;
    if (guess != 0) write(guess, 0);
    const auto result = call_.read<ListTotals>(totals);
    if (result.overflowed != 0) {
      replan(count, std::max(result.hits, 2 * spill), spill == most_spill, most_spill);
      return false;
    }
    if (result.spilled < spill_hint_ / 16) spill_hint_ /= 2;
    if (result.spilled < most_spill / 4) step_ = std::min(2 * step_, most_listed_rays);

    rays_done_ += count;
    if (guess != 0 && result.hits <= guess) {
      (void)cast_.prepare(0, result.hits, 0);
    } else {
      write(result.hits, expected_hits(hit_count_ + result.hits));
    }
    hit_count_ += result.hits;
    return true;
  }

  // The hits to write before their number is known, which saves a frame loop one wait: all that fit
  // the results, where those are small and the host need not handle them.
  [[nodiscard]] std::uint64_t room_for_a_guess() const {
    const auto& triangles = query_.hits->triangle;
    const Hits& hits = *query_.hits;
    const std::uint64_t room =
        std::min({Access::capacity(triangles), Access::limit(hits.t), Access::limit(hits.u),
                  Access::limit(hits.v), Access::limit(hits.side), Access::limit(hits.t_double)});
    return triangles.memory() != Memory::host && !query_.fields.point && room <= most_guessed ? room
                                                                                              : 0;
  }

  void replan(std::uint64_t count, std::uint64_t wanted, bool was_full, std::uint64_t most) {
    if (was_full && count == 1) {
      fail(ErrorCode::out_of_memory,
           "ray {} has more than the {} hits that the device's memory limit leaves room to sort",
           rays_done_, most);
    }
    spill_hint_ = wanted;
    if (wanted > most)
      step_ = std::max<std::uint64_t>(count / std::max<std::uint64_t>(2, wanted / most), 1);
  }

  // The room to make when the results must grow: for the rays still to come, and for a next frame
  // that has somewhat more hits. A poor guess can cost no more than doubling would.
  [[nodiscard]] std::uint64_t expected_hits(std::uint64_t so_far) const {
    const double growth = static_cast<double>(ray_count_) / static_cast<double>(rays_done_);
    const auto hits =
        static_cast<std::uint64_t>(static_cast<double>(so_far) * std::min(growth, 2.0));
    return hits + std::min<std::uint64_t>(std::max(hits, ray_count_), 1U << 16) + hits / 16;
  }

  Call& call_;
  std::uint64_t& spill_hint_;
  Cast cast_;
  const RayQuery& query_;
  std::uint32_t room_;  // The records that each ray has to itself.
  std::uint64_t record_bytes_;
  std::uint64_t ray_count_;
  std::uint64_t step_ = most_listed_rays;
  std::uint64_t rays_done_ = 0;
  std::uint64_t hit_count_ = 0;
};

}  // namespace

void list_hits(Call& call, const RayTarget& target, const RayQuery& query) {
  Lister(call, target, query).run();
}

}  // namespace kerf::detail
