#pragma once

// The queries of a search in a point set, and how batches of them reach the kernels.

#include <cstdint>
#include <memory>
#include <vector>

#include "arrays/stream.hpp"
#include "kerf/point_set.hpp"
#include "tree/point_tree.hpp"

namespace kerf::detail {

inline constexpr std::string_view neighbor_pairs_program = "neighbors/pairs.cl";
inline constexpr std::string_view neighbor_lists_program = "neighbors/lists.cl";

/// As in cl/neighbors/traversal.h.
enum class QuerySource : std::uint32_t { separate, by_number, in_z_order };

/// All the queries of a search, checked. It keeps the tree as it was, whatever updates follow.
class PointQueries {
 public:
  PointQueries(Call& call, std::shared_ptr<const PointTree> tree, const Double3& origin,
               const Queries& queries, const Radius& radius);

  [[nodiscard]] const PointTree& tree() const { return *tree_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The most neighbours that a query can have.
  [[nodiscard]] std::uint32_t candidates() const;

  /// Whether every query is known to have all candidates() within its radius.
  [[nodiscard]] bool all_in_reach() const;

  /// How many queries to take at once from number `first` on, if each needs `scratch` bytes.
  [[nodiscard]] std::uint64_t batch_size(const Call& call, std::uint64_t first,
                                         std::uint64_t scratch) const;

  /// The fraction that `count` queries are of those from number `first` on.
  [[nodiscard]] double share(std::uint64_t first, std::uint64_t count) const {
    return static_cast<double>(count) / static_cast<double>(size_ - first);
  }

  /// Drops data cached by earlier batches, since a failed batch may have left it incomplete.
  void forget_batches() { positions_ = {}; }

 private:
  friend class QueryBatch;

  std::shared_ptr<const PointTree> tree_;
  QuerySource source_ = QuerySource::separate;
  std::uint64_t size_ = 0;
  Column points_;
  View radii_;
  float radius_ = 0;
  Buffer positions_;  ///< Each point's position in Z-order, computed on first use.
};

/// Queries `first` to `first + count - 1` on the device, scheduled in Z-order: work-items that run
/// together then traverse the same part of the tree.
class QueryBatch {
 public:
  QueryBatch(Call& call, PointQueries& all, std::uint64_t first, std::uint64_t count);

  /// Runs a kernel over the queries. `more` follows its SEARCH_PARAMETERS.
  void launch(std::string_view file, std::string_view name, const Variant& variant,
              const std::vector<Argument>& more) const;

  /// Writes each query's number of neighbours, up to `most`. See count_neighbors for `longest`.
  void count(std::uint32_t most, const Span& counts, const Buffer& longest) const;

 private:
  void schedule_separate();
  void schedule_by_number(Buffer& positions);

  Call& call_;
  const PointQueries& all_;
  std::uint64_t first_;
  std::uint32_t count_;
  Resident points_;
  Resident radii_;
  Buffer schedule_;
};

}  // namespace kerf::detail
