#include "collisions/inquiry.hpp"

#include <algorithm>
#include <bit>

#include "arrays/results.hpp"
#include "collisions/pair_keys.hpp"
#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

// Inquiries wait while those before them have more probes than this, which bounds the memory.
constexpr std::size_t probes_to_a_round = 1U << 19;

// What an inquiry counts for that is about to list its triangles.
constexpr std::size_t probes_of_a_list = 4096;

// Probes or their answers. Pinned memory saves a copy of each.
template <class Item>
class ProbeArray {
 public:
  ProbeArray(const Call& call, const Context& context)
      : words_(context,
               call.shares_memory() || call.available() < 1024 * mebibyte ? Memory::host
                                                                          : Memory::pinned,
               Scalar::uint32, sizeof(Item) / 4) {}

  void resize(Call& call, std::size_t count) {
    // Powers of two come back from the pool.
    view = size_fields(call, {{&words_}}, count, 0, std::bit_ceil(count))[0].view;
  }
  [[nodiscard]] Item* at(std::size_t i) const { return std::bit_cast<Item*>(view.data()) + i; }

  View view;

 private:
  ScratchArray words_;
};

// Some inquiries, and their probes.
class Round {
 public:
  Round(Call& call, const Context& context)
      : call_(call),
        points_(call, context),
        answers_(call, context),
        triangles_(call, context),
        slots_(call, context) {}

  [[nodiscard]] std::size_t size() const { return own_.size(); }

  // Takes as many of the first as fit.
  void take(std::deque<Inquiry*>& waiting) {
    admit(waiting);
    points_.resize(call_, starts_.back().points);
    answers_.resize(call_, starts_.back().points);
    triangles_.resize(call_, starts_.back().triangles);
    slots_.resize(call_, starts_.back().triangles);
    for_each_shared(call_.copiers(), size(), grain_for(1U << 15), [&](std::size_t i) {
      Questions& questions = own_[i]->questions;
      std::ranges::copy(questions.points, points_.at(starts_[i].points));
      std::ranges::copy(questions.triangles, triangles_.at(starts_[i].triangles));
      questions.points.clear();
      questions.triangles.clear();
    });
  }

  void ask(const Prober& prober) {
    prober.ask_points(points_.view, answers_.view);
    prober.ask_triangles(triangles_.view, slots_.view);
    call_.finish();
  }

  // Gives them their answers, and puts those first in `waiting` that go on.
  void advance(std::deque<Inquiry*>& waiting, const std::function<void()>& meanwhile) {
    const auto advance_one = [&](std::size_t i) {
      const Start& from = starts_[i];
      const Start& to = starts_[i + 1];
      if (own_[i]->advance({{answers_.at(from.points), to.points - from.points},
                            {slots_.at(from.triangles), to.triangles - from.triangles}})) {
        return;
      }
      own_[i]->questions = {};
      own_[i] = nullptr;
    };
    for_each_shared(call_.copiers(), size(), grain_for(512), advance_one, meanwhile);
    std::erase(own_, nullptr);
    waiting.insert(waiting.begin(), own_.begin(), own_.end());
    own_.clear();
  }

 private:
  struct Start {
    std::size_t points = 0;
    std::size_t triangles = 0;
  };

  // How many inquiries have about so many probes.
  [[nodiscard]] std::size_t grain_for(std::size_t probes) const {
    return std::max<std::size_t>(size() * probes / (weight_ + 1), 1);
  }

  void admit(std::deque<Inquiry*>& waiting) {
    starts_.assign(1, {});
    for (weight_ = 0; !waiting.empty() && weight_ < probes_to_a_round; waiting.pop_front()) {
      Inquiry& inquiry = *own_.emplace_back(waiting.front());
      const Questions& questions = inquiry.questions;
      starts_.push_back({starts_.back().points + questions.points.size(),
                         starts_.back().triangles + questions.triangles.size()});
      weight_ += questions.points.size() + questions.triangles.size();
      if (!std::exchange(inquiry.needs_triangles, false)) continue;
      weight_ += probes_of_a_list;
      for (const std::size_t side : {0, 1}) {
        const Part& part = inquiry.frame.faces(side);
        if (!part.on_host) part.on_host = std::make_shared<HostPart>(call_, part);
      }
    }
  }

  Call& call_;
  std::vector<Inquiry*> own_;
  std::vector<Start> starts_;
  std::size_t weight_ = 0;
  ProbeArray<PointProbe> points_;
  ProbeArray<PointAnswer> answers_;
  ProbeArray<TriangleProbe> triangles_;
  ProbeArray<std::uint32_t> slots_;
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
  bucket_sort(nullptr, keys);
  std::ranges::transform(keys, slots.begin(), second_of_key);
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

// While the device answers one round, the workers go on with the one before.
void run_inquiries(Call& call, const Prober& prober, std::deque<Inquiry*> waiting) {
  const auto all = static_cast<double>(waiting.size());
  const ProgressScope scope(call.advance(), 1);
  std::array rounds{Round(call, prober.context()), Round(call, prober.context())};
  for (std::size_t k = 0; !waiting.empty() || rounds[1 - k].size() != 0; k = 1 - k) {
    {
      const ProgressScope round(call.advance(), 0);
      rounds[k].take(waiting);
      rounds[1 - k].advance(waiting, [&] { rounds[k].ask(prober); });
    }
    scope.reach(1 - static_cast<double>(waiting.size() + rounds[k].size()) / all);
    call.checkpoint();
  }
}

}  // namespace kerf::detail
