#pragma once

#include <memory>

#include "collisions/cell_search.hpp"

namespace kerf::detail {

/// Decides whether two solids that meet share a ball that is wider than the tolerance, and then
/// measures the largest if that is wanted.
class BallSearch final : public Inquiry {
 public:
  /// It first looks beside `contact`: two triangles that meet, or a buried one twice.
  BallSearch(const PairFrame& of_pair, const CornerPair& contact, const ClashOptions& options);

  bool advance(const Answers& answers) override;

  /// Its radius is 0 unless it makes an overlap.
  [[nodiscard]] const Ball& best() const { return best_; }
  [[nodiscard]] bool decided() const { return decided_; }

 private:
  enum class Stage { by_crossing, by_faces, patches, cells };

  void seed_by_crossing();
  void seed_by_faces();
  void seed(const Double3& point);
  void take_seeds(const Answers& answers);
  bool advance_patches(const Answers& answers);
  bool advance_cells(const Answers& answers);
  bool begin_patches();
  bool begin_cells();
  bool begin_measuring();

  CornerPair contact_;
  const ClashOptions& options_;
  Room room_;
  Stage stage_ = Stage::by_crossing;
  Ball best_;
  bool measuring_ = false;
  bool decided_ = true;
  std::array<Double3, 4> seeds_{};
  std::unique_ptr<PatchSearch> patches_;
  std::unique_ptr<CellSearch> cells_;
};

}  // namespace kerf::detail
