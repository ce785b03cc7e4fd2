#pragma once

#include <cstdint>
#include <vector>

#include "assembly/part_store.hpp"

namespace kerf::detail {

/// What cl/assembly/solid.h needs to know of each part. It is worked out at the first query that
/// needs it, once for each part.
class PartSolids {
 public:
  /// Examines the parts that have been added since the last time.
  void prepare(Call& call, const PartStore& parts);

  void forget(std::uint32_t part);

  /// Whether some part is too open to be judged by its crossings.
  [[nodiscard]] bool needs_angles() const { return with_moments_ != 0; }

  [[nodiscard]] bool is_solid(std::uint32_t part) const {
    return examined_[part].solid.moments == miss && examined_[part].solid.edges == miss;
  }

  [[nodiscard]] const Buffer& table() const { return table_; }
  [[nodiscard]] const Buffer& derived() const { return derived_.buffer(); }
  [[nodiscard]] std::uint64_t bytes() const { return table().size() + derived().size(); }

 private:
  // As in the kernel.
  struct Solid {
    Float3 low{};
    Float3 high{};
    std::uint32_t turns = miss;
    std::uint32_t moments = miss;
    std::uint32_t edges = miss;
    std::uint32_t edge_count = 0;
  };

  struct Examined {
    Solid solid;
    Arena::Range range;  // Of its turns, its moments or its edges.
  };

  [[nodiscard]] Examined examine(Call& call, const Part& part, MeshState& mesh);

  Arena derived_;
  std::vector<Examined> examined_;
  std::size_t with_moments_ = 0;
  Buffer table_;
  std::size_t in_table_ = 0;
};

}  // namespace kerf::detail
