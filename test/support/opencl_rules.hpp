#pragma once

// Rules of the OpenCL specification and of ROCm that NVIDIA's driver and PoCL let pass.

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <string>

namespace kerf::test {

/// Names an OpenCL function for overloading.
template <auto Function>
struct Called {};

/// Follows the calls that succeed, and notes each rule that one breaks.
class OpenclRules {
 public:
  std::set<std::string> broken;

  template <class... Arguments>
  void see(Arguments... /*of a function that has no rule*/) {}

  void see(Called<clFlush> /*f*/, cl_command_queue queue) {
    std::erase_if(unflushed_, [&](const auto& command) { return command.second == queue; });
  }
  void see(Called<clEnqueueBarrierWithWaitList> /*f*/, cl_command_queue queue, cl_uint count,
           const cl_event* events) {
    for (cl_uint i = 0; i < count; ++i) {
      const auto found = unflushed_.find(events[i]);
      require(found == unflushed_.end() || found->second == queue,
              "a queue waits for one that is not flushed");
    }
  }
  void see(Called<clSetKernelArg> /*f*/, cl_kernel /*kernel*/, cl_uint /*index*/, std::size_t size,
           const void* value) {
    const void* memory = nullptr;
    if (size == sizeof(memory) && value != nullptr) std::memcpy(&memory, value, size);
    use(memory, 1);
  }
  void see(Called<clEnqueueNDRangeKernel> /*f*/, cl_command_queue /*queue*/, cl_kernel /*kernel*/,
           cl_uint /*dimensions*/, const std::size_t* /*offset*/, const std::size_t* all,
           const std::size_t* group, cl_uint /*count*/, const cl_event* /*events*/) {
    require(*all != 0 && *all <= UINT32_MAX, "a launch has no work-items, or 2^32 or more");
    require(*group <= 256 && *all % *group == 0, "a group is above 256, or is not whole");
  }
  template <auto Function, class Pointer>
  void see(Called<Function> /*read or write*/, cl_command_queue /*queue*/, cl_mem memory,
           cl_bool /*blocking*/, std::size_t /*offset*/, std::size_t bytes, Pointer* host,
           cl_uint /*count*/, const cl_event* /*events*/) {
    use(memory, host != nullptr ? bytes : 0);
  }
  void see(Called<clEnqueueCopyBuffer> /*f*/, cl_command_queue /*queue*/, cl_mem from, cl_mem to,
           std::size_t /*from_offset*/, std::size_t /*to_offset*/, std::size_t bytes,
           cl_uint /*count*/, const cl_event* /*events*/) {
    use(from, bytes);
    use(to, bytes);
  }
  void see(Called<clEnqueueUnmapMemObject> /*f*/, cl_command_queue /*queue*/, cl_mem memory,
           void* /*host*/, cl_uint /*count*/, const cl_event* /*events*/) {
    mapped_.erase(memory);
  }

  void mapped(cl_mem memory) { mapped_.insert(memory); }
  void queued(cl_event event, cl_command_queue queue) { unflushed_[event] = queue; }
  void destroyed(const void* object) {
    require(mapped_.erase(object) == 0, "a mapped buffer is released");
  }

 private:
  void require(bool kept, const char* otherwise) {
    if (!kept) broken.insert(otherwise);
  }
  void use(const void* memory, std::size_t bytes) {
    require(bytes != 0, "a copy is empty");
    require(!mapped_.contains(memory), "a command uses a mapped buffer");
  }

  std::set<const void*> mapped_;
  std::map<cl_event, cl_command_queue> unflushed_;
};

}  // namespace kerf::test
