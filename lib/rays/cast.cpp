#include "rays/cast.hpp"

#include "arrays/views.hpp"
#include "runtime/fail.hpp"
#include "runtime/tuning/tuning.hpp"

namespace kerf::detail {
namespace {

// The kernels number the rays of a batch in 32 bits.
constexpr std::uint64_t most_cast_rays = 1U << 31;

View checked_ignore(const View& ignore, std::size_t rays) {
  // 16 bits cannot hold kerf::miss.
  if (!ignore.empty() && scalar_size(ignore.scalar()) < 4) {
    refuse("the triangles to ignore must be 32-bit or 64-bit integers");
  }
  const View numbers = integer_items(ignore, 1, "the triangles to ignore");
  if (!numbers.empty() && numbers.size() != rays) {
    refuse("there are {} rays, but {} triangles to ignore", rays, numbers.size());
  }
  return numbers;
}

}  // namespace

View checked_rays(const View& rays) {
  if (rays.empty()) return rays;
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
          view.oriented()};
}

Cast::Cast(Call& call, const RayTarget& target, const RayQuery& query)
    : call_(call),
      target_(target),
      query_(query),
      rays_{checked_rays(query.rays), target.doubles ? Scalar::float64 : Scalar::float32,
            target.doubles || query.local ? Double3{} : target.origin},
      ignore_{checked_ignore(query.ignore, query.rays.size()), Scalar::uint32},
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
  }
}

void Cast::launch(const Kernel& kernel, const RaySpans& rays, std::uint64_t count,
                  std::span<const Argument> more, const std::vector<Span>& fields) const {
  std::vector<Argument> arguments = target_.arguments;
  arguments.insert(arguments.end(), {rays.rays, static_cast<std::uint32_t>(rays_.view.width())});
  const Buffer none;
  if (variant_.filtered) {
    const Buffer& masks = target_.masks != nullptr ? *target_.masks : none;
    arguments.insert(arguments.end(), {rays.ignore, target_.first_number, masks, query_.mask});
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

void Cast::search(const RaySpans& rays, std::uint64_t count, std::initializer_list<Argument> more,
                  const std::vector<Span>& fields) const {
  // DEFERRED in cl/rays/answer.h.
  Buffer deferred;
  RayVariant variant = variant_;
  const auto run = [&] {
    std::vector<Argument> arguments;
    if (variant.schedule != Schedule::cooperative) arguments.emplace_back(TurnCounter{});
    arguments.emplace_back(deferred);
    arguments.insert(arguments.end(), more);
    launch(variant.search_kernel(), rays, count, arguments, fields);
  };
  if (!cooperative() && count >= call_.choices().many_rays && !target_.doubles &&
      call_.available() / 2 > 4 * count) {
    deferred = call_.allocate(4 * (count + 1));
    call_.fill(deferred, 1, 0);
    variant.schedule = Schedule::fast_path;
    run();
    count = call_.read<std::uint32_t>(deferred);
    variant.schedule =
        count <= call_.choices().few_rays ? Schedule::cooperative : Schedule::per_item;
  }
  run();
}

void Cast::order_hits(const RaySpans& rays, std::uint64_t count,
                      std::initializer_list<Argument> more) const {
  if (!cooperative()) launch(variant_.order_kernel(), rays, count, more, {});
}

void Cast::write_hits(const RaySpans& rays, std::uint64_t count, const std::vector<Argument>& more,
                      const std::vector<Span>& fields) const {
  launch(variant_.write_kernel(), rays, count, more, fields);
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
          .outputs = size_fields(call, cast.results(), count),
          .largest_batch = most_cast_rays},
         [&](const Batch& batch) {
           cast.search(RaySpans::of(batch), batch.count, {}, batch.outputs);
         });
}

}  // namespace kerf::detail
