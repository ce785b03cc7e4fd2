#pragma once

#include <utility>

namespace kerf::detail {

/// How far a call has come, as a fraction of it.
struct Advance {
  double done = 0;
  double end = 1;  ///< The fraction at which the innermost ProgressScope ends.
};

/// Assigns the work done during this object's life `share` of the progress that is left in the
/// enclosing ProgressScope, or in the call. So iteration i of n takes 1 / (n - i). Streams and long
/// launches make their own scopes.
class ProgressScope {
 public:
  ProgressScope(Advance& advance, double share)
      : advance_(advance),
        start_(advance.done),
        outer_end_(std::exchange(advance.end, start_ + share * (advance.end - start_))) {}
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;
  ~ProgressScope() { advance_.done = std::exchange(advance_.end, outer_end_); }

  /// Notes that the fraction `part` of this ProgressScope's work is done.
  void reach(double part) const { advance_.done = start_ + part * (advance_.end - start_); }

 private:
  Advance& advance_;
  double start_;
  double outer_end_;
};

}  // namespace kerf::detail
