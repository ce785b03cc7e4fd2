#pragma once

#include <atomic>
#include <memory>
#include <string_view>

namespace kerf {

/// How far one call has come.
struct Progress {
  std::string_view operation;  ///< Its name in the trace, such as "build_mesh".
  double fraction = 0;  ///< An estimate from 0 to 1. It never falls, and is 1 only at the end.
};

/// Stops calls from outside. Copies refer to the same token, and any thread may use it.
class CancelToken {
 public:
  CancelToken() = default;
  CancelToken(const CancelToken&) = default;
  CancelToken& operator=(const CancelToken&) = default;
  ~CancelToken() = default;

  /// From now until reset(), calls throw ErrorCode::cancelled before their next launch.
  /// A signal handler may call it.
  void cancel() const noexcept { *cancelled_ = true; }
  void reset() const noexcept { *cancelled_ = false; }
  [[nodiscard]] bool cancelled() const noexcept { return *cancelled_; }

 private:
  std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace kerf
