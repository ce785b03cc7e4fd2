#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kerf/point_set.hpp"
#include "neighbors/query_batch.hpp"

namespace kerf::detail {

/// Finds the `k` nearest points in reach of each query; a radius search is one with no bound on k.
/// It goes in steps that fit the memory limit, and holds nothing of the device's turn between them.
class NeighborSearch {
 public:
  /// With a `batch_size`, each step replaces the lists with at most so many neighbours (or one
  /// query's). Without, each adds to them.
  NeighborSearch(Call& call, PointQueries queries, std::uint64_t k, NeighborLists& lists,
                 const NeighborFields& fields, std::optional<std::uint64_t> batch_size);

  [[nodiscard]] bool done() const { return next_ == queries_.size(); }

  /// The first query of the next step.
  [[nodiscard]] std::uint64_t next() const { return next_; }

  void step(Call& call);

  /// Takes back a batch that failed.
  void restart_at(std::uint64_t first) {
    queries_.forget_batches();
    counted_ = {};
    counted_.first = next_ = first;
  }

 private:
  /// One step's lists, as LISTS in cl/neighbors/pairs.cl. With no `ends`, each has k.
  struct Piece {
    std::uint32_t rows = 0;
    std::uint64_t pairs = 0;
    Span ends{};
    std::uint64_t base = 0;
  };

  /// Queries whose neighbours are counted, but too many to collect at once.
  struct Counted {
    std::uint64_t first = 0;
    std::uint64_t rows = 0;
    std::uint64_t pairs = 0;
    std::uint32_t longest = 0;
    Buffer ends;
    std::vector<std::uint64_t> host_ends;  ///< Read once they must be cut into pieces.
  };

  void step_in_registers(Call& call);
  void step_in_lists(Call& call);
  void count(Call& call, const QueryBatch& batch, std::uint64_t rows);
  [[nodiscard]] Piece cut(Call& call);
  void sort(Call& call, const Piece& piece, Buffer& keys) const;

  std::vector<Column> resize(Call& call, std::uint64_t pairs, std::uint64_t reserve) const;
  void expect(Call& call, std::uint64_t rows, std::uint64_t pairs) const;
  void write(Call& call, const Piece& piece, const Buffer& keys, std::uint32_t slots);

  PointQueries queries_;
  std::uint32_t k_;
  NeighborLists& lists_;
  NeighborFields fields_;
  std::optional<std::uint64_t> batch_size_;
  Counted counted_;
  std::uint64_t next_ = 0;
  std::uint64_t pairs_ = 0;  ///< In the lists, from earlier steps.
};

/// The number of points in reach of each query.
void count_neighbors(Call& call, PointQueries& queries, Array<std::uint32_t>& counts);

}  // namespace kerf::detail
