#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <string>

namespace kerf::test {

struct AmdPose;

/// While one exists, it watches the OpenCL calls of this program, and can make them fail. The test
/// program defines those functions itself and passes them on to the ICD loader, so the library has
/// no hook for it. Retaining and releasing never fail: a caller can do nothing about that.
class OpenclSpy {
 public:
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

  OpenclSpy();
  OpenclSpy(const OpenclSpy&) = delete;
  OpenclSpy& operator=(const OpenclSpy&) = delete;
  ~OpenclSpy();

  /// Makes call number `first` from now on return `status`; if `lost`, all later ones too.
  void fail(std::uint64_t first, int status, bool lost = false);

  /// Ends the failures. Returns the first function that failed, or "" if none did.
  std::string heal();

  /// Makes the device run out of memory when buffers created under this spy would pass `bytes`.
  void limit_memory(std::uint64_t bytes);

  /// Makes every kernel report, and insist on, groups of at most `size` work-items.
  void limit_kernel_groups(std::size_t size);

  /// Makes command number `number` from now on fail as ROCm's do: only its event tells.
  void fail_silently(std::uint64_t number, int status);

  /// Makes every device answer as `pose` does.
  void pose_as(const AmdPose& pose);

  /// Of those in opencl_rules.hpp.
  [[nodiscard]] std::set<std::string> broken_rules() const;

  /// Of the objects created under this spy.
  [[nodiscard]] std::uint64_t live_objects() const;
  [[nodiscard]] std::uint64_t peak_bytes() const;

  /// The launches and copies that are still queued or running.
  std::uint64_t unfinished_commands();
};

}  // namespace kerf::test
