#include "arrays/stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "arrays/convert.hpp"
#include "arrays/views.hpp"
#include "runtime/access.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/commands.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// One batch for each of upload, compute and download.
constexpr std::size_t ring_size = 3;

enum class Route {
  absent,
  resident,  // Already on the device.
  in_place,  // Host memory that the device shares, and uses as it is.
  direct,    // Pinned and ready: copied to or from the ring's device buffer.
  staged,    // Converted or packed through the ring's pinned buffer as well.
};

// A column and the buffers that it is streamed through.
struct Flow {
  Column column;
  bool output = false;
  Route route = Route::absent;
  std::array<Buffer, ring_size> device{};
  std::array<Buffer, ring_size> pinned{};

  // Device data that needs converting makes a round trip through the host.
  View device_view{};
  std::vector<std::byte> host_copy{};

  [[nodiscard]] std::uint64_t item_bytes() const {
    return column.view.width() * scalar_size(column.on_device);
  }

  [[nodiscard]] MutableView staging(std::size_t slot, std::size_t count) const {
    return Access::view(pinned.at(slot), column.on_device, count, column.view.width());
  }
};

Route choose_route(const Call& call, const Column& column) {
  const View& view = column.view;
  if (view.empty()) return Route::absent;
  if (converts(view.scalar(), column.on_device, {column.origin})) return Route::staged;
  if (on_device(view)) return Route::resident;
  if (!is_packed(view)) return Route::staged;
  const bool aligned = std::bit_cast<std::uintptr_t>(view.data()) % scalar_size(view.scalar()) == 0;
  if (call.shares_memory() && aligned) return Route::in_place;
  return Access::buffer(view) != nullptr ? Route::direct : Route::staged;
}

class Stream {
 public:
  Stream(Call& call, const StreamPlan& plan) : call_(call), plan_(plan) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // After an exception, queued commands may still refer to the host copies and the caller's memory.
  ~Stream() {
    if (!complete_) call_.queue_set().finish();
  }

  void run(const std::function<void(const Batch&)>& work) {
    for (const Column& column : plan_.inputs) add(column, false);
    for (const Column& column : plan_.outputs) add(column, true);
    choose_batch();
    allocate_ring();
    const ProgressScope whole(call_.advance(), plan_.share);
    stage(0);
    convert_pending();
    for (std::uint64_t number = 0; number < batches_; ++number) {
      if (number != 0) call_.checkpoint();
      const ProgressScope scope(call_.advance(), 1 / static_cast<double>(batches_ - number));
      free_slot(number);
      const Batch batch = send(number);
      // The work may wait for the device, so the next batch is staged meanwhile.
      if (staged_ && number + 1 < batches_) {
        free_slot(number + 1);
        stage(number + 1);
      }
      const Chores copying = convert_pending();
      work(batch);
      fetch(number);
    }
    while (must_wait() && retired_ < batches_) {
      retire(retired_++);
      convert_pending();
    }
    for (const Flow& flow : flows_) {
      if (flow.output && !flow.host_copy.empty()) {
        copy_items(call_, flow.column.view, Access::writable(flow.device_view));
      }
    }
    complete_ = true;
  }

 private:
  void add(const Column& column, bool output) {
    check_context(call_, column.view);
    Flow& flow = flows_.emplace_back(Flow{column, output, choose_route(call_, column)});
    if (flow.route == Route::staged && on_device(column.view)) {
      const View& view = flow.device_view = column.view;
      flow.host_copy.resize(view.size() * item_size(view));
      flow.column.view =
          View(flow.host_copy.data(), view.scalar(), view.size(), view.width(), item_size(view));
      if (!output) copy_items(call_, view, Access::writable(flow.column.view));
    }
  }

  void choose_batch() {
    std::uint64_t moved = 0;
    std::uint64_t held = plan_.scratch;
    std::uint64_t widest = std::max<std::uint64_t>(plan_.scratch, 1);
    for (const Flow& flow : flows_) {
      if (flow.route == Route::absent || flow.route == Route::resident) continue;
      staged_ = staged_ || flow.route == Route::staged;
      widest = std::max(widest, flow.item_bytes());
      held += flow.item_bytes() * ring_size * (flow.route == Route::staged ? 2 : 1);
      if (flow.route != Route::in_place) moved += flow.item_bytes();
    }
    const std::uint64_t count = std::max(plan_.count, plan_.reserve);
    batch_ = std::min(count, plan_.largest_batch);
    if (held != 0) {
      batch_ = std::min(
          {batch_, call_.available() / 2 / held, call_.device().largest_buffer / 2 / widest});
    }
    if (moved != 0) {
      // Use enough batches that the first and last, which overlap nothing, cost little, but keep
      // each large enough to cover its fixed costs. Those are higher for staging, which wakes
      // threads.
      const std::uint64_t least = (staged_ ? 8 : 4) * mebibyte;
      const std::uint64_t bytes = std::clamp(count * moved / 8, least, 32 * mebibyte);
      batch_ = std::min(batch_, bytes / moved);
    }
    batch_ = std::max<std::uint64_t>(batch_, 1);
    batches_ = divide_up(plan_.count, batch_);
    if (batches_ > 1 && moved != 0) {
      upload_ = Queue::upload;
      download_ = Queue::download;
    }
  }

  void allocate_ring() {
    const bool in_order = upload_ == Queue::compute;
    for (Flow& flow : flows_) {
      if (flow.route != Route::direct && flow.route != Route::staged) continue;
      const std::uint64_t bytes = batch_ * flow.item_bytes();
      for (std::size_t slot = 0; slot < std::min<std::uint64_t>(batches_, ring_size); ++slot) {
        flow.device.at(slot) =
            call_.runtime().memory.take(call_.queue_set(), BlockKind::device, bytes, in_order);
        if (flow.route == Route::staged) flow.pinned.at(slot) = call_.allocate_pinned(bytes);
      }
    }
  }

  [[nodiscard]] bool must_wait() const {
    return std::any_of(flows_.begin(), flows_.end(), [&](const Flow& flow) {
      return flow.route == Route::in_place || (flow.output && flow.route == Route::staged) ||
             (flow.output && flow.route == Route::direct && download_ != Queue::compute);
    });
  }

  [[nodiscard]] View part(const Flow& flow, std::uint64_t number) const {
    return flow.column.view.slice(number * batch_, std::min(batch_, plan_.count - number * batch_));
  }

  Chores convert_pending() { return convert(call_.copiers(), std::exchange(pending_, {})); }

  // Retires the batch that had this one's slot in the ring.
  void free_slot(std::uint64_t number) {
    if (number == retired_ + ring_size) retire(retired_++);
  }

  void stage(std::uint64_t number) {
    for (const Flow& flow : flows_) {
      if (flow.output || flow.route != Route::staged) continue;
      const View items = part(flow, number);
      const Double3& origin = flow.column.origin;
      pending_.push_back({items,
                          flow.staging(number % ring_size, items.size()),
                          {{-origin[0], -origin[1], -origin[2]}, flow.column.heights}});
    }
  }

  Span place(Flow& flow, std::uint64_t number) {
    if (flow.route == Route::absent) return {};
    const std::size_t slot = number % ring_size;
    const View items = part(flow, number);
    if (flow.route == Route::resident) return span_of(items);
    const std::uint64_t bytes = items.size() * flow.item_bytes();
    Buffer& buffer = flow.device.at(slot);
    if (flow.route == Route::in_place) {
      buffer = call_.runtime().memory.wrap(call_.queue_set(), items.data(), bytes, flow.output);
    } else if (!flow.output) {
      const void* source = flow.route == Route::staged ? flow.pinned.at(slot).host() : items.data();
      enqueue_upload(call_, upload_, source, buffer, 0, bytes, number);
    }
    return {&buffer, 0, static_cast<std::uint32_t>(items.width()),
            static_cast<std::uint32_t>(flow.item_bytes()), items.size()};
  }

  Batch send(std::uint64_t number) {
    Batch batch{number * batch_, std::min(batch_, plan_.count - number * batch_)};
    for (Flow& flow : flows_) {
      (flow.output ? batch.outputs : batch.inputs).push_back(place(flow, number));
    }
    if (!plan_.inputs.empty()) order(call_, upload_, Queue::compute);
    return batch;
  }

  void fetch(std::uint64_t number) {
    const std::size_t slot = number % ring_size;
    const Queue last = plan_.outputs.empty() ? Queue::compute : download_;
    order(call_, Queue::compute, last);
    for (const Flow& flow : flows_) {
      if (!flow.output || flow.route == Route::absent || flow.route == Route::resident) continue;
      // For memory used in place this copies nothing, but OpenCL requires it before the host reads.
      const View items = part(flow, number);
      void* target = flow.route == Route::staged ? flow.pinned.at(slot).host()
                                                 : const_cast<void*>(items.data());
      enqueue_download(call_, last, flow.device.at(slot), 0, target,
                       items.size() * flow.item_bytes(), number);
    }
    if (number + ring_size < batches_ || must_wait()) done_.at(slot) = mark(call_, last);
  }

  void retire(std::uint64_t number) {
    const std::size_t slot = number % ring_size;
    check(done_.at(slot).wait(), "waiting for a batch");
    for (const Flow& flow : flows_) {
      if (!flow.output || flow.route != Route::staged) continue;
      const View items = part(flow, number);
      pending_.push_back({flow.staging(slot, items.size()),
                          Access::writable(items),
                          {flow.column.origin, flow.column.heights}});
    }
  }

  Call& call_;
  const StreamPlan& plan_;
  std::vector<Flow> flows_;
  std::vector<Conversion> pending_;
  std::uint64_t batch_ = 0;
  std::uint64_t batches_ = 0;
  std::uint64_t retired_ = 0;
  bool staged_ = false;
  Queue upload_ = Queue::compute;  // A single batch has nothing to overlap, and keeps to one queue.
  Queue download_ = Queue::compute;
  std::array<cl::Event, ring_size> done_;
  bool complete_ = false;
};

}  // namespace

Span span_of(const View& view) {
  const std::size_t size = scalar_size(view.scalar());
  return {Access::buffer(view), Access::offset(view) / size,
          static_cast<std::uint32_t>(view.stride() / size),
          static_cast<std::uint32_t>(item_size(view)), view.size()};
}

void check_context(const Call& call, const View& view) {
  const Buffer* buffer = Access::buffer(view);
  if (buffer != nullptr && &buffer->runtime() != &call.runtime()) {
    refuse("a pinned or device array belongs to another context");
  }
}

void stream(Call& call, const StreamPlan& plan, const std::function<void(const Batch&)>& work) {
  if (plan.count != 0) Stream(call, plan).run(work);
}

}  // namespace kerf::detail
