// The type that a query computes in: float, or double in a program that is built with DOUBLES 1.
// Boxes are floats either way. C++ also compiles this file; see geometry/exact.h.
#pragma once

#ifndef __cplusplus
#include "common.h"
#endif

#ifndef DOUBLES
#define DOUBLES 0
#endif

// BY_PRECISION(for floats, for doubles) expands to just one of its arguments, so a float program
// also builds on a device that has no doubles.
#if DOUBLES
#define BY_PRECISION(in_float, in_double) in_double
#else
#define BY_PRECISION(in_float, in_double) in_float
#endif

#ifndef __cplusplus
#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef BY_PRECISION(float3, double3) real3;
// For code that C++ compiles too, where a long may have 32 bits.
typedef long Int64;
#endif

typedef BY_PRECISION(float, double) real;
typedef BY_PRECISION(uint, ulong) RealBits;

#define AS_REAL BY_PRECISION(as_float, as_double)
#define AS_REAL_BITS BY_PRECISION(as_uint, as_ulong)
#define CONVERT_REAL3 BY_PRECISION(convert_float3, convert_double3)

#define REAL_MAX BY_PRECISION(FLT_MAX, DBL_MAX)
#define REAL_MIN BY_PRECISION(FLT_MIN, DBL_MIN)
#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SIGN_BIT BY_PRECISION(31, 63)

// The largest relative error of one rounding.
#define ROUNDOFF BY_PRECISION(0x1p-24f, 0x1p-53)

// A NaN with fixed bits, since devices differ in the bits of NAN.
#define REAL_NAN AS_REAL(BY_PRECISION(0x7FC00000u, 0x7FF8000000000000ul))

// OpenCL requires that doubles are divided correctly, whatever it does with floats.
#define DIVIDES_CORRECTLY (DOUBLES || CORRECTLY_ROUNDED)
