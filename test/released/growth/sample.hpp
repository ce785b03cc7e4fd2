#pragma once

// A model for the options and results of a new operation, in two releases: RELEASE is 1 or 2. The
// second has one more option and one more field of results, and both structs keep their layout.

#include "kerf/array.hpp"
#include "kerf/detail/later_fields.hpp"
#include "kerf/export.hpp"

#ifndef RELEASE
#define RELEASE 2
#endif

namespace kerf {

struct SampleOptions {
  double step = 1;

#if RELEASE >= 2
  /// Whether to fill Samples::square(). The default gives what the first release did.
  KERF_API void set_with_square(bool wanted);
#endif

  detail::LaterFields later{};
};

struct Samples {
  Array<double> value;

#if RELEASE >= 2
  /// Empty unless it was asked for.
  [[nodiscard]] KERF_API const Array<double>& square() const;
#endif

  detail::LaterFields later{};
};

/// The first `count` multiples of the step.
KERF_API Samples sample(std::size_t count, const SampleOptions& options = {});
KERF_API void sample(std::size_t count, Samples& samples, const SampleOptions& options = {});

}  // namespace kerf
