// MinGW's own fma(), fmaf() and sqrt() round more than once, which breaks exact arithmetic and
// gives other bits than elsewhere. These take their place in each binary that links this file. The
// first two call the C library that comes with Windows.

#ifdef __MINGW32__
#include <windows.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace {

template <class Real>
auto system_fma(const char* name) {
  const HMODULE library = LoadLibraryExW(L"ucrtbase.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  const auto function = reinterpret_cast<void (*)()>(GetProcAddress(library, name));
  return reinterpret_cast<Real (*)(Real, Real, Real)>(function);
}

}  // namespace

extern "C" double fma(double a, double b, double c) {
  static const auto fused = system_fma<double>("fma");
  return fused(a, b, c);
}

extern "C" float fmaf(float a, float b, float c) {
  static const auto fused = system_fma<float>("fmaf");
  return fused(a, b, c);
}

#ifdef __x86_64__
extern "C" double sqrt(double x) { return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(x))); }
#endif
#endif
