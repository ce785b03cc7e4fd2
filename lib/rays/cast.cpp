#include "rays/cast.hpp"

#include <array>

#include "arrays/views.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/tuning/tuning.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t largest_solo_group = 64;

// The kernels number the rays of a batch in 32 bits.
constexpr std::uint64_t most_cast_rays = 1U << 31;

View checked_rays(const View& rays) {
  if (rays.empty()) return rays;
  if (rays.width() != 6 && rays.width() != 8) {
    refuse("rays need 6 or 8 numbers each, not {}", rays.width());
  }
  return real_items(rays, rays.width(), "rays");
}

View checked_ignore(const View& ignore, std::size_t rays) {
  const View numbers = integer_items(ignore, 1, "the triangles to ignore");
  if (!numbers.empty() && numbers.size() != rays) {
    refuse("there are {} rays, but {} triangles to ignore", rays, numbers.size());
  }
  return numbers;
}

}  // namespace

Cast::Cast(Call& call, const RayTarget& target, const RayQuery& query)
    : call_(call),
      target_(target),
      query_(query),
      rays_(coordinates(checked_rays(query.rays))),
      ignore_{checked_ignore(query.ignore, query.rays.size()), Scalar::uint32},
      in_teams_(query.rays.size() <= call.choices().few_rays &&
                !(target.doubles && query.search == Search::closest)) {}

Column Cast::coordinates(const View& view) const {
  if (target_.doubles) return {view, Scalar::float64};
  return {view, Scalar::float32, target_.origin};
}

void Cast::launch(std::string_view name, Unit unit, const RaySpans& rays, std::uint64_t count,
                  std::span<const Argument> more, const std::vector<Span>& fields) const {
  std::vector<Argument> arguments = target_.arguments;
  arguments.insert(arguments.end(), {rays.rays, static_cast<std::uint32_t>(rays_.view.width())});
  // write_hits is in the program of either walk.
  const bool team = in_teams_ || unit == Unit::tile;
  std::string defines =
      fmt::format("-DPURPOSE={} -DCOOPERATIVE={:d}", static_cast<int>(query_.search), team);
  const Buffer no_masks;
  const Buffer& masks = target_.masks != nullptr ? *target_.masks : no_masks;
  if (masks || query_.mask == 0 || !ignore_.view.empty()) {
    defines += " -DFILTERED=1";
    arguments.insert(arguments.end(), {rays.ignore, target_.first_number, masks, query_.mask});
  }
  if (name.ends_with("_fast")) defines += " -DFAST_PATH=1";
  if (target_.doubles) defines += " -DDOUBLES=1";
  if (query_.from_behind) defines += " -DFROM_BEHIND=1";
  arguments.insert(arguments.end(), more.begin(), more.end());
  arguments.insert(arguments.end(), fields.begin(), fields.end());
  const std::uint32_t team_size = call_.tuning().wave();
  const Work work = name == "write_hits" ? Work::even : Work::uneven;
  call_.launch({target_.program, name, unit, defines, team ? team_size : largest_solo_group, work},
               count, arguments);
}

void Cast::search(const RaySpans& rays, std::uint64_t count, std::initializer_list<Argument> more,
                  const std::vector<Span>& fields) const {
  constexpr std::array alone = {"closest_hits", "any_hits", "list_hits"};
  constexpr std::array teams = {"closest_hits_cooperative", "any_hits_cooperative",
                                "list_hits_cooperative"};
  constexpr std::array hasty = {"closest_hits_fast", "any_hits_fast", "list_hits_fast"};
  const auto which = static_cast<std::size_t>(query_.search);
  // See cl/rays/per_item.h.
  Buffer deferred;
  std::vector<Argument> arguments{deferred};
  arguments.insert(arguments.end(), more);
  bool in_teams = in_teams_;
  if (!in_teams && count >= call_.choices().many_rays && !target_.doubles &&
      call_.available() / 2 > 4 * count) {
    deferred = call_.allocate(4 * (count + 1));
    call_.fill(deferred, 1, 0);
    launch(hasty.at(which), Unit::item, rays, count, arguments, fields);
    count = call_.read<std::uint32_t>(deferred);
    in_teams = count <= call_.choices().few_rays;
  }
  launch((in_teams ? teams : alone).at(which), in_teams ? Unit::tile : Unit::item, rays, count,
         arguments, fields);
}

void Cast::order_hits(const RaySpans& rays, std::uint64_t count,
                      std::initializer_list<Argument> more) const {
  if (!in_teams_) launch("order_hits", Unit::item, rays, count, more, {});
}

void Cast::write_hits(const RaySpans& rays, std::uint64_t count,
                      std::initializer_list<Argument> more, const std::vector<Span>& fields) const {
  launch("write_hits", Unit::item, rays, count, more, fields);
}

std::vector<Column> Cast::prepare(std::size_t first, std::size_t count, std::size_t reserve) const {
  const auto column = [&](UntypedArray& array, bool wanted) {
    // What is there from `first` on need not survive the array's growth.
    Access::resize(call_, array, wanted ? first : 0);
    if (!wanted) return Column{};
    Access::resize(call_, array, first + count, reserve);
    const View view = View(array).slice(first, count);
    if (view.scalar() != Scalar::float64) return Column{view, view.scalar()};
    return coordinates(view);
  };
  const Column flags = query_.flags != nullptr ? column(*query_.flags, true) : Column{};
  if (query_.search == Search::any) return {flags};
  Hits& hits = *query_.hits;
  const HitFields& fields = query_.fields;
  std::vector<Column> columns = {column(hits.triangle, true),
                                 column(hits.t, fields.t),
                                 column(hits.u, fields.uv),
                                 column(hits.v, fields.uv),
                                 column(hits.side, fields.side),
                                 column(hits.point, fields.point),
                                 flags};
  const Column t_double = column(hits.t_double, fields.t && target_.doubles);
  if (target_.doubles) columns.push_back(t_double);
  return columns;
}

void cast_rays(Call& call, const RayTarget& target, const RayQuery& query) {
  if (query.search == Search::list) {
    list_hits(call, target, query);
    return;
  }
  const Cast cast(call, target, query);
  const std::size_t count = query.rays.size();
  stream(call,
         {.count = count,
          .inputs = cast.inputs(),
          .outputs = cast.prepare(0, count, 0),
          .largest_batch = most_cast_rays},
         [&](const Batch& batch) {
           cast.search(RaySpans::of(batch), batch.count, {}, batch.outputs);
         });
}

}  // namespace kerf::detail
