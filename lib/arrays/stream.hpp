#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "kerf/types.hpp"
#include "kerf/view.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// One array of a stream. An empty view is left out: the kernel gets a null span.
struct Column {
  View view;
  Scalar on_device = Scalar::float32;  ///< What the kernel reads or writes; see convert().
  Double3 origin{};  ///< The local origin: taken from an input's first three numbers, added to an
                     ///< output's.
  bool heights = false;  ///< Every number is a height, and is shifted by the origin's z.
};

inline constexpr double loading_share = 0.1;

/// An operation that maps `count` items of each input to as many of each output.
struct StreamPlan {
  std::uint64_t count = 0;
  std::vector<Column> inputs;
  std::vector<Column> outputs;  ///< These views must be of writable memory.

  /// Device bytes that the work allocates for each item of a batch.
  std::uint64_t scratch = 0;
  std::uint64_t largest_batch = std::numeric_limits<std::uint64_t>::max();

  /// Sizes buffers as for this count, if larger: calls whose counts vary then reuse the same ones.
  std::uint64_t reserve = 0;

  /// The stream's share of the call's remaining progress; see ProgressScope. A stream with no
  /// outputs only loads data for later work, so it takes a small share.
  double share = outputs.empty() ? loading_share : 1;
};

/// Items `first` to `first + count - 1`, on the device. Each span starts at item `first`.
struct Batch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::vector<Span> inputs;
  std::vector<Span> outputs;
};

/// Calls `work` on batch after batch, in order, to queue its launches.
///
/// Device arrays are used where they are, and so is host memory if the device shares it. Other data
/// flows through a ring of buffers, so that one batch is uploaded while another is computed and a
/// third downloaded. A stream and its scratch take at most half of the available memory, so `work`
/// may run a stream of its own. Outputs in pinned or device memory are complete at Call::finish(),
/// and inputs there must stay until then; ordinary host memory is no longer in use on return.
void stream(Call& call, const StreamPlan& plan, const std::function<void(const Batch&)>& work);

/// kerf::copy() from inside a call.
void copy_items(Call& call, const View& from, const MutableView& to);

/// Puts a column's items, converted and packed, into `to` from item `first` on. It launches nothing
/// for a column in host memory.
void upload(Call& call, const Column& column, const Buffer& to, std::uint64_t first = 0);

/// A view that the host can read: the same one, or a copy if it is in device memory.
class OnHost {
 public:
  OnHost(Call& call, const View& view);

  [[nodiscard]] const View& view() const { return view_; }

 private:
  std::vector<std::byte> bytes_;
  View view_;
};

/// Puts a column's items, converted, into host memory.
void convert_on_host(Call& call, const Column& column, const MutableView& to);

/// All of a column at once, for a kernel that reads it in any order.
class Resident {
 public:
  /// Uploads the column, unless it is on the device and needs no converting.
  Resident(Call& call, const Column& column);
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  ~Resident() = default;

  [[nodiscard]] const Span& span() const { return span_; }

 private:
  Buffer copy_;
  Span span_;
};

/// The span of a view in device memory.
Span span_of(const View& view);

/// Refuses a pinned or device array of another context.
void check_context(const Call& call, const View& view);

}  // namespace kerf::detail
