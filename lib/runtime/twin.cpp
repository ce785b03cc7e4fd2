#include "runtime/twin.hpp"

#include "runtime/access.hpp"
#include "runtime/runtime.hpp"

namespace kerf::detail {

Context twin_of(Runtime& first) {
  ContextOptions options;
  options.group_size = first.tuning.chosen_group();
  options.cache_directory = "";
  options.log_level = LogLevel::off;
  options.cancel = first.cancel;
  const Adopted shared{{}, first.context, {}, &first};
  return Access::context(make_runtime(options, &shared));
}

}  // namespace kerf::detail
