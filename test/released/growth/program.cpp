// A user of sample.hpp. It runs under AddressSanitizer, which finds a struct that is overrun, and a
// later field that an older program fails to free.

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "sample.hpp"

namespace {

void expect(const kerf::Array<double>& array, const std::vector<double>& numbers,
            const char* what) {
  if (std::vector<double>(array.begin(), array.end()) == numbers) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  std::exit(1);
}

}  // namespace

int main() {
  kerf::SampleOptions options{2};
  kerf::Samples samples = kerf::sample(3, options);
  expect(samples.value, {0, 2, 4}, "new results");
  samples = kerf::sample(2);
  kerf::Samples moved = std::move(samples);
  expect(moved.value, {0, 1}, "moved results");
  kerf::sample(4, moved, options);
  expect(moved.value, {0, 2, 4, 6}, "reused results");

#if RELEASE >= 2
  expect(kerf::Samples().square(), {}, "a later field before any call");
  expect(moved.square(), {}, "a later field that was not asked for");
  options.set_with_square(true);
  kerf::SampleOptions copy = options;
  options.set_with_square(false);
  samples = kerf::sample(3, copy);
  expect(samples.square(), {0, 4, 16}, "a later option in a copy");
  kerf::sample(3, samples, options);
  expect(samples.square(), {}, "a later field of reused results");
#endif
}
