#include "kerf/profile.hpp"

#include "runtime/access.hpp"
#include "runtime/call.hpp"
#include "runtime/runtime.hpp"

namespace kerf {

std::vector<KernelProfile> take_profile(const Context& context) {
  const detail::Call call(*detail::Access::runtime(context), "take_profile");
  return call.runtime().trace.take_totals();
}

std::vector<CompiledProgram> compiled_programs(const Context& context) {
  const detail::Call call(*detail::Access::runtime(context), "compiled_programs");
  return call.runtime().programs.store()->describe();
}

}  // namespace kerf
