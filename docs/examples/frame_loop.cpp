// Every hit of new rays on new heights, frame after frame. Two frames are in flight, so the host
// fills one and the bus uploads it while the device traces the other.

#include <array>
#include <cmath>
#include <cstdio>
#include <kerf/kerf.hpp>

namespace {

constexpr std::size_t side = 300;
constexpr std::size_t ray_count = 500;
constexpr int frame_count = 20;

// All that one frame needs, in pinned memory, made once.
struct Frame {
  explicit Frame(const kerf::Context& context)
      : heights(context, kerf::Memory::pinned, side * side),
        rays(context, kerf::Memory::pinned, ray_count),
        lists(context, kerf::Memory::pinned) {}

  kerf::Array<float> heights;
  kerf::Array<kerf::Ray> rays;
  kerf::HitLists lists;
  kerf::Pending updated;  // After the arrays, so that they outlive the calls that borrow them.
  kerf::Pending traced;
};

// A travelling wave, and rays that slant down through it.
void simulate(int time, Frame& frame) {
  float* heights = frame.heights.data();
  for (std::size_t i = 0; i < side * side; ++i) {
    heights[i] = 4 * std::sin(static_cast<float>(i % side + time) / 5);
  }
  for (std::size_t i = 0; i < ray_count; ++i) {
    frame.rays[i] = {{static_cast<float>(time), static_cast<float>(i) / 2, 5}, {20, 1, -1}};
  }
}

// Each ray goes from above the surface to below it, so it has an odd number of hits.
bool report(int time, const kerf::HitLists& lists) {
  std::printf("frame %d: %zu hits\n", time, lists.hits.size());
  for (std::size_t ray = 0; ray < lists.size(); ++ray) {
    if (lists[ray].size() % 2 == 0) return false;
  }
  return true;
}

}  // namespace

int main() try {
  const kerf::Context context;
  std::array<Frame, 2> frames{Frame(context), Frame(context)};
  simulate(0, frames[0]);
  kerf::HeightField ground(context, frames[0].heights, {side, side});

  for (int time = 0; time < frame_count + 2; ++time) {
    Frame& frame = frames[time % 2];
    frame.updated.wait();
    frame.traced.wait();
    if (time >= 2 && !report(time - 2, frame.lists)) return 1;
    if (time >= frame_count) continue;
    simulate(time, frame);
    frame.updated = ground.update_heights_async(frame.heights);
    frame.traced = ground.all_hits_async(frame.rays, frame.lists);
  }
  return 0;
} catch (const kerf::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
