#pragma once

// Collects what a surface answers, and compares answers bit for bit.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "kerf/mesh.hpp"
#include "kerf/surface.hpp"
#include "runtime/call.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {

/// Copies from any kind of memory. A field that is empty keeps the default of Hit.
std::vector<Hit> fetch(const Hits& hits);
HitsByRay fetch(const HitLists& lists);

/// Storage for all four queries, which can be filled again and again.
struct RayResults {
  RayResults() = default;
  RayResults(const Context& context, Memory memory);

  void cast(const Surface& surface, const View& rays, const RayOptions& options = {});
  [[nodiscard]] RayAnswers answers() const;

  Hits closest;
  Array<std::uint8_t> any;
  HitLists all;
  HitLists touched;
};

/// Runs all four queries.
RayAnswers answers_of(const Surface& surface, const View& rays);

/// Whether every field has the same bits. All NaNs count as one.
testing::AssertionResult same_bits(const std::vector<Hit>& got, const std::vector<Hit>& wanted);
testing::AssertionResult same_bits(const HitsByRay& got, const HitsByRay& wanted);
testing::AssertionResult same_bits(const RayAnswers& got, const RayAnswers& wanted);

/// While this object lives, context() casts any number of rays on a schedule for many.
class ForManyRays {
 public:
  enum Way {
    fast_path,
    wide_trees,  ///< Where the device has them, and on Oclgrind.
  };

  explicit ForManyRays(Way way);
  ForManyRays(const ForManyRays&) = delete;
  ForManyRays& operator=(const ForManyRays&) = delete;
  ~ForManyRays();

 private:
  detail::DeviceChoices usual_;
};

/// Expects a mesh of `soup` to answer as the plain loop, in all variants of the kernels, and
/// returns those answers.
RayAnswers expect_plain_loop(const Soup& soup, const Rays& rays);

/// Adds, for each hit, a ray whose range is that t alone and one that starts just after it.
Rays with_tight_ranges(const Soup& soup, const Rays& rays);

std::size_t hit_count(const HitsByRay& lists);
std::vector<std::uint32_t> triangles_of(const std::vector<Hit>& hits);

/// With every bit, for a failure's message.
std::string describe(const Ray& ray);
std::string describe(const Hit& hit);

}  // namespace kerf::test
