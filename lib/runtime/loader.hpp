#pragma once

// Sends kerf's OpenCL calls to the ICD loader, which is opened at run time, so that a host starts
// without it. Include "runtime/opencl.hpp" rather than this.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <cstddef>

#include "runtime/shared_library.hpp"

namespace kerf::detail {

/// Whether the process has OpenCL's functions, or can load them.
bool has_opencl();

/// Throws `no_device`, with what to install, if there is no such function.
ForeignFunction opencl_function(const char* name);

template <std::size_t Size>
struct FunctionName {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr FunctionName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
  char text[Size]{};
};

template <class Function, FunctionName Name>
struct OpenclFunction;

template <class Result, class... Parameters, FunctionName Name>
struct OpenclFunction<Result(CL_API_CALL*)(Parameters...), Name> {
  static Result CL_API_CALL call(Parameters... arguments) {
    static const auto found = reinterpret_cast<decltype(&call)>(opencl_function(Name.text));
    return found(arguments...);
  }
};

}  // namespace kerf::detail

// Every function that kerf uses. One that is missing here is left undefined in the library.
// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define KERF_OPENCL(name) kerf::detail::OpenclFunction<decltype(&name), #name>::call
#define clBuildProgram KERF_OPENCL(clBuildProgram)
#define clCreateBuffer KERF_OPENCL(clCreateBuffer)
#define clCreateCommandQueue KERF_OPENCL(clCreateCommandQueue)
#define clCreateContext KERF_OPENCL(clCreateContext)
#define clCreateKernel KERF_OPENCL(clCreateKernel)
#define clCreateKernelsInProgram KERF_OPENCL(clCreateKernelsInProgram)
#define clCreateProgramWithBinary KERF_OPENCL(clCreateProgramWithBinary)
#define clCreateProgramWithSource KERF_OPENCL(clCreateProgramWithSource)
#define clCreateUserEvent KERF_OPENCL(clCreateUserEvent)
#define clEnqueueBarrierWithWaitList KERF_OPENCL(clEnqueueBarrierWithWaitList)
#define clEnqueueCopyBuffer KERF_OPENCL(clEnqueueCopyBuffer)
#define clEnqueueMapBuffer KERF_OPENCL(clEnqueueMapBuffer)
#define clEnqueueMarkerWithWaitList KERF_OPENCL(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel KERF_OPENCL(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer KERF_OPENCL(clEnqueueReadBuffer)
#define clEnqueueUnmapMemObject KERF_OPENCL(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer KERF_OPENCL(clEnqueueWriteBuffer)
#define clFinish KERF_OPENCL(clFinish)
#define clFlush KERF_OPENCL(clFlush)
#define clGetCommandQueueInfo KERF_OPENCL(clGetCommandQueueInfo)
#define clGetContextInfo KERF_OPENCL(clGetContextInfo)
#define clGetDeviceIDs KERF_OPENCL(clGetDeviceIDs)
#define clGetDeviceInfo KERF_OPENCL(clGetDeviceInfo)
#define clGetEventInfo KERF_OPENCL(clGetEventInfo)
#define clGetEventProfilingInfo KERF_OPENCL(clGetEventProfilingInfo)
#define clGetKernelInfo KERF_OPENCL(clGetKernelInfo)
#define clGetKernelWorkGroupInfo KERF_OPENCL(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo KERF_OPENCL(clGetMemObjectInfo)
#define clGetPlatformIDs KERF_OPENCL(clGetPlatformIDs)
#define clGetPlatformInfo KERF_OPENCL(clGetPlatformInfo)
#define clGetProgramBuildInfo KERF_OPENCL(clGetProgramBuildInfo)
#define clGetProgramInfo KERF_OPENCL(clGetProgramInfo)
#define clReleaseCommandQueue KERF_OPENCL(clReleaseCommandQueue)
#define clReleaseContext KERF_OPENCL(clReleaseContext)
#define clReleaseDevice KERF_OPENCL(clReleaseDevice)
#define clReleaseEvent KERF_OPENCL(clReleaseEvent)
#define clReleaseKernel KERF_OPENCL(clReleaseKernel)
#define clReleaseMemObject KERF_OPENCL(clReleaseMemObject)
#define clReleaseProgram KERF_OPENCL(clReleaseProgram)
#define clRetainCommandQueue KERF_OPENCL(clRetainCommandQueue)
#define clRetainContext KERF_OPENCL(clRetainContext)
#define clRetainDevice KERF_OPENCL(clRetainDevice)
#define clRetainEvent KERF_OPENCL(clRetainEvent)
#define clRetainKernel KERF_OPENCL(clRetainKernel)
#define clRetainMemObject KERF_OPENCL(clRetainMemObject)
#define clRetainProgram KERF_OPENCL(clRetainProgram)
#define clSetKernelArg KERF_OPENCL(clSetKernelArg)
#define clSetUserEventStatus KERF_OPENCL(clSetUserEventStatus)
#define clWaitForEvents KERF_OPENCL(clWaitForEvents)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
