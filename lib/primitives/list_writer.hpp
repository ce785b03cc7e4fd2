#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "arrays/results.hpp"

namespace kerf::detail {

/// Consecutive lists whose lengths are known, with fewer than 2^32 items in all.
struct Lists {
  std::uint32_t rows = 0;
  std::uint64_t items = 0;
  Span ends{};  ///< If null, the lists are equally long.
  std::uint64_t base = 0;

  /// A kernel's LISTS (see cl/primitives/lists.h), followed by `more`.
  [[nodiscard]] std::vector<Argument> arguments(std::initializer_list<Argument> more) const;
};

/// Writes a list for each of `rows` queries, where the lengths are not known beforehand:
///
///     while (!writer.done()) {
///       if (writer.needs_counts()) writer.take_counts(call, count_next_rows(), rows);
///       const Lists lists = writer.cut(call, most_items);
///       writer.write(call, lists, [&](const Batch& items) { launch_the_fill(lists, items); });
///     }
///
/// It keeps nothing of a Call, so each round may be a call of its own.
class ListWriter {
 public:
  /// Queues the launches that write a batch of items, numbered from the start of their Lists, to
  /// `Batch::outputs`: a span for each field.
  using Fill = std::function<void(const Batch&)>;

  enum class Keep {
    all,             ///< The results get every list, in as little storage as can be foreseen.
    all_with_spare,  ///< The same, with room for a next frame that has somewhat more items.
    last_write,      ///< Each write() replaces the results, which the caller takes in between.
  };

  /// Empties the results.
  ListWriter(Call& call, Array<std::uint64_t>& offsets, Fields fields, std::uint64_t rows,
             Keep keep);

  [[nodiscard]] bool done() const { return next_ == rows_; }

  /// The first row that is not yet written.
  [[nodiscard]] std::uint64_t next() const { return next_; }

  /// The items that are in the results.
  [[nodiscard]] std::uint64_t items() const { return items_; }

  /// Whether every list that was counted is written.
  [[nodiscard]] bool needs_counts() const { return next_ == counted_.first + counted_.rows; }

  /// Scans the 32-bit lengths of the next `rows` lists, and makes room for them. Waits for the
  /// device.
  void take_counts(Call& call, const Buffer& counts, std::uint64_t rows);

  /// Makes room for the next `rows` lists, which have `items` in all.
  void expect(Call& call, std::uint64_t rows, std::uint64_t items);

  /// Takes the next counted lists: as many as fit in `most_items`, but at least one.
  [[nodiscard]] Lists cut(Call& call, std::uint64_t most_items);

  /// Adds the next lists to the results.
  void write(Call& call, const Lists& lists, const Fill& fill);

  /// With `last_write`, discards what a failed round has counted or written from row `first` on.
  void restart_at(std::uint64_t first);

  // The steps of write(), for a query that saves launches by scanning straight into the offsets.

  /// Where each row's list ends: all offsets but the first.
  [[nodiscard]] View ends() const { return View(offsets_).slice(1, rows_); }

  /// How many items the fields can take without allocating.
  [[nodiscard]] std::uint64_t room() const;

  /// Writes `count` items after items(). It may be repeated, as when `count` was a guess.
  void fill_items(Call& call, std::uint64_t count, const Fill& fill);

  /// Accepts the next `rows` lists, and the first `count` items that were filled.
  void accept(Call& call, std::uint64_t rows, std::uint64_t count);

 private:
  // Lists whose lengths are scanned. They may take several writes.
  struct Counted {
    std::uint64_t first = 0;
    std::uint64_t rows = 0;
    std::uint64_t items = 0;
    Buffer ends;
    std::vector<std::uint64_t> host_ends;  // Read only if they must be cut.
  };

  Array<std::uint64_t>& offsets_;
  Fields fields_;
  std::uint64_t rows_;
  Keep keep_;
  Counted counted_;
  std::uint64_t next_ = 0;
  std::uint64_t items_ = 0;
};

}  // namespace kerf::detail
