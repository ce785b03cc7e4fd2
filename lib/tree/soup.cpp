#include "tree/soup.hpp"

#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// As in cl/tree/soup.cl.
constexpr std::uint32_t tile_triangles = 512;

Kernel soup_kernel(const Call& call, std::string_view name, Unit unit = Unit::item) {
  const bool serial = call.choices().serial_tiles && unit == Unit::tile;
  return {"tree/soup.cl", name, unit, {}, serial ? 1U : 256U};
}

void allocate_vertices(Call& call, MeshArrays& arrays, std::uint64_t count, bool doubles) {
  arrays.vertices = call.allocate(count * 16);
  if (doubles) arrays.doubles = call.allocate(count * 24);
}

}  // namespace

std::uint32_t share_vertices(Call& call, MeshArrays& soup, std::uint32_t count) try {
  if (count < tile_triangles) return 0;
  MeshArrays shared{call.allocate(std::uint64_t{count} * 16)};
  const Buffer sources = call.allocate(std::uint64_t{count} * 12);
  const Buffer total = call.allocate(4);
  call.fill(total, 1, 0);
  call.launch(
      soup_kernel(call, "share_vertices", Unit::tile), divide_up(count, tile_triangles),
      {soup.triangles, count, soup.vertices, soup.doubles, shared.triangles, sources, total});
  const auto distinct = call.read<std::uint32_t>(total);
  if (distinct / 2 > count) return 0;
  allocate_vertices(call, shared, distinct, static_cast<bool>(soup.doubles));
  call.launch(soup_kernel(call, "gather_vertices"), distinct,
              {sources, soup.vertices, soup.doubles, shared.vertices, shared.doubles});
  call.finish();
  soup = std::move(shared);
  return distinct;
} catch (const Error& error) {
  if (error.code() != ErrorCode::out_of_memory) throw;
  return 0;
}

void spread_vertices(Call& call, MeshArrays& soup, std::uint32_t count) {
  MeshArrays own;
  allocate_vertices(call, own, std::uint64_t{count} * 3, static_cast<bool>(soup.doubles));
  call.launch(soup_kernel(call, "spread_vertices"), count,
              {soup.triangles, soup.vertices, soup.doubles, own.vertices, own.doubles});
  call.finish();
  own.triangles = std::move(soup.triangles);
  soup = std::move(own);
}

void index_own_vertices(Call& call, const MeshArrays& soup, std::uint32_t count) {
  call.launch(soup_kernel(call, "index_own_vertices"), count, {soup.triangles});
  call.finish();
}

}  // namespace kerf::detail
