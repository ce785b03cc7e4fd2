#include "collisions/clash_batch.hpp"

#include <algorithm>
#include <memory>

#include "collisions/ball_search.hpp"
#include "collisions/crossing_search.hpp"
#include "collisions/front.hpp"
#include "collisions/pair_keys.hpp"
#include "collisions/shell_survey.hpp"
#include "collisions/skin.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/host_pool.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t whole_part = 0xFFFFFFFF;
constexpr std::size_t pairs_to_a_chore = 256;

// A pair that is within its limits.
struct Contact {
  std::uint32_t pair = 0;  // In the batch.
  bool meets = false;
  CornerPair corners{};
  PairLimits limits;
  Clash clash;
};

// A corner of one part's shell, in the box of the other.
struct Guest {
  std::uint32_t pair = 0;
  std::uint32_t side = 0;
  const NumberedTriangle* triangle = nullptr;
};

template <class Search>
std::deque<Inquiry*> inquiries_of(const std::vector<std::unique_ptr<Search>>& searches) {
  std::deque<Inquiry*> all;
  for (const auto& search : searches) all.push_back(search.get());
  return all;
}

class ClashBatch {
 public:
  ClashBatch(Call& call, AssemblyState& assembly, const ClashOptions& options,
             const ClosePairs& pairs, std::size_t first, std::size_t count)
      : call_(call),
        assembly_(assembly),
        options_(options),
        pairs_(pairs),
        first_(first),
        count_(count) {}

  void run(std::vector<Clash>& clashes) {
    find_contacts();
    std::vector<Contact*> joined;
    for (Contact& contact : contacts_) {
      if (contact.clash.distance <= contact.limits.rounding) joined.push_back(&contact);
    }
    if (!joined.empty()) {
      find_balls(joined);
      find_crossings(joined);
    }
    for (const Contact& contact : contacts_) {
      const Clash& clash = contact.clash;
      if (clash.kind != ClashKind::nearby || clash.distance <= options_.clearance) {
        clashes.push_back(clash);
      }
    }
  }

 private:
  [[nodiscard]] ClosePair pair(std::size_t i) const { return pairs_[first_ + i]; }

  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
    for_each_shared(call_.copiers(), count, pairs_to_a_chore, work);
  }

  // `pair_of` gives the pair for each couple.
  [[nodiscard]] Front front_for(std::size_t count,
                                const std::function<ClosePair(std::size_t)>& pair_of) const {
    const HostItems<CoupleRecord> couples(count, call_.host_pool());
    for_each(count, [&](std::size_t i) {
      const auto [a, b] = pair_of(i);
      couples[i] = {a.member(), b.member()};
    });
    const PartStore& parts = assembly_.parts();
    const Store store{parts.nodes(), parts.triangles(), parts.vertices(), no_masks_};
    return {call_, store, store, couples, count * (parts.triangles().size() / 16 / parts.count())};
  }

  [[nodiscard]] const ShellSurvey& survey_of(const PlacedPart& one) const {
    const auto& kept = one.part->mesh->solidity(whole_part).survey;
    if (!kept) {
      const ProgressScope scope(call_.advance(), 0.02);
      assembly_.parts().as_mesh(call_, one.entry->part,
                                [&](MeshState& mesh) { survey_shells(call_, mesh, whole_part); });
    }
    return *kept;
  }

  // Where no triangles meet, a shell is inside the other part if any corner of it is.
  [[nodiscard]] std::vector<Guest> find_guests(const std::vector<Found>& met,
                                               std::vector<PointProbe>& probes) const {
    for (std::size_t i = 0; i < count_; ++i) {
      if (met[i]) continue;
      for (const PlacedPart& one : pair(i)) static_cast<void>(survey_of(one));
    }
    std::vector<std::vector<std::pair<Guest, Float3>>> found(divide_up(count_, pairs_to_a_chore));
    for_each(count_, [&](std::size_t i) {
      if (met[i]) return;
      const ClosePair both = pair(i);
      for (const std::uint32_t side : {0U, 1U}) {
        const Pose map = held_map(both[side].member(), both[1 - side].member());
        for (const NumberedTriangle& sample : survey_of(both[side]).samples) {
          const Double3 p = pose_point(map, sample.corners[0]);
          if (!both[1 - side].part->bounds.meets({p, p})) continue;
          found[i / pairs_to_a_chore].push_back(
              {{static_cast<std::uint32_t>(i), side, &sample}, in_floats(p)});
        }
      }
    });
    std::vector<Guest> guests;
    for (const auto& some : found) {
      for (const auto& [guest, point] : some) {
        probes.push_back({pair(guest.pair)[1 - guest.side].entry->part, point});
        guests.push_back(guest);
      }
    }
    return guests;
  }

  // For each pair, its first buried shell, or one with no triangle.
  [[nodiscard]] std::vector<Guest> find_buried(const std::vector<Found>& met) const {
    std::vector<Guest> buried(count_);
    std::vector<PointProbe> probes;
    const std::vector<Guest> guests = find_guests(met, probes);
    if (guests.empty()) return buried;
    // Being inside does not depend on a pose, so one target serves all instances of a part.
    std::vector<Target> targets(assembly_.parts().numbers());
    for (std::uint32_t number = 0; number < targets.size(); ++number) {
      const Part* part = assembly_.parts().find(number);
      if (part != nullptr) targets[number] = {.place = part->place(), .part = number};
    }
    std::vector<PointAnswer> answers(probes.size());
    Prober(call_, assembly_, targets).ask_points(words_of(probes), words_of(answers));
    for (std::size_t i = guests.size(); i-- != 0;) {
      if (answers[i].is_inside()) buried[guests[i].pair] = guests[i];
    }
    return buried;
  }

  [[nodiscard]] std::vector<std::uint32_t> search_bounds(const std::vector<Found>& met,
                                                         const std::vector<Guest>& buried) const {
    std::vector<std::uint32_t> bounds(count_, miss);
    for_each(count_, [&](std::size_t i) {
      if (met[i] || buried[i].triangle != nullptr) return;
      const ClosePair both = pair(i);
      const PairLimits limits = pairs_.limits(both);
      bounds[i] = search_bound(both[0].member(), limits.furthest + limits.rounding, 0);
    });
    return bounds;
  }

  void measure(Contact& contact, const Guest& guest) const {
    const ClosePair both = pair(contact.pair);
    if (guest.triangle != nullptr) {
      contact.corners.fill(posed_corners(held_map(both[guest.side].member(), both[0].member()),
                                         guest.triangle->corners));
    }
    const WorldGap gap =
        world_gap(both[0].member(), contact.corners, contact.meets || guest.triangle != nullptr);
    contact.limits = pairs_.limits(both);
    contact.clash = {
        both[0].entry->number, both[1].entry->number,
        gap.distance <= contact.limits.tolerance ? ClashKind::touch : ClashKind::nearby};
    contact.clash.distance = gap.distance;
    contact.clash.point = gap.points.middle();
  }

  void find_contacts() {
    const ProgressScope scope(call_.advance(), 0.4);
    Front front = front_for(count_, [&](std::size_t i) { return pair(i); });
    std::vector<Found> met;
    {
      const ProgressScope half(call_.advance(), 0.5);
      met = front.first_meeting(MeetingOrder::by_place);
    }
    const std::vector<Guest> buried = find_buried(met);
    const std::vector<Found> nearest = front.nearest(search_bounds(met, buried));
    std::vector<Found> found;
    for (std::uint32_t i = 0; i < count_; ++i) {
      if (met[i] || nearest[i]) found.push_back(met[i] ? met[i] : nearest[i]);
    }
    const std::vector<CornerPair> corners = front.corners_of(found);
    contacts_.reserve(found.size());
    for (std::uint32_t i = 0, next = 0; i < count_; ++i) {
      if (met[i] || nearest[i]) {
        contacts_.push_back({i, static_cast<bool>(met[i]), corners[next++]});
      } else if (buried[i].triangle != nullptr) {
        contacts_.push_back({i});
      }
    }
    for_each(contacts_.size(),
             [&](std::size_t i) { measure(contacts_[i], buried[contacts_[i].pair]); });
  }

  // Makes an inquiry for each contact, and returns the Prober that answers them.
  template <class Search>
  [[nodiscard]] Prober begin(
      const std::vector<Contact*>& contacts, bool with_skins,
      std::vector<std::unique_ptr<Search>>& searches,
      const std::function<std::unique_ptr<Search>(const PairFrame&, const Contact&)>& make) const {
    std::vector<Target> targets(2 * contacts.size());
    searches.resize(contacts.size());
    for_each(contacts.size(), [&](std::size_t i) {
      ClosePair both = pair(contacts[i]->pair);
      for (PlacedPart& one : both) {
        if (with_skins && one.part->skin) one.faces = one.part->skin.get();
      }
      targets[2 * i] = both[0].target();
      targets[2 * i + 1] = both[1].target();
      searches[i] =
          make({both, contacts[i]->limits, static_cast<std::uint32_t>(2 * i)}, *contacts[i]);
    });
    return {call_, assembly_, targets};
  }

  void find_balls(const std::vector<Contact*>& contacts) const {
    const ProgressScope scope(call_.advance(), 0.9);
    for (const Contact* contact : contacts) {
      for (const PlacedPart& one : pair(contact->pair)) {
        seek_skin(call_, assembly_, one.entry->part, survey_of(one).samples.size() > 1);
      }
    }
    std::vector<std::unique_ptr<BallSearch>> searches;
    const Prober prober = begin<BallSearch>(
        contacts, true, searches, [&](const PairFrame& frame, const Contact& contact) {
          return std::make_unique<BallSearch>(frame, contact.corners, options_);
        });
    run_inquiries(call_, prober, inquiries_of(searches));
    for_each(contacts.size(), [&](std::size_t i) {
      const std::unique_ptr<BallSearch> search = std::move(searches[i]);
      Clash& clash = contacts[i]->clash;
      const Ball& ball = search->best();
      if (ball.radius == 0 && search->decided()) return;
      clash.kind = ClashKind::overlap;
      clash.decided = search->decided();
      clash.distance = 0;
      clash.depth = 2 * ball.radius;
      if (ball.radius > 0) clash.point = search->frame.in_world(ball.centre);
    });
  }

  // A sheet that is written in both windings is watertight, but as good as open.
  [[nodiscard]] std::array<bool, 2> open_sides(const Contact& contact) const {
    const auto is_open = [&](const PlacedPart& one) {
      return !one.part->mesh->solidity(whole_part).solid || one.part->has_sheets ||
             survey_of(one).has_strays;
    };
    const auto [a, b] = pair(contact.pair);
    return {is_open(a), is_open(b)};
  }

  void find_crossings(std::vector<Contact*> contacts) const {
    std::erase_if(contacts, [&](const Contact* contact) {
      return contact->clash.kind == ClashKind::overlap ||
             open_sides(*contact) == std::array{false, false};
    });
    if (contacts.empty()) return;
    std::vector<std::unique_ptr<CrossingSearch>> searches;
    const Prober prober = begin<CrossingSearch>(
        contacts, false, searches, [&](const PairFrame& frame, const Contact& contact) {
          return std::make_unique<CrossingSearch>(frame, open_sides(contact));
        });
    {
      const ProgressScope scope(call_.advance(), 0.5);
      front_for(contacts.size(), [&](std::size_t i) {
        return pair(contacts[i]->pair);
      }).find_all_meeting(Sides::two_meshes, [&](std::span<const Found> found) {
        for (const Found& one : found) {
          searches[one.couple]->add({ordered_key(one.a, one.b), {one.a_slot, one.b_slot}});
        }
      });
    }
    run_inquiries(call_, prober, inquiries_of(searches));
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      const std::optional<Double3>& place = searches[i]->place();
      if (!place) continue;
      Clash& clash = contacts[i]->clash;
      clash.kind = ClashKind::overlap;
      clash.distance = 0;
      clash.point = searches[i]->frame.in_world(*place);
    }
  }

  Call& call_;
  AssemblyState& assembly_;
  const ClashOptions& options_;
  const ClosePairs& pairs_;
  std::size_t first_;
  std::size_t count_;
  Buffer no_masks_;
  std::vector<Contact> contacts_;
};

}  // namespace

void find_batch_clashes(Call& call, AssemblyState& assembly, const ClashOptions& options,
                        const ClosePairs& pairs, std::size_t first, std::size_t count,
                        std::vector<Clash>& clashes) {
  ClashBatch(call, assembly, options, pairs, first, count).run(clashes);
}

}  // namespace kerf::detail
