#include "collisions/front.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "arrays/stream.hpp"
#include "mesh/mesh_view.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view front_program = "collisions/front.cl";
constexpr std::string_view leaves_program = "collisions/leaves.cl";

constexpr std::size_t front_item_bytes = 16;
constexpr std::uint32_t pairs_of_children = 16;
constexpr std::uint32_t pairs_of_two_leaves = 49;
constexpr std::uint32_t work_items_to_a_leaf = 4;

// A list holds at least what one item can give, and no more than keeps every device busy.
constexpr std::uint64_t shortest_list = 64;
constexpr std::uint64_t longest_list = 1U << 23;

// Each launch counts in two words of its own, so that they are seldom cleared.
constexpr std::uint32_t counter_words = 256;

// A GPU is given this many levels at once, in lists with up to so many items for each core.
constexpr std::uint32_t levels_at_once = 7;
constexpr std::uint64_t ahead_to_a_core = 2048;

// A dive takes up to this many pairs, a group's size at a time. Few give more than the last number.
constexpr std::uint64_t pairs_to_a_dive = 2048;
constexpr std::uint64_t most_from_a_dive = pairs_to_a_dive * pairs_of_children;
constexpr std::uint64_t usual_from_a_dive = 256;

// Few dives are kept short, so that a long search soon spreads over the device.
constexpr std::uint64_t few_dives_to_a_core = 8;
constexpr std::uint64_t pairs_to_a_short_dive = 256;

// A step that would have fitted, if `step` items gave `count` for a list with less `room`.
std::uint32_t shorter_step(std::uint32_t step, std::uint64_t count, std::uint64_t room) {
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(step * room / count * 3 / 4, 1));
}

}  // namespace

bool Found::is_before(const Found& other) const {
  return !other || std::tie(rank[1], rank[0], a, b) <
                       std::tie(other.rank[1], other.rank[0], other.a, other.b);
}

Front::Front(Call& call, const Store& a, const Store& b, std::span<const CoupleRecord> couples,
             std::uint64_t triangles)
    : call_(call),
      couple_count_(static_cast<std::uint32_t>(couples.size())),
      triangles_(triangles),
      doubles_((couples.front().a.doubles | couples.front().b.doubles) != 0),
      couples_(call.allocate(couples.size_bytes())),
      couple_arguments_{a.nodes,     a.triangles, a.vertices, a.masks, a.mask,  b.nodes,
                        b.triangles, b.vertices,  b.masks,    b.mask,  couples_},
      counters_(call.allocate(std::uint64_t{counter_words} * 4)),
      next_counter_(counter_words) {
  upload(call,
         {{couples.data(), Scalar::uint32, couples.size(), sizeof(CoupleRecord) / 4,
           sizeof(CoupleRecord)},
          Scalar::uint32},
         couples_);
}

std::size_t Front::most_couples(const Call& call) {
  return std::clamp<std::uint64_t>(call.available() / 16 / sizeof(CoupleRecord), 1, 1U << 17);
}

Kernel Front::kernel(std::string_view file, std::string_view name) const {
  return {file, name, Unit::item, Variant().with(doubles_switch, doubles_), 256, Work::uneven};
}

Front::List Front::new_list(std::uint64_t wanted, std::size_t item_bytes) {
  const std::uint64_t fit =
      std::min(call_.available() / 8, call_.device().largest_buffer) / item_bytes;
  // Powers of two come back from the pool.
  const std::uint64_t room =
      std::clamp(std::min(std::bit_ceil(wanted), std::bit_floor(fit)), shortest_list, longest_list);
  return {call_.allocate(room * item_bytes), static_cast<std::uint32_t>(room)};
}

void Front::queue(const Stage& stage, std::uint64_t count, std::initializer_list<Argument> lists) {
  std::vector<Argument> arguments = couple_arguments_;
  arguments.insert(arguments.end(), lists);
  arguments.insert(arguments.end(), {counters_, std::exchange(next_counter_, next_counter_ + 2)});
  arguments.insert(arguments.end(), stage.more.begin(), stage.more.end());
  const ProgressScope scope(call_.advance(), 0.02);
  call_.launch(stage.kernel, count, arguments);
}

std::uint64_t Front::reserve_counts(std::uint32_t launches) {
  if (next_counter_ + 2 * launches > counter_words) {
    call_.fill(counters_, counter_words, 0);
    next_counter_ = 0;
  }
  return std::uint64_t{next_counter_} * 4;
}

Front::Counts Front::launch(const Stage& stage, std::uint64_t count,
                            std::initializer_list<Argument> lists) {
  const std::uint64_t at = reserve_counts(1);
  queue(stage, count, lists);
  return call_.read<Counts>(counters_, at);
}

void Front::filter(const Stage& stage, const List& from, std::uint32_t work_items,
                   std::uint32_t most_out, std::size_t bytes_out,
                   const std::function<void(const List&)>& use) {
  // Little comes out as a rule, so a long list first gets no more room than it has items.
  const std::uint64_t at_most = std::uint64_t{from.count} * most_out;
  List to = new_list(std::min<std::uint64_t>(at_most, std::max(from.count, 1U << 16)), bytes_out);
  std::uint32_t step = from.count;
  for (std::uint32_t first = 0; first < from.count && !stopped_;) {
    step = std::min(step, from.count - first);
    to.count =
        launch(stage, std::uint64_t{step} * work_items, {from.items, first, to.items, to.room})[0];
    if (const std::uint32_t count = to.count; count > to.room) {
      to = {};
      to = new_list(count, bytes_out);
      if (count > to.room) step = shorter_step(step, count, to.room);
      continue;
    }
    const ProgressScope scope(call_.advance(), static_cast<double>(step) / (from.count - first));
    first += step;
    if (to.count != 0) use(to);
  }
}

void Front::empty_leaves(const Search& search) {
  if (leaves_.count == 0) return;
  const auto take = [&](const List& list) {
    const Buffer found = call_.read_pinned(list.items, 0, list.count * sizeof(Found));
    search.take({std::bit_cast<const Found*>(found.host()), list.count});
    stopped_ = search.stops_early;
  };
  filter(
      search.sift, leaves_, work_items_to_a_leaf, pairs_of_two_leaves, front_item_bytes,
      [&](const List& candidates) { filter(search.test, candidates, 1, 1, sizeof(Found), take); });
  leaves_.count = 0;
}

// All that one dive may give must fit. Its first step takes one pair.
Front::Stage Front::boxes_stage(const Search& search, std::uint32_t count, const List& next) const {
  Stage stage = search.boxes;
  if (!search.dives) return stage;
  const bool few = count < few_dives_to_a_core * call_.cores();
  const auto room =
      std::min<std::uint64_t>({(few ? pairs_to_a_short_dive : pairs_to_a_dive) * pairs_of_children,
                               next.room, leaves_.room});
  stage.more.emplace_back(static_cast<std::uint32_t>(1 + (room / pairs_of_children - 1) /
                                                             call_.tile_group(stage.kernel)));
  return stage;
}

// Each level but the first reads its length on the device, and is launched for the most that it may
// have. Returns false if one did not fit, which is then the front.
bool Front::run_ahead(const Search& search, List& front) {
  const std::uint64_t wanted = std::min({std::bit_floor(ahead_to_a_core * call_.cores()),
                                         4 * triangles_, std::uint64_t{4} * longest_step_});
  if (call_.choices().serial_tiles || search.dives || front.count > wanted / 4) {
    return false;
  }
  std::array lists{new_list(wanted, front_item_bytes), new_list(wanted, front_item_bytes)};
  const std::uint32_t room = std::min(lists[0].room, lists[1].room);
  std::array<Counts, levels_at_once> counts{};
  const std::uint64_t at = reserve_counts(levels_at_once);
  for (std::uint32_t k = 0, most = front.count; k < counts.size(); ++k) {
    queue(search.boxes, most,
          {k == 0 ? front.items : lists[1 - k % 2].items, 0U, k, lists[k % 2].items, room,
           leaves_.items, leaves_.room, leaves_.count});
    most = std::min(most * pairs_of_children, room);
  }
  call_.read(counters_, at, counts.data(), sizeof(counts));
  std::size_t done = 0;
  for (const auto [boxes, leaves] : counts) {
    if (boxes > room || leaves > leaves_.room - leaves_.count) break;
    leaves_.count += leaves;
    lists[done++ % 2].count = boxes;
  }
  if (done != 0) front = std::move(lists[1 - done % 2]);
  return done == counts.size();
}

// Takes a front down to the leaves: level by level while a level fits in a list, and otherwise
// depth first.
void Front::descend(const Search& search, List front) {
  while (front.count != 0 && !stopped_ && run_ahead(search, front)) {
    const ProgressScope scope(call_.advance(), 0.1);
    if (search.stops_early) empty_leaves(search);
  }
  const std::uint32_t count = front.count;
  std::uint32_t step = count;
  for (std::uint32_t first = 0; first < count && !stopped_;) {
    step = std::min(step, count - first);
    std::uint32_t taken = std::min(step, longest_step_);
    List next = new_list(search.dives ? std::max(taken * usual_from_a_dive, most_from_a_dive)
                                      : std::uint64_t{taken} * pairs_of_children,
                         front_item_bytes);
    taken = std::min(taken, next.room / 2);
    const auto [boxes, leaves] = launch(boxes_stage(search, taken, next), taken,
                                        {front.items, first, 0U, next.items, next.room,
                                         leaves_.items, leaves_.room, leaves_.count});
    if (boxes > next.room || leaves > leaves_.room - leaves_.count) {
      next.items = {};
      if (boxes > next.room) step = shorter_step(taken, boxes, next.room);
      if (leaves > leaves_.room) step = std::min(step, shorter_step(taken, leaves, leaves_.room));
      const ProgressScope scope(call_.advance(), 0.02);
      empty_leaves(search);
      continue;
    }
    const ProgressScope scope(call_.advance(), static_cast<double>(taken) / (count - first));
    next.count = boxes;
    leaves_.count += leaves;
    first += taken;
    if (first == front.count) front.items = {};
    if (leaves_.count > leaves_.room / 2 || (search.stops_early && leaves_.count > taken / 2) ||
        search.dives) {
      const ProgressScope part(call_.advance(), 0.3);
      empty_leaves(search);
    }
    descend(search, std::move(next));
    if (first < count && taken == longest_step_) longest_step_ *= 2;
    call_.checkpoint();
  }
}

void Front::run(const Search& search, List roots) {
  stopped_ = false;
  // A search for any pair goes down with few at first, and takes more each time that it finds none.
  longest_step_ =
      search.stops_early ? 64 * call_.cores() : static_cast<std::uint32_t>(longest_list);
  leaves_ =
      new_list(std::max(8 * triangles_, search.dives ? most_from_a_dive : 0), front_item_bytes);
  {
    const ProgressScope scope(call_.advance(), 0.7);
    descend(search, std::move(roots));
  }
  if (!stopped_) empty_leaves(search);
  leaves_ = {};
}

Front::Search Front::meeting_search(Sides sides, MeetingOrder order, const Buffer& lowest) const {
  const auto flag = [](bool set) { return set ? 1U : 0U; };
  const bool by_place = order == MeetingOrder::by_place;
  const Kernel dive{"collisions/first_meeting.cl",
                    "dive_to_first_meeting",
                    Unit::tile,
                    {},
                    call_.choices().serial_tiles ? 1U : 32U,
                    Work::uneven};
  return {.boxes = by_place
                       ? Stage{dive, {lowest}}
                       : Stage{kernel(front_program, "advance_meeting_boxes"),
                               {flag(sides == Sides::one_mesh), flag(order != MeetingOrder::none)}},
          .sift = sides == Sides::two_meshes
                      ? Stage{kernel(leaves_program, "sift_meeting_triangles")}
                      : Stage{kernel(leaves_program, "sift_own_triangles"),
                              {flag(sides == Sides::pieces)}},
          .test = {kernel(leaves_program, "find_meeting_triangles"),
                   {flag(sides != Sides::two_meshes), lowest, flag(by_place)}},
          .dives = by_place};
}

void Front::find_all_meeting(Sides sides, const Taker& take) {
  Search search = meeting_search(sides, MeetingOrder::none, none_);
  search.take = take;
  run(search, {.count = couple_count_});
}

bool Front::any_meets(Sides sides) {
  Search search = meeting_search(
      sides, sides == Sides::two_meshes ? MeetingOrder::by_number : MeetingOrder::none, none_);
  search.take = [](std::span<const Found> /*pairs*/) {};
  search.stops_early = true;
  run(search, {.count = couple_count_});
  return stopped_;
}

std::vector<Found> Front::best_of_each(Search search, List roots) {
  std::vector<Found> best(couple_count_);
  search.take = [&](std::span<const Found> pairs) {
    for (const Found& pair : pairs) {
      if (pair.is_before(best[pair.couple])) best[pair.couple] = pair;
    }
  };
  run(search, std::move(roots));
  return best;
}

std::vector<Found> Front::first_meeting(MeetingOrder order) {
  const Buffer lowest = call_.allocate(std::uint64_t{couple_count_} * 4);
  call_.fill(lowest, couple_count_, miss);
  return best_of_each(meeting_search(Sides::two_meshes, order, lowest), {.count = couple_count_});
}

std::vector<Found> Front::nearest(std::span<const std::uint32_t> bounds) {
  std::vector<std::array<std::uint32_t, 4>> items;
  for (std::uint32_t couple = 0; couple < couple_count_; ++couple) {
    if (bounds[couple] != miss) items.push_back({couple, 0, 0, 0});
  }
  if (items.empty()) return std::vector<Found>(couple_count_);
  List roots{.count = static_cast<std::uint32_t>(items.size())};
  if (roots.count != couple_count_) {
    roots.items = call_.allocate(items.size() * front_item_bytes);
    call_.write(roots.items, 0, items.data(), items.size() * front_item_bytes);
  }
  const Buffer shrinking = call_.allocate(bounds.size_bytes());
  call_.write(shrinking, 0, bounds.data(), bounds.size_bytes());
  return best_of_each({{kernel(front_program, "advance_nearest_boxes"), {shrinking}},
                       {kernel(leaves_program, "sift_nearest_triangles"), {shrinking}},
                       {kernel(leaves_program, "find_nearest_triangles"), {shrinking}}},
                      std::move(roots));
}

std::vector<CornerPair> Front::corners_of(std::span<const Found> pairs) {
  std::vector<std::array<std::uint32_t, 3>> slots;
  slots.reserve(pairs.size());
  for (const Found& pair : pairs) slots.push_back({pair.couple, pair.a_slot, pair.b_slot});
  std::vector<CornerPair> corners(pairs.size());
  stream(call_,
         {.count = pairs.size(),
          .inputs = {{slots, Scalar::uint32}},
          .outputs = {{corners, doubles_ ? Scalar::float64 : Scalar::float32}},
          .share = 0.02},
         [&](const Batch& batch) {
           std::vector<Argument> arguments = couple_arguments_;
           arguments.insert(arguments.end(), {batch.inputs[0], batch.outputs[0]});
           Kernel fetch = kernel(leaves_program, "fetch_found_corners");
           fetch.work = Work::even;
           call_.launch(fetch, batch.count, arguments);
         });
  return corners;
}

}  // namespace kerf::detail
