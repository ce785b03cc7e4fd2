// The library's side of sample.hpp.

#include "sample.hpp"

namespace kerf {

#if RELEASE >= 2
namespace {

// No program sees these two, so every release may change them.
struct LaterOptions {
  bool with_square = false;
};
struct LaterSamples {
  Array<double> square;
};

void fill_squares(Samples& samples, const SampleOptions& options) {
  const auto* given = options.later.find<LaterOptions>();
  const LaterOptions chosen = given != nullptr ? *given : LaterOptions();
  Array<double>& square = samples.later.get<LaterSamples>().square;
  square.resize(chosen.with_square ? samples.value.size() : 0);
  for (std::size_t i = 0; i < square.size(); ++i) square[i] = samples.value[i] * samples.value[i];
}

}  // namespace

void SampleOptions::set_with_square(bool wanted) { later.get<LaterOptions>().with_square = wanted; }

const Array<double>& Samples::square() const {
  static const Array<double> none;
  const auto* fields = later.find<LaterSamples>();
  return fields != nullptr ? fields->square : none;
}
#endif

Samples sample(std::size_t count, const SampleOptions& options) {
  Samples samples;
  sample(count, samples, options);
  return samples;
}

void sample(std::size_t count, Samples& samples, const SampleOptions& options) {
  samples.value.resize(count);
  for (std::size_t i = 0; i < count; ++i) samples.value[i] = static_cast<double>(i) * options.step;
#if RELEASE >= 2
  fill_squares(samples, options);
#endif
}

}  // namespace kerf
