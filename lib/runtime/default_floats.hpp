#pragma once

#include <cfenv>

namespace kerf::detail {

/// While one exists, this thread rounds to nearest, keeps denormals and has no floating-point
/// traps. So do the threads that start meanwhile, such as a driver's. Afterwards the host has its
/// own modes and flags back.
class DefaultFloats {
 public:
  DefaultFloats() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloats(const DefaultFloats&) = delete;
  DefaultFloats& operator=(const DefaultFloats&) = delete;
  ~DefaultFloats() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_{};
};

}  // namespace kerf::detail
