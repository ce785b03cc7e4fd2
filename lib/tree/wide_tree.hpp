#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/call.hpp"

namespace kerf::detail {

/// See cl/tree/wide_node.h.
inline constexpr Switch<std::uint32_t> lanes_switch{"LANES"};

/// The most bytes that a new WideTree may take.
std::uint64_t room_for_wide_tree(const Call& call);

/// A CPU's copy of one or more trees. It is made once enough rays have been cast to pay for it, and
/// is spare memory. Its owner replaces it with a new one whenever the trees change.
class WideTree {
 public:
  /// Counts the rays of a query, and returns the buffer or an empty one. `make` may be called, and
  /// takes time in proportion to `size`, which is in triangles.
  const Buffer& for_rays(Call& call, std::uint64_t rays, std::uint64_t size,
                         const std::function<Buffer()>& make);

  [[nodiscard]] std::uint64_t bytes() const { return rows_->size(); }

 private:
  std::shared_ptr<Buffer> rows_ = std::make_shared<Buffer>();
  std::uint64_t rays_ = 0;  // Since the last try.
};

/// The shape of a launch of cl/rays/wide_traversal.h.
struct WideLaunch {
  WideLaunch(const Call& call, std::uint64_t rays);

  /// The same kernel, but for what the traversal needs.
  [[nodiscard]] Kernel kernel(std::string_view file, std::string_view name,
                              const Variant& variant) const;

  std::uint32_t lanes;
  std::uint32_t count;
  std::uint32_t tile_size;
  std::uint64_t tiles;
};

}  // namespace kerf::detail
