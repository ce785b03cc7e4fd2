#pragma once

// All that a host needs between Open CASCADE and kerf.

#include <compare>
#include <gp_Lin.hxx>
#include <gp_Pnt.hxx>
#include <gp_Trsf.hxx>
#include <kerf/assembly.hpp>
#include <set>
#include <span>
#include <vector>

#include "model.hpp"

/// A face of a body, or none.
struct Face {
  std::uint32_t body = kerf::miss;
  int number = 0;

  explicit operator bool() const { return number != 0; }
  auto operator<=>(const Face&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct Pick {
  Face face;
  double distance = HUGE_VAL;
};

/// A point of an edge of a body. The edge is 0 for none.
struct EdgePoint {
  std::uint32_t body = kerf::miss;
  int edge = 0;
  gp_Pnt point;
};

/// A face's thinnest wall, and the face on the other side of that.
struct Wall {
  double thickness = HUGE_VAL;
  int opposite = 0;
};

/// A model as a kerf::Assembly. The model must outlive it.
class Host {
 public:
  Host(const kerf::Context& context, const Model& model);

  /// The first face on each line of sight.
  [[nodiscard]] std::vector<Pick> pick(std::span<const gp_Lin> sights) const;
  [[nodiscard]] Pick pick(const gp_Lin& sight) const { return pick({&sight, 1}).front(); }

  /// Places a body at `offset` from where the model has it.
  void drag(std::uint32_t body, const gp_Trsf& offset);
  void hide(std::uint32_t body);
  void show(std::uint32_t body);

  /// The faces that meet a region, behind others or not.
  [[nodiscard]] std::set<Face> faces_in(const kerf::Region& band) const;

  /// The point of an edge that seems nearest to a line of sight, within half a degree.
  [[nodiscard]] EdgePoint snap(const gp_Lin& sight) const;

  /// For each face of a part, from face 1 on.
  [[nodiscard]] std::vector<Wall> walls(std::uint32_t part) const;

  /// The bodies that overlap, touch, or are at most `clearance` apart.
  [[nodiscard]] std::vector<kerf::Clash> clashes(double tolerance, double clearance) const;

 private:
  [[nodiscard]] Face face_at(std::uint32_t instance, std::uint32_t triangle) const;

  const Model& model_;
  kerf::Assembly assembly_;
};
