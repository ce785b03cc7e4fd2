#include "rays/cast.hpp"

#include <algorithm>
#include <bit>

#include "arrays/views.hpp"
#include "rays/hit_lists.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "runtime/tuning/tuning.hpp"

namespace kerf::detail {
namespace {

// Rays share a group once the device could not hold a group for each. See cl/rays/cooperative.h.
std::uint32_t teams_to_a_group(const Call& call, std::uint32_t group, std::uint64_t rays) {
  constexpr std::uint64_t most_teams = 4;
  const std::uint64_t held = std::uint64_t{20} * call.cores();
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>({std::bit_ceil(divide_up(rays, held)), most_teams, group}));
}

}  // namespace

View checked_ignore(const View& ignore, std::size_t rays, std::string_view what) {
  if (ignore.empty()) return {};
  // 16 bits cannot hold kerf::miss.
  if (scalar_size(ignore.scalar()) < 4) {
    refuse("the {} to ignore must be 32-bit or 64-bit integers", what);
  }
  const View numbers = integer_items(ignore, 1, fmt::format("the {} to ignore", what));
  if (numbers.size() != rays) {
    refuse("there are {} rays, but {} {} to ignore", rays, numbers.size(), what);
  }
  return numbers;
}

View checked_rays(const View& rays) {
  if (rays.empty() || is_split(rays)) return rays;
  if (rays.width() != 6 && rays.width() != 8) {
    refuse("rays need 6 or 8 numbers each, not {}", rays.width());
  }
  return real_items(rays, rays.width(), "rays");
}

Fields RayQuery::results(bool doubles, const Double3& origin) const {
  if (search == Search::any) return {{flags}};
  return {{&hits->triangle},
          {&hits->t, fields.t},
          {&hits->u, fields.uv},
          {&hits->v, fields.uv},
          {&hits->side, fields.side},
          {&hits->point, fields.point, doubles ? Scalar::float64 : Scalar::float32,
           doubles ? Double3{} : origin},
          {flags},
          {&hits->t_double, fields.t && doubles}};
}

RayTarget mesh_target(const MeshView& view, const Double3& origin, std::uint64_t& spill_hint) {
  return {"rays/mesh_rays.cl",
          view.geometry(Boxes::tightest),
          origin,
          spill_hint,
          &view.tree.masks(),
          view.first_triangle,
          view.real_scalar() == Scalar::float64,
          view.turns,
          view.oriented(),
          &view.tree};
}

Buffer room_to_defer(Call& call, std::uint64_t rays) {
  if (rays < call.choices().many_rays || call.available() / 2 <= 4 * rays) return {};
  Buffer deferred = call.allocate(4 * (rays + 1));
  call.fill(deferred, 1, 0);
  return deferred;
}

Cast::Cast(Call& call, const RayTarget& target, const RayQuery& query)
    : call_(call),
      target_(target),
      query_(query),
      rays_{checked_rays(query.rays), target.doubles ? Scalar::float64 : Scalar::float32,
            target.doubles || query.local ? Double3{} : target.origin},
      ignore_{checked_ignore(query.ignore, query.rays.size(), "triangles"), Scalar::uint32},
      variant_{.file = target.program,
               .search = query.search,
               .doubles = target.doubles,
               .filtered = (target.masks != nullptr && *target.masks) || query.mask == 0 ||
                           !ignore_.view.empty(),
               .from_behind = query.from_behind,
               .oriented = target.oriented,
               .wave = call.tuning().wave()} {
  // A group shares its nearest t through a 32-bit atomic, which cannot hold a double.
  const bool can_cooperate = !(target.doubles && query.search == Search::closest);
  if (can_cooperate && query.rays.size() <= call.choices().few_rays) {
    variant_.schedule = Schedule::cooperative;
  } else if (target.tree != nullptr && query.rays.size() < call.choices().many_rays) {
    wide_ = &target.tree->wide(call, query.rays.size());
  }
}

void Cast::launch(const Kernel& kernel, const std::vector<Span>& rays, std::uint64_t count,
                  std::span<const Argument> more, const std::vector<Span>& fields) const {
  std::vector<Argument> arguments = target_.arguments;
  arguments.insert(arguments.end(), {rays[0], static_cast<std::uint32_t>(rays_.view.width())});
  const Buffer none;
  if (variant_.filtered) {
    const Buffer& masks = target_.masks != nullptr ? *target_.masks : none;
    arguments.insert(arguments.end(), {rays[1], target_.first_number, masks, query_.mask});
  }
  if (variant_.from_behind) {
    arguments.insert(arguments.end(), {target_.turns != nullptr ? *target_.turns : none,
                                       query_.fronts_block ? 1U : 0U});
  }
  arguments.insert(arguments.end(), more.begin(), more.end());
  // Only a program with DOUBLES has a parameter for t_double, the last of the hits' fields.
  const bool spare_field = fields.size() > 1 && !variant_.doubles;
  arguments.insert(arguments.end(), fields.begin(), fields.end() - (spare_field ? 1 : 0));
  call_.launch(kernel, count, arguments);
}

void Cast::search(const std::vector<Span>& rays, std::uint64_t count,
                  const std::vector<Argument>& more, const std::vector<Span>& fields) const {
  if (wide_ != nullptr && *wide_) {
    const WideLaunch shape(call_, count);
    std::vector<Argument> arguments{*wide_, *wide_, shape.tile_size, shape.count};
    arguments.insert(arguments.end(), more.begin(), more.end());
    RayVariant plain = variant_;
    plain.oriented = false;
    return launch(shape.kernel("rays/wide_rays.cl", "cast_wide", plain.search_kernel().variant),
                  rays, shape.tiles, arguments, fields);
  }
  const Buffer deferred = cooperative() || target_.doubles ? Buffer() : room_to_defer(call_, count);
  RayVariant variant = variant_;
  const auto run = [&] {
    std::vector<Argument> arguments;
    std::uint64_t range = count;
    if (variant.schedule == Schedule::cooperative) {
      const std::uint32_t group = call_.tile_group(variant.search_kernel());
      // Among slivers one ray may meet thousands, and the launch waits for its team.
      const std::uint32_t teams = target_.oriented ? 1 : teams_to_a_group(call_, group, count);
      arguments = {static_cast<std::uint32_t>(count), group / teams};
      range = divide_up(count, teams);
    } else {
      arguments.emplace_back(TurnCounter{});
    }
    arguments.emplace_back(deferred);
    arguments.insert(arguments.end(), more.begin(), more.end());
    launch(variant.search_kernel(), rays, range, arguments, fields);
  };
  if (deferred) {
    variant.schedule = Schedule::fast_path;
    run();
    count = call_.read<std::uint32_t>(deferred);
    variant.schedule =
        count <= call_.choices().few_rays ? Schedule::cooperative : Schedule::per_item;
  }
  run();
}

void Cast::order_hits(const std::vector<Span>& rays, std::uint64_t count,
                      const std::vector<Argument>& more) const {
  if (!cooperative()) launch(variant_.order_kernel(), rays, count, more, {});
}

void Cast::write_hits(const std::vector<Span>& rays, std::uint64_t count,
                      const std::vector<Argument>& more, const std::vector<Span>& fields) const {
  launch(variant_.write_kernel(), rays, count, more, fields);
}

void cast_rays(Call& call, const RayTarget& target, const RayQuery& query) {
  const Cast cast(call, target, query);
  if (query.search == Search::list) {
    return list_hits(
        call, {.inputs = cast.inputs(),
               .offsets = *query.offsets,
               .fields = cast.results(),
               .merge = query.merge,
               .through_host = query.hits->triangle.memory() == Memory::host || query.fields.point,
               .room = cast.cooperative() ? 32U : 16U,
               .record_bytes = target.doubles ? 16U : 8U,
               .spill_hint = target.spill_hint,
               .search = [&](const auto&... arguments) { cast.search(arguments...); },
               .order = [&](const auto&... arguments) { cast.order_hits(arguments...); },
               .write = [&](const auto&... arguments) { cast.write_hits(arguments...); }});
  }
  const std::size_t count = query.rays.size();
  stream(call,
         {.count = count,
          .inputs = cast.inputs(),
          .outputs = size_fields(call, cast.results(), count),
          .largest_batch = most_cast_rays},
         [&](const Batch& batch) { cast.search(batch.inputs, batch.count, {}, batch.outputs); });
}

}  // namespace kerf::detail
