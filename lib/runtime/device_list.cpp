#include "runtime/device_list.hpp"

#include <algorithm>

#include "runtime/fail.hpp"
#include "runtime/host_process.hpp"

namespace kerf::detail {
namespace {

constexpr cl_uint amd_vendor = 0x1002;
constexpr cl_uint intel_vendor = 0x8086;
constexpr cl_uint lanes_to_a_core = 128;

// These only guide choices, so a driver that does not answer is no error.
void describe_architecture(Device& device, const std::string& extensions) {
  const bool gpu = device.info.kind == DeviceKind::gpu;
  const auto number = [&](cl_device_info name) {
    cl_uint value = 0;
    return device.handle.getInfo(name, &value) == CL_SUCCESS ? value : 0;
  };
  // Each driver has its own idea of a compute unit.
  cl_uint lanes_to_a_unit = lanes_to_a_core;
  device.may_vote = gpu;
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    const cl_uint major = number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    device.architecture =
        fmt::format("sm_{}{}", major, number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
    device.may_vote = major >= 7;  // Before Volta, vote.sync needs lanes that have not parted.
  } else if (extensions.find("cl_amd_device_attribute_query") != std::string::npos) {
    // AMD names a device by its instruction set, with features after a colon.
    device.architecture = device.info.name.substr(0, device.info.name.find(':'));
    device.wave = std::max(number(CL_DEVICE_WAVEFRONT_WIDTH_AMD), device.wave);
    // From gfx1010 on, it counts pairs of compute units.
    if (gpu && !device.architecture.starts_with("gfx1")) lanes_to_a_unit = 64;
    // Cards of different sizes share that name, so add the board name that users know.
    std::string board;
    if (device.handle.getInfo(CL_DEVICE_BOARD_NAME_AMD, &board) == CL_SUCCESS && !board.empty()) {
      device.info.name = fmt::format("{} ({})", board, device.info.name);
    }
  } else if (gpu && number(CL_DEVICE_VENDOR_ID) == amd_vendor) {
    lanes_to_a_unit = 64;
    device.wave = 64;  // Mesa and macOS do not report it; 64 suits waves of 32 or 64.
  } else if (gpu && number(CL_DEVICE_VENDOR_ID) == intel_vendor) {
    lanes_to_a_unit = 8;  // An execution unit.
  }
  device.cores = std::max(device.info.compute_units / (lanes_to_a_core / lanes_to_a_unit), 1U);
  // The question is deprecated since OpenCL 2.0.
  device.shares_memory =
      device.info.kind == DeviceKind::cpu || number(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
}

void add_devices_of(const cl::Platform& platform, DeviceList& list) {
  // A driver whose hardware is absent must not hide the other platforms' devices.
  std::vector<cl::Device> handles;
  if (platform.getDevices(CL_DEVICE_TYPE_ALL, &handles) != CL_SUCCESS) return;
  for (const cl::Device& handle : handles) {
    const std::string version = ask_device<CL_DEVICE_VERSION>(handle);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
      list.skipped.push_back(
          fmt::format("{} is skipped: its driver has {}, and kerf needs 1.2. For a Radeon, install "
                      "ROCm, or use Mesa's rusticl with RUSTICL_ENABLE=radeonsi.",
                      ask_device<CL_DEVICE_NAME>(handle), version));
    } else if (ask_device<CL_DEVICE_AVAILABLE>(handle) == CL_TRUE &&
               ask_device<CL_DEVICE_COMPILER_AVAILABLE>(handle) == CL_TRUE) {
      list.usable.push_back(describe_device(handle, list.usable.size()));
    }
  }
}

}  // namespace

Device describe_device(const cl::Device& handle, std::size_t index) {
  Device device;
  device.handle = handle;
  const cl::Platform platform(ask_device<CL_DEVICE_PLATFORM>(handle));
  DeviceInfo& info = device.info;
  info.index = index;
  info.name = ask_device<CL_DEVICE_NAME>(handle);
  info.vendor = ask_device<CL_DEVICE_VENDOR>(handle);
  info.driver = ask_device<CL_DRIVER_VERSION>(handle);
  check(platform.getInfo(CL_PLATFORM_NAME, &info.platform), "asking a platform for its name");
  // A simulator claims every type. It then counts as a GPU, and so runs the GPU's kernels.
  const cl_device_type type = ask_device<CL_DEVICE_TYPE>(handle);
  info.kind = (type & CL_DEVICE_TYPE_GPU) != 0   ? DeviceKind::gpu
              : (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu
                                                 : DeviceKind::other;
  info.compute_units = ask_device<CL_DEVICE_MAX_COMPUTE_UNITS>(handle);
  info.memory = ask_device<CL_DEVICE_GLOBAL_MEM_SIZE>(handle);
  info.largest_buffer = ask_device<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(handle);
  info.largest_group = std::min(ask_device<CL_DEVICE_MAX_WORK_GROUP_SIZE>(handle),
                                ask_device<CL_DEVICE_MAX_WORK_ITEM_SIZES>(handle).at(0));
  const std::string extensions = ask_device<CL_DEVICE_EXTENSIONS>(handle);
  // Exact answers need an fma that rounds once. On llvmpipe, Mesa rounds that of doubles twice, so
  // its doubles are taken only where the hardware is known to have the instruction.
  info.has_double =
      extensions.find("cl_khr_fp64") != std::string::npos &&
      (info.platform != "rusticl" || ask_device<CL_DEVICE_VENDOR_ID>(handle) == amd_vendor);
  const cl_device_fp_config floats = ask_device<CL_DEVICE_SINGLE_FP_CONFIG>(handle);
  device.rounds_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  // AMD's GPUs before gfx900 round division correctly but do not support denormals.
  info.correctly_rounded = device.rounds_division && (floats & CL_FP_DENORM) != 0;
  device.fast_fma = (floats & CL_FP_FMA) != 0;
  device.vector_floats = ask_device<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(handle);
  device.nvidia = extensions.find("cl_nv_compiler_options") != std::string::npos;
  describe_architecture(device, extensions);
  return device;
}

DeviceList list_devices() {
  DeviceList list;
  start_drivers([&] {
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    if (status == CL_PLATFORM_NOT_FOUND_KHR) return;
    check(status, "listing the platforms");
    for (const cl::Platform& platform : platforms) add_devices_of(platform, list);
  });
  return list;
}

}  // namespace kerf::detail
