#include "runtime/programs/program_store.hpp"

#include <algorithm>
#include <sstream>

#include "runtime/fail.hpp"
#include "runtime/programs/embedded.hpp"

namespace kerf::detail {
namespace {

std::vector<std::uint8_t> binary_of(const cl::Program& program) {
  cl_int status = CL_SUCCESS;
  auto binaries = program.getInfo<CL_PROGRAM_BINARIES>(&status);
  // An adopted context may have other devices, for which nothing was built.
  std::erase_if(binaries, [](const auto& binary) { return binary.empty(); });
  if (status != CL_SUCCESS || binaries.size() != 1) return {};
  return std::move(binaries[0]);
}

// Drivers add these to a program's options, so a cached binary depends on them.
std::string options_of_drivers() {
  std::string text;
  for (const char* name :
       {"AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "AMD_OCL_LINK_OPTIONS",
        "AMD_OCL_LINK_OPTIONS_APPEND", "GPU_ENABLE_WAVE32_MODE", "GPU_ENABLE_WGP_MODE",
        "POCL_EXTRA_BUILD_FLAGS"}) {
    if (const std::string value = environment(name); !value.empty()) {
      text += fmt::format("\n{}={}", name, value);
    }
  }
  return text;
}

}  // namespace

std::string_view ProgramStore::source_of(std::string_view name) const {
  if (const auto added = added_.find(name); added != added_.end()) return added->second;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.name == name) return file.text;
  }
  fail(ErrorCode::build_failed, "there is no kernel file {}", name);
}

// Resolves #include "path below cl/" here, each file once and whatever #if surrounds it, so that
// the driver needs no files and the cache key covers every header.
void ProgramStore::expand(std::string_view name, std::vector<std::string>& seen,
                          std::string& out) const {
  if (std::find(seen.begin(), seen.end(), name) != seen.end()) return;
  seen.emplace_back(name);
  constexpr std::string_view include = "#include \"";
  std::istringstream lines{std::string(source_of(name))};
  out += fmt::format("#line 1 \"{}\"\n", name);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.starts_with(include)) {
      expand(line.substr(include.size(), line.rfind('"') - include.size()), seen, out);
      out += fmt::format("#line {} \"{}\"\n", number + 1, name);
    } else {
      if (!line.starts_with("#pragma once")) out += line;
      out += '\n';
    }
  }
}

std::string ProgramStore::expanded(std::string_view file) {
  const std::lock_guard lock(mutex_);
  std::string source;
  std::vector<std::string> seen;
  expand(file, seen, source);
  return source;
}

cl::Program ProgramStore::load(const std::string& key, const std::string& options) const {
  const std::optional<std::string> binary = cache_.load(key);
  if (!binary) return {};
  cl_int status = CL_SUCCESS;
  const cl::Program::Binaries binaries{{binary->begin(), binary->end()}};
  cl::Program program(context_, {device_.handle}, binaries, nullptr, &status);
  if (status != CL_SUCCESS || program.build(device_.handle, options.c_str()) != CL_SUCCESS) {
    return {};
  }
  return program;
}

cl::Program ProgramStore::compile(std::string_view file, const std::string& source,
                                  const std::string& options) const {
  log_.write(LogLevel::debug, fmt::format("compiling {} with {}", file, options));
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, source, false, &status);
  check(status, "creating a program");
  status = program.build(device_.handle, options.c_str());
  const std::string build_log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(ErrorCode::build_failed, "{} did not compile for {}:\n{}", file, device_.info.name,
         build_log);
  }
  check(status, "compiling a program");
  if (build_log.find_first_not_of(" \n") != std::string::npos) {
    log_.write(LogLevel::debug, build_log);
  }
  return program;
}

void ProgramStore::build(std::string_view file, const std::string& options, Built& built) {
  const Marker marker(markers_, file);
  const DeviceInfo& info = device_.info;
  const std::string source = expanded(file);
  const std::string key = fmt::format("{}\n{}\n{}\n{}{}\n{}", info.platform, info.name, info.driver,
                                      options, options_of_drivers(), source);
  built.handle = load(key, options);
  built.from_cache = built.handle() != nullptr;
  if (built.from_cache) {
    ++from_cache_;
    return;
  }

  built.handle = compile(file, source, options);
  ++compiled_;
  if (cache_.enabled()) {
    const std::vector<std::uint8_t> binary = binary_of(built.handle);
    if (!binary.empty()) cache_.store(key, {binary.begin(), binary.end()});
  }
}

cl::Program ProgramStore::get(std::string_view file, const std::string& defines, bool is_portable) {
  // Without -w, some drivers print warnings to the host program's standard error.
  const std::string options = fmt::format(
      "-cl-std=CL1.2 -w {} -DDEVICE_CPU={:d} -DDEVICE_NVIDIA={:d} -DDEVICE_MAY_VOTE={:d} "
      "-DDEVICE_FAST_FMA={:d} -DCORRECTLY_ROUNDED={}",
      defines, device_.info.kind == DeviceKind::cpu, device_.nvidia && !is_portable,
      device_.may_vote && !is_portable, device_.fast_fma,
      device_.rounds_division ? "1 -cl-fp32-correctly-rounded-divide-sqrt" : "0");
  std::unique_lock lock(mutex_);
  Built& built = programs_[Key(file, options)];
  lock.unlock();
  const std::lock_guard building(built.building);
  if (built.handle() == nullptr) build(file, options, built);
  return built.handle;
}

void ProgramStore::add_source(const std::string& name, std::string text) {
  const std::lock_guard lock(mutex_);
  added_[name] = std::move(text);
}

std::vector<CompiledProgram> ProgramStore::describe() {
  std::vector<std::pair<const Key, Built>*> all;
  {
    const std::lock_guard lock(mutex_);
    for (auto& entry : programs_) all.push_back(&entry);
  }
  std::vector<CompiledProgram> described;
  for (auto* entry : all) {
    const auto& [file, options] = entry->first;
    Built& built = entry->second;
    const std::lock_guard building(built.building);
    if (built.handle() == nullptr) continue;  // It did not compile.
    const std::string source = expanded(file);
    // NVIDIA's compiler tells of registers and spills only when asked.
    const cl::Program program =
        built.from_cache || device_.nvidia
            ? compile(file, source, options + (device_.nvidia ? " -cl-nv-verbose" : ""))
            : built.handle;
    described.push_back({file, options, source,
                         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle),
                         binary_of(program)});
  }
  return described;
}

}  // namespace kerf::detail
