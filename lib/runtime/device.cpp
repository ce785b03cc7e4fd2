#include "runtime/device.hpp"

#include <algorithm>
#include <charconv>
#include <locale>
#include <tuple>
#include <vector>

#include "runtime/device_list.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view install_advice =
    "Install your GPU's OpenCL driver or, to run on the CPU, PoCL (on Debian and Ubuntu: "
    "apt install pocl-opencl-icd; in a conda environment: conda install -c conda-forge pocl).";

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

}  // namespace

// Two drivers may offer one device. The one that rounds correctly then goes first: ROCm before
// Mesa, and PoCL before Mesa's and Intel's CPU drivers, however many threads those claim.
bool is_preferred(const DeviceTraits& one, const DeviceTraits& other) {
  const auto rank = [](const DeviceTraits& device) {
    const DeviceInfo& info = device.info;
    const bool cpu = info.kind == DeviceKind::cpu;
    return std::tuple(info.kind == DeviceKind::gpu, !cpu, !device.shares_memory,
                      cpu && info.correctly_rounded, device.cores, info.correctly_rounded);
  };
  return rank(one) > rank(other);
}

void fail_opencl(cl_int status, std::string_view doing) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    fail(ErrorCode::out_of_memory, "OpenCL ran out of {} memory while {}",
         status == CL_OUT_OF_HOST_MEMORY ? "host" : "device", doing);
  }
  fail(ErrorCode::device_failure, "OpenCL failed while {} (error {})", doing, status);
}

Device choose_device(std::string wanted, const Log& log) {
  if (wanted.empty()) wanted = environment("KERF_DEVICE");
  const auto [found, skipped] = list_devices();
  std::string advice;
  for (const std::string& reason : skipped) advice += reason + ' ';
  advice += install_advice;
  if (found.empty()) {
    fail(ErrorCode::no_device, "found no OpenCL platform with a device. {}", advice);
  }
  const Device* best = nullptr;
  std::string listing;
  for (const Device& device : found) {
    const DeviceInfo& info = device.info;
    listing += fmt::format("  {}: {} ({})\n", info.index, info.name, info.platform);
    if (!is_wanted(info, lower_case(wanted))) continue;
    if (best == nullptr || is_preferred(device, *best)) best = &device;
  }
  if (best == nullptr) {
    fail(ErrorCode::no_device, "no OpenCL device matches '{}'. The devices are:\n{}{}", wanted,
         listing, advice);
  }
  const DeviceInfo& info = best->info;
  const bool falls_back = wanted.empty() && info.kind == DeviceKind::cpu;
  for (const std::string& reason : skipped) {
    log.write(falls_back ? LogLevel::warning : LogLevel::info, reason);
  }
  if (falls_back) {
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
  for (const Device& listed : list_devices().usable) {
    if (listed.handle() != whole()) continue;
    log.write(LogLevel::info, fmt::format("using the host's context on {}", listed.info.name));
    return describe_device(handle, listed.info.index);
  }
  fail(ErrorCode::no_device,
       "the host's device, {}, is not available, has no compiler or lacks OpenCL 1.2",
       ask_device<CL_DEVICE_NAME>(handle));
}

}  // namespace kerf::detail

std::vector<kerf::DeviceInfo> kerf::devices() {
  std::vector<DeviceInfo> infos;
  if (!detail::has_opencl()) return infos;
  for (const detail::Device& device : detail::list_devices().usable) infos.push_back(device.info);
  return infos;
}
