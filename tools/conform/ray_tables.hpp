#pragma once

// The four ray queries, of a device and of the plain loop, as tables.

#include <string>

#include "conform/plain_loop.hpp"
#include "conform/trial.hpp"
#include "kerf/surface.hpp"

namespace kerf::conform {

struct RayForm {
  Memory memory = Memory::host;  ///< Of the results.
  bool async = false;
  RayOptions options{};
};

Answer cast_every_way(const Context& context, const Surface& surface, const View& rays,
                      const RayForm& form = {});

/// `soup` and `rays` are relative to `origin`. If `loose`, it leaves room for other rounding.
Answer plain_ray_tables(const Soup& soup, const Rays& rays, bool loose, const Double3& origin = {});

/// Expects `surface` to answer as the plain loop over `soup`.
void expect_plain_hits(Trial& trial, const std::string& label, const Surface& surface,
                       const Soup& soup, const Rays& rays, const RayForm& form = {});

/// The same for a surface that was moved far_away, with rays given as doubles. Unless it computes
/// `in_doubles`, that is its local origin.
void expect_plain_hits_far_away(Trial& trial, const Surface& surface, const Soup& soup, Rays rays,
                                bool in_doubles = false);

}  // namespace kerf::conform
