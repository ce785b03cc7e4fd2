// A host that uses opencl.hpp with other settings than kerf's: exceptions, and OpenCL 3.0. Its own
// kernels make the rays and read the hits, and it waits only once.

// kerf's headers come first, to show that they set nothing.
#include <kerf/kerf.hpp>
#include <kerf/opencl.hpp>

#if defined(CL_TARGET_OPENCL_VERSION) || defined(CL_SUCCESS)
#error "kerf's headers should leave OpenCL's alone"
#endif

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 200
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <iostream>
#include <vector>

namespace {

constexpr const char* host_kernels = R"(
  kernel void aim(global float8* rays) {
    const size_t i = get_global_id(0);
    rays[i] = (float8)(1, 1, -(float)i, 0, 0, 1, 0, INFINITY);
  }
  kernel void twice(global float* t) { t[get_global_id(0)] *= 2; }
)";

// Were the two copies of opencl.hpp mixed up, this one would not throw, or kerf's would.
bool each_side_keeps_its_errors(const cl::Context& context) {
  try {
    const cl::Buffer empty(context, CL_MEM_READ_WRITE, 0);
    return false;
  } catch (const cl::Error&) {
  }
  try {
    kerf::opencl::adopt({});
    return false;
  } catch (const kerf::Error& error) {
    return error.code() == kerf::ErrorCode::invalid_argument;
  }
}

bool shares_buffers() {
  constexpr std::size_t count = 1000;
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  cl::CommandQueue queue(context);
  const cl::Program program(context, host_kernels, true);
  const cl::Buffer ray_memory(context, CL_MEM_READ_WRITE, count * sizeof(kerf::Ray));
  const cl::Buffer t_memory(context, CL_MEM_READ_WRITE, count * sizeof(float));

  const kerf::Context guest = kerf::opencl::adopt({context(), queue()});
  const kerf::Mesh plate(guest, std::vector<kerf::Float3>{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}});
  const auto rays = kerf::opencl::borrow<kerf::Ray>(guest, ray_memory());
  kerf::Hits hits(guest, kerf::Memory::device);
  kerf::opencl::attach(hits.t, t_memory());

  cl::KernelFunctor<cl::Buffer>(program, "aim")({queue, cl::NDRange(count)}, ray_memory);
  kerf::Pending cast = plate.closest_hits_async(rays, hits);
  const cl::Event done(kerf::opencl::signal_event(guest));
  cl::KernelFunctor<cl::Buffer>(program, "twice")({queue, done, cl::NDRange(count)}, t_memory);
  std::vector<float> t(count);
  queue.enqueueReadBuffer(t_memory, CL_TRUE, 0, count * sizeof(float), t.data());
  cast.wait();

  std::cout << "kerf in the host's context, on " << guest.device().name;
  for (std::size_t i = 0; i < count; ++i) {
    if (t[i] != static_cast<float>(2 * (i + 1))) return false;
  }
  return each_side_keeps_its_errors(context);
}

}  // namespace

int main() {
  try {
    const bool right = shares_buffers();
    std::cout << (right ? ": right answers\n" : ": WRONG answers\n");
    return right ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
