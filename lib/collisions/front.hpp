#pragma once

// Searches the trees of many couples at once. See cl/collisions/front.cl and leaves.cl.

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "collisions/couple.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

/// The buffers in which one side of the couples lies.
struct Store {
  const Buffer& nodes;
  const Buffer& triangles;
  const Buffer& vertices;
  const Buffer& masks;
  std::uint32_t mask = 0xFFFFFFFF;
};

/// A pair of triangles, as in cl/collisions/couple.h.
struct Found {
  std::uint32_t couple = miss;
  std::uint32_t a = miss;
  std::uint32_t b = miss;
  std::uint32_t a_slot = miss;
  std::uint32_t b_slot = miss;
  std::array<std::uint32_t, 2> rank{};
  std::uint32_t unused = 0;

  explicit operator bool() const { return couple != miss; }

  /// By rank, and then by the triangles' numbers.
  [[nodiscard]] bool is_before(const Found& other) const;
};

/// Whose triangles the two sides of each couple are.
enum class Sides {
  two_meshes,
  one_mesh,  ///< Each pair counts once, and only if it shares more than an edge or a vertex.
  pieces,    ///< The same for two different pieces of one mesh.
};

/// Which of the pairs that meet comes first.
enum class MeetingOrder {
  none,
  by_number,
  by_place,  ///< Along x in the first's frame, and then by number. Most boxes need not be opened.
};

class Front {
 public:
  /// `triangles` is about how many the couples have in all, which sizes the lists.
  Front(Call& call, const Store& a, const Store& b, std::span<const CoupleRecord> couples,
        std::uint64_t triangles);

  /// The most couples that one Front should have.
  static std::size_t most_couples(const Call& call);

  using Taker = std::function<void(std::span<const Found>)>;

  /// Gives `take` every pair that meets, some at a time and in no order.
  void find_all_meeting(Sides sides, const Taker& take);

  [[nodiscard]] bool any_meets(Sides sides);

  /// For each couple, the first pair that meets, or none.
  [[nodiscard]] std::vector<Found> first_meeting(MeetingOrder order);

  /// For each couple, the first of the nearest pairs within its search_bound(), or none. A couple
  /// whose bound is kerf::miss is left out, and no other may have triangles that meet.
  [[nodiscard]] std::vector<Found> nearest(std::span<const std::uint32_t> bounds);

  [[nodiscard]] std::vector<CornerPair> corners_of(std::span<const Found> pairs);

 private:
  // A kernel, and what it takes after its counters.
  struct Stage {
    Kernel kernel;
    std::vector<Argument> more;
  };

  struct Search {
    Stage boxes;
    Stage sift;
    Stage test;
    Taker take;
    bool stops_early = false;
    bool dives = false;  // `boxes` then also takes its number of steps.
  };

  struct List {
    Buffer items;
    std::uint32_t room = 0;
    std::uint32_t count = 0;
  };

  [[nodiscard]] Kernel kernel(std::string_view file, std::string_view name) const;
  [[nodiscard]] Search meeting_search(Sides sides, MeetingOrder order, const Buffer& lowest) const;
  [[nodiscard]] std::vector<Found> best_of_each(Search search, List roots);
  void run(const Search& search, List roots);
  void descend(const Search& search, List front);
  [[nodiscard]] Stage boxes_stage(const Search& search, std::uint32_t count,
                                  const List& next) const;
  bool run_ahead(const Search& search, List& front);
  void empty_leaves(const Search& search);

  // Takes `from` through a stage in as many steps as `use` needs room for what comes out.
  void filter(const Stage& stage, const List& from, std::uint32_t work_items,
              std::uint32_t most_out, std::size_t bytes_out,
              const std::function<void(const List&)>& use);

  [[nodiscard]] List new_list(std::uint64_t wanted, std::size_t item_bytes);

  // What a launch has appended to its two lists.
  using Counts = std::array<std::uint32_t, 2>;

  // Returns where in `counters_` those of the next launches will be.
  std::uint64_t reserve_counts(std::uint32_t launches);
  void queue(const Stage& stage, std::uint64_t count, std::initializer_list<Argument> lists);
  Counts launch(const Stage& stage, std::uint64_t count, std::initializer_list<Argument> lists);

  Call& call_;
  std::uint32_t couple_count_;
  std::uint64_t triangles_;
  bool doubles_;
  Buffer couples_;
  std::vector<Argument> couple_arguments_;
  Buffer counters_;
  std::uint32_t next_counter_;
  List leaves_;
  Buffer none_;
  std::uint32_t longest_step_ = 0;
  bool stopped_ = false;
};

}  // namespace kerf::detail
