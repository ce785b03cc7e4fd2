#include "collisions/inquiry.hpp"

#include <algorithm>
#include <limits>

#include "collisions/pair_keys.hpp"

namespace kerf::detail {
namespace {

// Inquiries wait while those before them have more probes than this, which bounds the memory.
constexpr std::size_t probes_to_a_round = 1U << 21;

// What an inquiry counts for that is about to list its triangles.
constexpr std::size_t probes_of_a_list = 512;

class Rounds {
 public:
  Rounds(Call& call, const Prober& prober) : call_(call), prober_(prober) {}

  // Advances as many of the first as one round takes, and sets those to null that are done.
  void run(std::vector<Inquiry*>& inquiries) {
    const std::size_t count = admit(inquiries);
    const Start all = starts_.back();
    const std::size_t grain = std::clamp<std::size_t>(count * 2048 / (weight_ + 1), 1, 256);
    points_.resize(std::max(points_.size(), all.points));
    answers_.resize(points_.size());
    triangles_.resize(std::max(triangles_.size(), all.triangles));
    slots_.resize(triangles_.size());
    for_each_shared(call_.copiers(), count, grain, [&](std::size_t i) {
      Questions& questions = inquiries[i]->questions;
      std::ranges::copy(questions.points, points_.data() + starts_[i].points);
      std::ranges::copy(questions.triangles, triangles_.data() + starts_[i].triangles);
      questions.points.clear();
      questions.triangles.clear();
    });
    prober_.ask({points_.data(), all.points}, {answers_.data(), all.points});
    prober_.ask({triangles_.data(), all.triangles}, {slots_.data(), all.triangles});
    for_each_shared(call_.copiers(), count, grain, [&](std::size_t i) {
      const Start& from = starts_[i];
      const Start& to = starts_[i + 1];
      if (inquiries[i]->advance(
              {{answers_.data() + from.points, to.points - from.points},
               {slots_.data() + from.triangles, to.triangles - from.triangles}})) {
        return;
      }
      inquiries[i]->questions = {};
      inquiries[i] = nullptr;
    });
  }

 private:
  struct Start {
    std::size_t points = 0;
    std::size_t triangles = 0;
  };

  std::size_t admit(const std::vector<Inquiry*>& inquiries) {
    starts_.assign(1, {});
    weight_ = 0;
    for (Inquiry* inquiry : inquiries) {
      const Questions& questions = inquiry->questions;
      starts_.push_back({starts_.back().points + questions.points.size(),
                         starts_.back().triangles + questions.triangles.size()});
      weight_ += questions.points.size() + questions.triangles.size();
      if (std::exchange(inquiry->needs_triangles, false)) {
        weight_ += probes_of_a_list;
        for (const std::size_t side : {0, 1}) {
          const Part& part = inquiry->frame.faces(side);
          if (!part.on_host) part.on_host = std::make_shared<HostPart>(call_, part);
        }
      }
      if (weight_ >= probes_to_a_round) break;
    }
    return starts_.size() - 1;
  }

  Call& call_;
  const Prober& prober_;
  std::vector<Start> starts_;
  std::size_t weight_ = 0;
  std::vector<PointProbe> points_;
  std::vector<PointAnswer> answers_;
  std::vector<TriangleProbe> triangles_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace

PairFrame::PairFrame(const ClosePair& pair, const PairLimits& limits, std::uint32_t first_target)
    : pair_(pair),
      first_target_(first_target),
      least_radius_(std::max(limits.tolerance, limits.rounding) / 2),
      error_(limits.rounding / 4) {
  const Metric metric(pair[0].entry->pose);
  scales_ = {metric.scale, Metric(pair[1].entry->pose).scale};
  from_part_ = {metric.map(),
                composed_pose(metric.map(), held_map(pair[1].member(), pair[0].member()))};
  to_part_ = {inverse_of(from_part_[0]), inverse_of(from_part_[1])};
}

Room PairFrame::room() const {
  std::array<Hull, 4> hulls;
  for (const std::size_t side : {0, 1}) {
    hulls[side] = Hull::of_box(part(side).bounds, coordinate_axes).posed(from_part_[side]);
    hulls[2 + side] = part(side).hull.posed(from_part_[side]);
  }
  return Room(hulls);
}

Double3 PairFrame::in_world(const Double3& point) const {
  return held_in_world(pair_[0].member(), pose_point(to_part_[0], point));
}

Corners PairFrame::triangle(std::size_t side, std::uint32_t slot) const {
  return posed_corners(from_part_[side], faces(side).on_host->corners(slot));
}

std::vector<std::uint32_t> PairFrame::triangles_in(std::size_t side, const Room& room,
                                                   double margin) const {
  const Pose& map = from_part_[side];
  std::vector<Slab> slabs = room.slabs();
  for (Slab& slab : slabs) {
    const auto along = [&](std::size_t k) { return dot3(slab.way, pose_column(map, k)); };
    slab = {{along(0), along(1), along(2)},
            slab.low - margin - along(3),
            slab.high + margin - along(3)};
  }
  const HostPart& on_host = *faces(side).on_host;
  std::vector<std::uint32_t> slots = on_host.find(slabs);
  std::vector<std::uint64_t> keys;
  keys.reserve(slots.size());
  for (const std::uint32_t slot : slots) {
    keys.push_back(ordered_key(on_host.number(slot) * 0x9E3779B9U, slot));
  }
  Workers none(0);
  std::ranges::transform(sorted_keys(none, keys), slots.begin(), second_of_key);
  return slots;
}

Float3 PairFrame::in_part(std::size_t side, const Double3& point) const {
  return in_floats(pose_point(to_part_[side], point));
}

void PairFrame::ask(Questions& questions, std::size_t side, const Double3& point,
                    double outside_reach) const {
  questions.points.push_back({first_target_ + static_cast<std::uint32_t>(side),
                              in_part(side, point),
                              static_cast<float>(outside_reach / scales_[side])});
}

void PairFrame::ask_both(Questions& questions, const Double3& point, double outside_reach) const {
  ask(questions, 0, point, outside_reach);
  ask(questions, 1, point, outside_reach);
}

void PairFrame::ask(Questions& questions, std::size_t side, const Corners& triangle) const {
  questions.triangles.push_back(
      {first_target_ + static_cast<std::uint32_t>(side),
       {in_part(side, triangle[0]), in_part(side, triangle[1]), in_part(side, triangle[2])}});
}

double PairFrame::depth(const Answers& answers, std::size_t first) const {
  return std::min(distance(0, answers.points[first]), distance(1, answers.points[first + 1]));
}

void run_inquiries(Call& call, const Prober& prober, std::vector<Inquiry*> inquiries) {
  const auto all = static_cast<double>(inquiries.size());
  const ProgressScope scope(call.advance(), 1);
  Rounds rounds(call, prober);
  while (!inquiries.empty()) {
    {
      const ProgressScope round(call.advance(), 0);
      rounds.run(inquiries);
    }
    std::erase(inquiries, nullptr);
    scope.reach(1 - static_cast<double>(inquiries.size()) / all);
    call.checkpoint();
  }
}

}  // namespace kerf::detail
