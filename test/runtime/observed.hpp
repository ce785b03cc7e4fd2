#pragma once

// For tests that watch what a context says and launches.

#include <cstdint>
#include <string>
#include <vector>

#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {

/// Collects a context's messages. It must outlive the context.
struct Messages {
  [[nodiscard]] ContextOptions options(LogLevel level = LogLevel::warning) {
    ContextOptions heard = test::options();
    heard.device = std::to_string(context().device().index);  // No word of a missing GPU.
    heard.log_level = level;
    heard.log = [this](LogLevel kind, std::string_view text) {
      (kind == LogLevel::warning ? warnings : others).emplace_back(text);
    };
    return heard;
  }

  std::vector<std::string> warnings;
  std::vector<std::string> others;
};

/// The value of `expression`, computed by a kernel that is compiled for it.
inline std::uint32_t evaluate(const Context& context, const std::string& expression,
                              const std::string& defines = {}) {
  detail::Call call = call_on(context);
  call.add_source("test/value.h", "#define VALUE (" + expression + ")\n");
  call.add_source("test/value.cl", R"(#include "common.h"
#include "test/value.h"
kernel void value(RANGE, global uint* out) { FOR_EACH_ITEM (i) out[i] = VALUE; })");
  const detail::Buffer out = call.allocate(4);
  call.launch({"test/value.cl", "value", detail::Unit::item, defines}, 1, {out});
  return call.read<std::uint32_t>(out);
}

}  // namespace kerf::test
