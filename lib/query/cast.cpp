#include "query/cast.hpp"

#include <array>
#include <utility>

#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/views.hpp"

namespace kerf::detail {
namespace {

constexpr std::uint32_t team_size = 32;

View checked_rays(const View& rays) {
  if (rays.empty()) return rays;
  if (rays.width() != 6 && rays.width() != 8) {
    refuse("rays need 6 or 8 numbers each, not {}", rays.width());
  }
  return real_items(rays, rays.width(), "rays");
}

}  // namespace

Cast::Cast(Call& call, SurfaceState& surface, const View& rays, Search search)
    : call_(call),
      surface_(surface),
      rays_{checked_rays(rays), Scalar::float32, surface.origin},
      search_(search),
      in_teams_(rays.size() <= call.variants().few_rays),
      arguments_(surface.arguments(call)) {}

void Cast::launch(std::string_view name, Unit unit, const Span& rays, std::uint64_t count,
                  std::initializer_list<Argument> more, const std::vector<Span>& fields) const {
  std::vector<Argument> arguments = arguments_;
  arguments.insert(arguments.end(), {rays, static_cast<std::uint32_t>(rays_.view.width())});
  arguments.insert(arguments.end(), more);
  arguments.insert(arguments.end(), fields.begin(), fields.end());
  const std::string defines =
      fmt::format("-DPURPOSE={} -DTEAM={:d}", static_cast<int>(search_), in_teams_);
  call_.launch({surface_.ray_program(), name, unit, defines, team_size}, count, arguments);
}

void Cast::search(const Span& rays, std::uint64_t count, std::initializer_list<Argument> more,
                  const std::vector<Span>& fields) const {
  constexpr std::array alone = {"closest_hits", "any_hits", "list_hits"};
  constexpr std::array teams = {"closest_hits_in_teams", "any_hits_in_teams", "list_hits_in_teams"};
  launch((in_teams_ ? teams : alone).at(static_cast<std::size_t>(search_)),
         in_teams_ ? Unit::tile : Unit::item, rays, count, more, fields);
}

void Cast::write_hits(const Span& rays, std::uint64_t count, std::initializer_list<Argument> more,
                      const std::vector<Span>& fields) const {
  launch("write_hits", Unit::item, rays, count, more, fields);
}

std::vector<Column> Cast::prepare(Hits& hits, const HitFields& fields, std::size_t first,
                                  std::size_t count, std::size_t reserve) const {
  const auto column = [&](UntypedArray& array, bool wanted) {
    // What is there from `first` on need not survive the array's growth.
    Access::resize(call_, array, wanted ? first : 0);
    if (!wanted) return Column{};
    Access::resize(call_, array, first + count, reserve);
    const View view = std::as_const(array);
    if (view.scalar() != Scalar::float64) return Column{view.slice(first, count), view.scalar()};
    return Column{view.slice(first, count), Scalar::float32, surface_.origin};
  };
  return {column(hits.triangle, true),    column(hits.t, fields.t),
          column(hits.u, fields.uv),      column(hits.v, fields.uv),
          column(hits.side, fields.side), column(hits.point, fields.point)};
}

void closest_hits(SurfaceState& surface, const View& rays, Hits& hits, const RayOptions& options) {
  Call call(*surface.runtime, "closest_hits");
  const Cast cast(call, surface, rays, Search::closest);
  stream(call,
         {.count = rays.size(),
          .inputs = {cast.rays()},
          .outputs = cast.prepare(hits, options.fields, 0, rays.size(), 0)},
         [&](const Batch& batch) { cast.search(batch.inputs[0], batch.count, {}, batch.outputs); });
  call.finish();
}

void any_hits(SurfaceState& surface, const View& rays, Array<std::uint8_t>& hit) {
  Call call(*surface.runtime, "any_hits");
  const Cast cast(call, surface, rays, Search::any);
  Access::resize(call, hit, 0);
  Access::resize(call, hit, rays.size());
  stream(call,
         {.count = rays.size(),
          .inputs = {cast.rays()},
          .outputs = {{std::as_const(hit), Scalar::uint8}}},
         [&](const Batch& batch) { cast.search(batch.inputs[0], batch.count, {}, batch.outputs); });
  call.finish();
}

}  // namespace kerf::detail
