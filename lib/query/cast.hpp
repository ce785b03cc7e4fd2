#pragma once

// What the four ray queries share on the host. See cl/query/cast.h.

#include <initializer_list>
#include <vector>

#include "kerf/surface.hpp"
#include "query/surface_state.hpp"
#include "runtime/stream.hpp"

namespace kerf::detail {

/// PURPOSE in the kernels.
enum class Search { closest, any, list };

/// The rays of one query and the surface they are cast at.
class Cast {
 public:
  /// Refuses `rays` unless they are 6 or 8 floats or doubles each.
  Cast(Call& call, SurfaceState& surface, const View& rays, Search search);

  [[nodiscard]] const Column& rays() const { return rays_; }

  /// Whether there are so few rays that each gets a whole group.
  [[nodiscard]] bool in_teams() const { return in_teams_; }

  /// Runs the search's kernel on `count` rays. `more` and `fields` follow its RAYS.
  void search(const Span& rays, std::uint64_t count, std::initializer_list<Argument> more,
              const std::vector<Span>& fields = {}) const;

  /// Runs write_hits on `count` hits, likewise.
  void write_hits(const Span& rays, std::uint64_t count, std::initializer_list<Argument> more,
                  const std::vector<Span>& fields) const;

  /// Sizes the wanted fields for `count` hits and empties the others. Returns a column for each of
  /// FIELD_PARAMETERS, from hit number `first` on.
  [[nodiscard]] std::vector<Column> prepare(Hits& hits, const HitFields& fields, std::size_t first,
                                            std::size_t count, std::size_t reserve) const;

 private:
  void launch(std::string_view name, Unit unit, const Span& rays, std::uint64_t count,
              std::initializer_list<Argument> more, const std::vector<Span>& fields) const;

  Call& call_;
  const SurfaceState& surface_;
  Column rays_;
  Search search_;
  bool in_teams_;
  std::vector<Argument> arguments_;
};

void closest_hits(SurfaceState& surface, const View& rays, Hits& hits, const RayOptions& options);
void any_hits(SurfaceState& surface, const View& rays, Array<std::uint8_t>& hit);

/// With `merge`, all_hits(); without, touched_hits().
void list_hits(SurfaceState& surface, const View& rays, HitLists& lists, const RayOptions& options,
               bool merge);

}  // namespace kerf::detail
