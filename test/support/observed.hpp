#pragma once

// For tests that watch what a context says and launches.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {

/// Sets an environment variable, or with null removes it, until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(old_ ? old_->c_str() : nullptr); }

 private:
  void set(const char* value) const {
    value != nullptr ? setenv(name_, value, 1) : unsetenv(name_);
  }

  const char* name_;
  std::optional<std::string> old_;
};

/// Collects a context's messages. It must outlive the context.
struct Messages {
  [[nodiscard]] ContextOptions options(LogLevel level = LogLevel::warning) {
    ContextOptions heard = test::options();
    heard.device = std::to_string(context().device().index);  // Avoids a no-GPU warning.
    heard.log_level = level;
    heard.log = [this](LogLevel kind, std::string_view text) {
      (kind == LogLevel::warning ? warnings : others).emplace_back(text);
    };
    return heard;
  }

  std::vector<std::string> warnings;
  std::vector<std::string> others;
};

/// The value of `expression`, computed by a kernel that is compiled for it with the macro N.
inline std::uint32_t evaluate(const Context& context, const std::string& expression,
                              std::optional<std::uint32_t> n = {}) {
  detail::Call call = call_on(context);
  call.add_source("test/value.h", "#define VALUE (" + expression + ")\n");
  call.add_source("test/value.cl", R"(#include "common.h"
#include "test/value.h"
kernel void value(RANGE, global uint* out) { FOR_EACH_ITEM (i) out[i] = VALUE; })");
  const detail::Buffer out = call.allocate(4);
  detail::Variant variant;
  if (n) variant = variant.with(detail::Switch<std::uint32_t>{"N"}, *n);
  call.launch({"test/value.cl", "value", detail::Unit::item, variant}, 1, {out});
  return call.read<std::uint32_t>(out);
}

}  // namespace kerf::test
