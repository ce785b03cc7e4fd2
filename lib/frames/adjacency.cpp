#include "frames/adjacency.hpp"

#include <bit>

#include "primitives/sort.hpp"

namespace kerf::detail {

Adjacency::Adjacency(Call& call, const Buffer& vertices, std::uint32_t corner_count,
                     std::uint32_t vertex_total)
    : vertex_count(vertex_total) {
  constexpr std::string_view program = "frames/adjacency.cl";
  const std::uint64_t bytes = std::uint64_t{corner_count} * 4;
  const auto bits = static_cast<std::uint32_t>(32 - std::countl_zero(vertex_count));
  Buffer keys = call.allocate(bytes);
  const auto find_ends = [&] {
    call.launch({program, "edge_ends"}, corner_count, {vertices, vertex_count, corners, keys});
  };
  find_ends();
  sort_pairs(call, keys, corners, corner_count, bits);
  call.launch({program, "edge_starts"}, corner_count, {vertices, corners, keys});
  sort_pairs(call, keys, corners, corner_count, bits);

  const std::uint64_t borders = std::uint64_t{vertex_count} + 1;
  offsets = call.allocate(borders * 4);
  call.launch({program, "vertex_offsets"}, borders, {keys, corner_count, offsets});

  find_ends();
  opposite = call.allocate(bytes);
  const Buffer found = call.allocate(4);
  call.fill(found, 1, 0);
  call.launch({program, "pair_edges"}, corner_count,
              {vertices, vertex_count, corners, keys, offsets, opposite, found});
  crowded = call.read<std::uint32_t>(found) != 0;
}

}  // namespace kerf::detail
