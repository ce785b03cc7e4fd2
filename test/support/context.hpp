#pragma once

#include <gtest/gtest.h>

#include <string>

#include "kerf/context.hpp"
#include "kerf/error.hpp"

namespace kerf::test {

/// Quiet, with no disk cache, on the device that $KERF_DEVICE names or else the best.
ContextOptions options();

/// One context for all tests that need nothing special, so that kernels compile once.
Context& context();

/// A second shared context, which runs the kernel variants that the first does not: on a CPU those
/// meant for GPUs, and the reverse. On a CPU it casts every ray cooperatively, and on a GPU none.
Context& other_variants();

/// The message of the Error that `action` throws. Fails the test if there is none with that code.
template <class Action>
std::string error_of(ErrorCode code, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "no error was thrown";
  return {};
}

/// Whether `action` is refused as an invalid argument, with `words` in the message.
template <class Action>
testing::AssertionResult refused(const std::string& words, const Action& action) {
  const std::string message = error_of(ErrorCode::invalid_argument, action);
  if (message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << message << "\" lacks \"" << words << '"';
}

}  // namespace kerf::test
