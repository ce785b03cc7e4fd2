#pragma once

// A section takes as many planes at once as fit on the device. These are the steps of such a batch.

#include <cstdint>
#include <span>
#include <vector>

#include "kerf/sections.hpp"
#include "sections/planes.hpp"
#include "sections/records.hpp"
#include "sections/subject.hpp"

namespace kerf::detail {

/// A batch throws this before it has added to the results.
struct TooManyPlanes {};

template <class T>
View as_words(std::span<T> items) {
  return {items.data(), Scalar::uint32, items.size_bytes() / 4, 1, 4};
}

struct PlaneBatch {
  Call& call;
  const SectionSubject& subject;
  const SectionNormal& normal;
  SortedPlanes planes;

  /// Bytes that are left free, for the staging of copies.
  std::uint64_t spare = 0;

  /// Those that may be cut. The kernels know a placement by its place here.
  std::vector<const PlacedShape*> shapes{};
  Buffer placement_records{};
  Buffer plane_records{};

  /// Gives up the batch unless it `fits`. With a single plane, that is an error.
  void require(bool fits) const;

  /// Device memory, or the batch is given up.
  [[nodiscard]] Buffer allocate(std::uint64_t bytes) const;

  template <class T>
  [[nodiscard]] Buffer upload(const std::vector<T>& items) const {
    Buffer buffer = allocate(items.size() * sizeof(T));
    const View words = as_words(std::span(items));
    copy_items(call, words, Access::view(buffer, Scalar::uint32, words.size(), 1));
    return buffer;
  }

  template <class T>
  void download(const Buffer& buffer, std::span<T> items) const {
    const View words = as_words(items);
    copy_items(call, Access::view(buffer, Scalar::uint32, words.size(), 1),
               Access::writable(words));
  }

  /// The 32-bit running totals of `count` counts. Their 64-bit sum goes to `sum`.
  [[nodiscard]] Buffer running_totals(const Buffer& counts, std::uint64_t count,
                                      const Buffer& sum) const;

  [[nodiscard]] Kernel kernel(std::string_view file, std::string_view name,
                              Work work = Work::even) const {
    return {file, name, Unit::item, Variant().with(doubles_switch, subject.doubles), 256, work};
  }
};

/// See cl/sections/steps.h.
struct LinkedCuts {
  Buffer cuts;
  std::uint32_t count = 0;
  Buffer steps{};
  Buffer ends{};
  Buffer run_ends{};
  std::uint32_t segments = 0;
  std::uint32_t runs = 0;
};

struct RankedChains {
  Buffer runs;
  Buffer windows;
  Buffer chains;
  std::vector<ChainRecord> on_host;  ///< A copy of those.
};

/// The loops of some planes, as in Sections.
struct LoopTable {
  std::vector<std::uint64_t> loop_offsets = {0};
  std::vector<std::uint64_t> point_offsets = {0};
  std::vector<std::uint8_t> closed;
  std::vector<double> area;
  std::vector<std::uint32_t> outline;
  std::vector<std::uint32_t> instance;
};

/// Also fills the batch's shapes and records.
LinkedCuts find_cuts(PlaneBatch& batch);

RankedChains rank_chains(const PlaneBatch& batch, const LinkedCuts& cuts);

/// Adds the batch's planes and loops to `table`, and its points to `sections`. `growth` is the
/// ratio of all planes to those that are then done.
void write_loops(const PlaneBatch& batch, LinkedCuts cuts, RankedChains chains, LoopTable& table,
                 Sections& sections, double growth);

}  // namespace kerf::detail
