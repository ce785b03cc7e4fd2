// The ray queries of Assembly. See cl/assembly/rays.cl.

#include "arrays/aliasing.hpp"
#include "arrays/async.hpp"
#include "assembly/assembly_state.hpp"
#include "kerf/assembly.hpp"
#include "rays/cast.hpp"
#include "rays/hit_lists.hpp"
#include "runtime/fail.hpp"

namespace kerf {
namespace detail {
namespace {

// One of the four queries, and where its answer goes.
struct InstanceRayQuery {
  const char* operation;
  Search search;
  View rays;
  InstanceRayOptions options;
  InstanceHits* hits = nullptr;
  Array<std::uint64_t>* offsets = nullptr;
  bool merge = false;
  Array<std::uint8_t>* flags = nullptr;

  // For hits: the three fields that a search writes, and then DETAIL_PARAMETERS.
  [[nodiscard]] Fields results() const {
    if (search == Search::any) return {{flags}};
    const HitFields& fields = options.fields;
    return {{&hits->instance},
            {&hits->triangle},
            {&hits->t, fields.t},
            {&hits->u, fields.uv},
            {&hits->v, fields.uv},
            {&hits->side, fields.side},
            {&hits->point, fields.point},
            {&hits->normal, options.with_normal}};
  }

  [[nodiscard]] bool wants_details() const {
    return options.fields.uv || options.fields.side || options.fields.point || options.with_normal;
  }
};

// The launches of one query. Each takes its rays as a span for each of inputs().
class InstanceCast {
 public:
  InstanceCast(Call& call, AssemblyState& assembly, const InstanceRayQuery& query)
      : call_(call), assembly_(assembly), query_(query), given_(query.rays) {
    if (query.rays.size() < call.choices().many_rays)
      wide_ = assembly.wide(call, query.rays.size());
  }

  void run() const {
    const std::vector<Column> inputs{given_.column,
                                     {query_.options.ignore_instance, Scalar::uint32},
                                     {query_.options.ignore_triangle, Scalar::uint32}};
    if (query_.search == Search::list) return list(inputs);
    const std::size_t count = query_.rays.size();
    stream(call_,
           {.count = count,
            .inputs = inputs,
            .outputs = size_fields(call_, query_.results(), count),
            .scratch = query_.search == Search::closest && query_.wants_details() ? 8U : 0U,
            .largest_batch = most_cast_rays},
           [&](const Batch& batch) {
             if (query_.search == Search::closest) return find_closest(batch);
             search(batch.inputs, batch.count, {batch.outputs[0]});
           });
  }

 private:
  void find_closest(const Batch& batch) const {
    const std::vector<Span>& to = batch.outputs;
    const Buffer slots = query_.wants_details() ? call_.allocate(batch.count * 8) : Buffer();
    search(batch.inputs, batch.count, {to[0], to[1], to[2], slots});
    if (!slots) return;
    launch({"assembly/hits.cl", "describe_instance_hits", Unit::item, {}, 64}, batch.inputs,
           batch.count, {slots, to[3], to[4], to[5], to[6], to[7]});
  }

  void list(const std::vector<Column>& inputs) const {
    const auto order = [&](const auto&... arguments) {
      launch({"assembly/hits.cl", "order_instance_hits", Unit::item, {}, 64, Work::uneven},
             arguments...);
    };
    const auto write = [&](const std::vector<Span>& rays, std::uint64_t count,
                           std::vector<Argument> more, const std::vector<Span>& to) {
      more.insert(more.end(), to.begin(), to.end());
      launch({"assembly/hits.cl", "write_instance_hits", Unit::item, {}, 64}, rays, count, more);
    };
    list_hits(call_, {.inputs = inputs,
                      .offsets = *query_.offsets,
                      .fields = query_.results(),
                      .merge = query_.merge,
                      .through_host = query_.hits->instance.memory() == Memory::host,
                      .room = 32,
                      .record_bytes = 16,
                      .spill_hint = assembly_.spill_hint,
                      .search = [&](const auto&... arguments) { search(arguments...); },
                      .order = order,
                      .write = write});
  }

  void search(const std::vector<Span>& rays, std::uint64_t count,
              const std::vector<Argument>& answer) const {
    const Buffer deferred = room_to_defer(call_, count);
    std::vector<Argument> more{rays[1], rays[2], deferred};
    more.insert(more.end(), answer.begin(), answer.end());
    if (wide_[0] != nullptr && *wide_[0] && *wide_[1]) {
      const WideLaunch shape(call_, count);
      more.insert(more.end(), {*wide_[0], *wide_[1], shape.tile_size, shape.count});
      return launch(shape.kernel("assembly/wide_rays.cl", "cast_wide_instances",
                                 Variant().with(purpose_switch, query_.search)),
                    rays, shape.tiles, more);
    }
    more.emplace_back(TurnCounter{});
    if (deferred) {
      launch(search_kernel(true), rays, count, more);
      count = call_.read<std::uint32_t>(deferred);
    }
    launch(search_kernel(false), rays, count, more);
  }

  [[nodiscard]] Kernel search_kernel(bool fast) const {
    constexpr std::array<std::array<std::string_view, 3>, 2> names = {{
        {"closest_instance_hits", "any_instance_hits", "list_instance_hits"},
        {"closest_instance_hits_fast", "any_instance_hits_fast", "list_instance_hits_fast"},
    }};
    Kernel kernel = traversal_kernel(
        "assembly/rays.cl", names.at(fast ? 1 : 0).at(static_cast<std::size_t>(query_.search)));
    kernel.variant = Variant()
                         .with(purpose_switch, query_.search)
                         .with(fast_path_switch, fast)
                         .with(oriented_switch, assembly_.oriented());
    return kernel;
  }

  // `more` follows ASSEMBLY_PARAMETERS and RAY_PARAMETERS.
  void launch(const Kernel& kernel, const std::vector<Span>& rays, std::uint64_t count,
              const std::vector<Argument>& more) const {
    std::vector<Argument> arguments =
        given_.arguments(rays[0], {static_cast<std::uint32_t>(query_.rays.width())});
    arguments.insert(arguments.end(), more.begin(), more.end());
    assembly_.launch(call_, kernel, count, query_.options.mask, arguments);
  }

  Call& call_;
  AssemblyState& assembly_;
  const InstanceRayQuery& query_;
  Given given_;
  std::array<const Buffer*, 2> wide_{};
};

void cast_at(AssemblyState& assembly, InstanceRayQuery query) {
  Fields results = query.results();
  results.push_back({query.offsets});
  SafeInputs safe(*assembly.runtime, results);
  View& instances = query.options.ignore_instance;
  View& triangles = query.options.ignore_triangle;
  query.rays = safe(checked_rays(query.rays));
  instances = safe(checked_ignore(instances, query.rays.size(), "instances"));
  triangles = safe(checked_ignore(triangles, query.rays.size(), "triangles"));
  if (instances.empty() && !triangles.empty()) {
    refuse("the triangles to ignore need their instances, in ignore_instance");
  }
  assembly.run_search(query.operation, query.rays.size(),
                      [&](Call& call) { InstanceCast(call, assembly, query).run(); });
}

Pending cast_later_at(AssemblyState& assembly, const InstanceRayQuery& query) {
  return query_later(*assembly.runtime, [&assembly, query] { cast_at(assembly, query); });
}

InstanceRayQuery for_closest(const View& rays, InstanceHits& hits,
                             const InstanceRayOptions& options) {
  return {"closest_hits", Search::closest, rays, options, &hits};
}

InstanceRayQuery for_any(const View& rays, Array<std::uint8_t>& hit,
                         const InstanceRayOptions& options) {
  return {"any_hits", Search::any, rays, options, nullptr, nullptr, false, &hit};
}

InstanceRayQuery for_lists(const View& rays, InstanceHitLists& lists,
                           const InstanceRayOptions& options, bool merge) {
  return {merge ? "all_hits" : "touched_hits",
          Search::list,
          rays,
          options,
          &lists.hits,
          &lists.offsets,
          merge};
}

}  // namespace
}  // namespace detail

InstanceHits Assembly::closest_hits(View rays, const InstanceRayOptions& options) const {
  InstanceHits hits;
  closest_hits(rays, hits, options);
  return hits;
}

void Assembly::closest_hits(View rays, InstanceHits& hits,
                            const InstanceRayOptions& options) const {
  detail::cast_at(state(), detail::for_closest(rays, hits, options));
}

Pending Assembly::closest_hits_async(BorrowedView rays, InstanceHits& hits,
                                     const InstanceRayOptions& options) const {
  return detail::cast_later_at(state(), detail::for_closest(rays, hits, options));
}

Array<std::uint8_t> Assembly::any_hits(View rays, const InstanceRayOptions& options) const {
  Array<std::uint8_t> hit;
  any_hits(rays, hit, options);
  return hit;
}

void Assembly::any_hits(View rays, Array<std::uint8_t>& hit,
                        const InstanceRayOptions& options) const {
  detail::cast_at(state(), detail::for_any(rays, hit, options));
}

Pending Assembly::any_hits_async(BorrowedView rays, Array<std::uint8_t>& hit,
                                 const InstanceRayOptions& options) const {
  return detail::cast_later_at(state(), detail::for_any(rays, hit, options));
}

InstanceHitLists Assembly::all_hits(View rays, const InstanceRayOptions& options) const {
  InstanceHitLists lists;
  all_hits(rays, lists, options);
  return lists;
}

void Assembly::all_hits(View rays, InstanceHitLists& lists,
                        const InstanceRayOptions& options) const {
  detail::cast_at(state(), detail::for_lists(rays, lists, options, true));
}

Pending Assembly::all_hits_async(BorrowedView rays, InstanceHitLists& lists,
                                 const InstanceRayOptions& options) const {
  return detail::cast_later_at(state(), detail::for_lists(rays, lists, options, true));
}

InstanceHitLists Assembly::touched_hits(View rays, const InstanceRayOptions& options) const {
  InstanceHitLists lists;
  touched_hits(rays, lists, options);
  return lists;
}

void Assembly::touched_hits(View rays, InstanceHitLists& lists,
                            const InstanceRayOptions& options) const {
  detail::cast_at(state(), detail::for_lists(rays, lists, options, false));
}

Pending Assembly::touched_hits_async(BorrowedView rays, InstanceHitLists& lists,
                                     const InstanceRayOptions& options) const {
  return detail::cast_later_at(state(), detail::for_lists(rays, lists, options, false));
}

}  // namespace kerf
