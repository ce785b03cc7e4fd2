#include "runtime/device.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <locale>
#include <tuple>
#include <vector>

#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view install_advice =
    "Install your GPU's OpenCL driver or, to run on the CPU, PoCL (on Debian and Ubuntu: "
    "apt install pocl-opencl-icd).";

template <cl_device_info Name>
auto ask_device(const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  auto value = device.getInfo<Name>(&status);
  check(status, "asking a device for its properties");
  return value;
}

// These only guide choices, so a driver that does not answer is no error.
void describe_architecture(Device& device, const std::string& extensions) {
  constexpr cl_uint amd_vendor = 0x1002;
  const auto number = [&](cl_device_info name) {
    cl_uint value = 0;
    return device.handle.getInfo(name, &value) == CL_SUCCESS ? value : 0;
  };
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    device.architecture = fmt::format("sm_{}{}", number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                                      number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  } else if (extensions.find("cl_amd_device_attribute_query") != std::string::npos) {
    // AMD names a device by its instruction set, with features after a colon.
    device.architecture = device.info.name.substr(0, device.info.name.find(':'));
    device.wave = std::max(number(CL_DEVICE_WAVEFRONT_WIDTH_AMD), device.wave);
    // Cards of different sizes share that name, so add the board name that users know.
    std::string board;
    if (device.handle.getInfo(CL_DEVICE_BOARD_NAME_AMD, &board) == CL_SUCCESS && !board.empty()) {
      device.info.name = fmt::format("{} ({})", board, device.info.name);
    }
  } else if (device.info.kind == DeviceKind::gpu && number(CL_DEVICE_VENDOR_ID) == amd_vendor) {
    device.wave = 64;  // Mesa and macOS do not report it; 64 suits waves of 32 or 64.
  }
  // Deprecated since OpenCL 2.0.
  device.integrated = number(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
}

Device describe_device(const cl::Platform& platform, const cl::Device& handle, std::size_t index) {
  Device device{handle};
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
  info.has_double = extensions.find("cl_khr_fp64") != std::string::npos;
  const cl_device_fp_config floats = ask_device<CL_DEVICE_SINGLE_FP_CONFIG>(handle);
  device.rounds_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  // AMD's GPUs before gfx900 round division correctly but do not support denormals.
  info.correctly_rounded = device.rounds_division && (floats & CL_FP_DENORM) != 0;
  device.nvidia = extensions.find("cl_nv_compiler_options") != std::string::npos;
  describe_architecture(device, extensions);
  return device;
}

std::vector<Device> list_devices() {
  std::vector<Device> found;
  std::vector<cl::Platform> platforms;
  const cl_int status = cl::Platform::get(&platforms);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return found;
  check(status, "listing the platforms");
  for (const cl::Platform& platform : platforms) {
    // A driver whose hardware is absent must not hide the other platforms' devices.
    std::vector<cl::Device> handles;
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &handles) != CL_SUCCESS) continue;
    for (const cl::Device& handle : handles) {
      if (ask_device<CL_DEVICE_AVAILABLE>(handle) == CL_TRUE &&
          ask_device<CL_DEVICE_COMPILER_AVAILABLE>(handle) == CL_TRUE) {
        found.push_back(describe_device(platform, handle, found.size()));
      }
    }
  }
  return found;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = std::tolower(c, std::locale::classic());
  return text;
}

// `wanted` is in lower case.
bool is_wanted(const DeviceInfo& info, const std::string& wanted) {
  if (wanted == "gpu") return info.kind == DeviceKind::gpu;
  if (wanted == "cpu") return info.kind == DeviceKind::cpu;
  std::size_t index = 0;
  const char* end = wanted.data() + wanted.size();
  const auto parsed = std::from_chars(wanted.data(), end, index);
  if (parsed.ec == std::errc() && parsed.ptr == end) return index == info.index;
  const std::string text = lower_case(info.name + '\n' + info.vendor + '\n' + info.platform);
  return text.find(wanted) != std::string::npos;
}

auto preference(const Device& device) {
  return std::tuple(device.info.kind == DeviceKind::gpu, device.info.kind != DeviceKind::cpu,
                    !device.integrated, device.info.compute_units);
}

}  // namespace

void fail_opencl(cl_int status, std::string_view doing) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    fail(ErrorCode::out_of_memory, "OpenCL ran out of {} memory while {}",
         status == CL_OUT_OF_HOST_MEMORY ? "host" : "device", doing);
  }
  fail(ErrorCode::device_failure, "OpenCL failed while {} (error {})", doing, status);
}

Device choose_device(std::string wanted, const Log& log) {
  if (wanted.empty()) wanted = environment("KERF_DEVICE");
  const std::vector<Device> found = list_devices();
  if (found.empty()) {
    fail(ErrorCode::no_device, "found no OpenCL platform with a device. {}", install_advice);
  }
  const Device* best = nullptr;
  std::string listing;
  for (const Device& device : found) {
    const DeviceInfo& info = device.info;
    listing += fmt::format("  {}: {} ({})\n", info.index, info.name, info.platform);
    if (!is_wanted(info, lower_case(wanted))) continue;
    if (best == nullptr || preference(device) > preference(*best)) best = &device;
  }
  if (best == nullptr) {
    fail(ErrorCode::no_device, "no OpenCL device matches '{}'. The devices are:\n{}{}", wanted,
         listing, install_advice);
  }
  const DeviceInfo& info = best->info;
  if (wanted.empty() && info.kind == DeviceKind::cpu) {
    log.write(LogLevel::warning, fmt::format("found no GPU, so using the CPU: {}", info.name));
  } else {
    log.write(LogLevel::info,
              fmt::format("using device {}: {} ({})", info.index, info.name, info.platform));
  }
  return *best;
}

Device adopt_device(const cl::Device& handle, const Log& log) {
  cl::Device whole = handle;
  for (cl::Device up = handle; up() != nullptr; up = ask_device<CL_DEVICE_PARENT_DEVICE>(up)) {
    whole = up;
  }
  for (const Device& listed : list_devices()) {
    if (listed.handle() != whole()) continue;
    const cl::Platform platform(ask_device<CL_DEVICE_PLATFORM>(handle));
    log.write(LogLevel::info, fmt::format("using the host's context on {}", listed.info.name));
    return describe_device(platform, handle, listed.info.index);
  }
  fail(ErrorCode::no_device, "the host's device, {}, is not available or has no compiler",
       ask_device<CL_DEVICE_NAME>(handle));
}

}  // namespace kerf::detail

std::vector<kerf::DeviceInfo> kerf::devices() {
  std::vector<DeviceInfo> infos;
  if (!detail::has_opencl()) return infos;
  for (const detail::Device& device : detail::list_devices()) infos.push_back(device.info);
  return infos;
}
