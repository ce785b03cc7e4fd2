#include <new>
#include <stdexcept>

#include "c/boundary.hpp"
#include "kerf/context.hpp"

namespace kerf::c {
namespace {

kerf_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return KERF_INVALID_ARGUMENT;
    case ErrorCode::no_device:
      return KERF_NO_DEVICE;
    case ErrorCode::build_failed:
      return KERF_BUILD_FAILED;
    case ErrorCode::out_of_memory:
      return KERF_OUT_OF_MEMORY;
    case ErrorCode::device_failure:
      return KERF_DEVICE_FAILURE;
    case ErrorCode::file:
      return KERF_FILE_ERROR;
    case ErrorCode::cancelled:
      return KERF_CANCELLED;
  }
  return KERF_OTHER_ERROR;
}

// It allocates nothing, since memory may be what ran out.
kerf_status set_error(kerf_error* error, kerf_status status, std::string_view message) noexcept {
  if (error == nullptr) return status;
  std::string_view ending;
  if (message.size() >= sizeof(error->message)) {
    ending = "...";
    std::size_t kept = sizeof(error->message) - 1 - ending.size();
    while (kept > 0 && (message[kept] & 0xC0) == 0x80) --kept;  // Not inside a UTF-8 character.
    message.remove_suffix(message.size() - kept);
  }
  char* end = std::copy(message.begin(), message.end(), error->message);
  *std::copy(ending.begin(), ending.end(), end) = '\0';
  return error->status = status;
}

}  // namespace

kerf_status succeed(kerf_error* error) noexcept { return set_error(error, KERF_OK, {}); }

kerf_status translate_exception(kerf_error* error) noexcept {
  try {
    throw;
  } catch (const Error& thrown) {
    return set_error(error, status_of(thrown.code()), thrown.what());
  } catch (const std::bad_alloc&) {
    return set_error(error, KERF_OUT_OF_MEMORY, "the host ran out of memory");
  } catch (const std::exception& thrown) {
    return set_error(error, KERF_OTHER_ERROR, thrown.what());
  } catch (...) {
    return set_error(error, KERF_OTHER_ERROR, "a callback threw an exception");
  }
}

void check_struct_size(std::size_t given, std::size_t known, std::size_t alignment,
                       std::string_view what) {
  if (given == 0 || given % alignment != 0) {
    refuse("the size of '{}' is {}, but must be its sizeof", what, given);
  }
  if (given > known) {
    refuse(
        "the size of '{}' is {}, but kerf {} knows {} bytes of it: it is unset, or from a newer "
        "header",
        what, given, version(), known);
  }
}

}  // namespace kerf::c

const char* kerf_version() { return kerf::version(); }

int32_t kerf_pending_ready(const kerf_pending* pending) {
  return pending == nullptr || pending->call.ready() ? 1 : 0;
}

kerf_status kerf_pending_wait(kerf_pending* pending, kerf_error* error) {
  const std::unique_ptr<kerf_pending> owned(pending);
  return kerf::c::guard(error, [&] {
    if (!owned) return;
    owned->call.wait();
    if (owned->deliver) owned->deliver();
  });
}
