#include "support/context.hpp"

#include <iostream>
#include <limits>
#include <optional>

#include "runtime/access.hpp"
#include "runtime/call.hpp"

namespace kerf::test {
namespace {

// Contexts are released with the test environment, since drivers unload before static objects die.
class SharedContexts : public testing::Environment {
 public:
  void TearDown() override {
    usual.reset();
    other.reset();
  }

  std::optional<Context> usual;
  std::optional<Context> other;
};

SharedContexts* const shared_contexts =
    static_cast<SharedContexts*>(testing::AddGlobalTestEnvironment(new SharedContexts));

}  // namespace

ContextOptions options() {
  ContextOptions quiet;
  quiet.cache_directory = "";
  quiet.log_level = LogLevel::off;
  return quiet;
}

Context& context() {
  if (!shared_contexts->usual) {
    std::cout << "Device: " << shared_contexts->usual.emplace(options()).device().name << '\n';
  }
  return *shared_contexts->usual;
}

Context& other_variants() {
  if (!shared_contexts->other) {
    const detail::Call call(*detail::Access::runtime(shared_contexts->other.emplace(options())),
                            "test");
    detail::DeviceChoices& choices = call.choices();
    choices.serial_tiles = !choices.serial_tiles;
    choices.quick_doubles = !choices.quick_doubles && call.device().has_double;
    choices.few_rays = choices.few_rays == 0 ? std::numeric_limits<std::uint64_t>::max() : 0;
  }
  return *shared_contexts->other;
}

}  // namespace kerf::test
