#pragma once

#include <cstdint>
#include <optional>

#include "kerf/point_set.hpp"
#include "neighbors/query_batch.hpp"
#include "primitives/list_writer.hpp"

namespace kerf::detail {

/// The fields of `neighbors`, in the order of write_neighbors.
Fields neighbor_fields(Neighbors& neighbors, const NeighborFields& wanted);

/// Finds the `k` nearest points within the radius of each query; a radius search is one with no
/// bound on k. It goes in steps that fit the memory limit, and each step may be a Call of its own.
class NeighborSearch {
 public:
  /// With a `batch_size`, each step replaces the lists with at most so many neighbours (or one
  /// query's). Without, each adds to them.
  NeighborSearch(Call& call, PointQueries queries, std::uint64_t k, NeighborLists& lists,
                 const NeighborFields& fields, std::optional<std::uint64_t> batch_size);

  [[nodiscard]] bool done() const { return writer_.done(); }

  /// The first query of the next step.
  [[nodiscard]] std::uint64_t next() const { return writer_.next(); }

  void step(Call& call);

  /// Rewinds to query `first` after a batch has failed.
  void restart_at(std::uint64_t first) {
    queries_.forget_batches();
    writer_.restart_at(first);
  }

 private:
  void step_in_registers(Call& call);
  void step_in_lists(Call& call);
  void sort(Call& call, const Lists& lists, Buffer& keys) const;
  void write(Call& call, const Lists& lists, const Buffer& keys, std::uint32_t slots);

  PointQueries queries_;
  std::uint32_t k_;
  std::optional<std::uint64_t> batch_size_;
  ListWriter writer_;
  std::uint32_t longest_ = 0;  ///< The longest list of the last count, if above FIRST_RUN.
};

/// Counts the points within the radius of each query.
void count_neighbors(Call& call, PointQueries& queries, Array<std::uint32_t>& counts);

}  // namespace kerf::detail
