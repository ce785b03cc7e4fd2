#include "collisions/skin.hpp"

#include <algorithm>

#include "collisions/front.hpp"
#include "collisions/host_part.hpp"
#include "collisions/polygon.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t pieces_at_once = 1U << 18;

// What is left after this many pieces to a triangle stays in the skin.
constexpr std::size_t pieces_to_a_triangle = 256;

bool crosses_itself(Call& call, const PartStore& parts, const Part& part) {
  const PosedMember member = member_at(part, identity_pose);
  const CoupleRecord couple(member, member);
  const Buffer no_masks;
  const Store store{parts.nodes(), parts.triangles(), parts.vertices(), no_masks};
  return Front(call, store, store, {&couple, 1}, part.mesh->facts().triangle_count)
      .any_meets(Sides::one_mesh);
}

double inradius_of(const Corners& t) {
  const Double3 u = minus3(t[1], t[0]);
  const Double3 v = minus3(t[2], t[0]);
  return length3(cross3(u, v)) / (length3(u) + length3(v) + length3(minus3(u, v)));
}

// Each piece of a triangle is lifted off it to either side. If the lifted piece meets no face, its
// middle speaks for all of it. Otherwise it is cut where it meets one.
class Skinner {
 public:
  Skinner(Call& call, AssemblyState& assembly, std::uint32_t number)
      : call_(call),
        part_(assembly.parts().at(number)),
        on_host_(call, part_),
        prober_(call, assembly,
                std::array{Target{part_.place(), part_.place(), no_stretch, 1, number}}),
        lift_(0x1p-20 * part_.bounds.reach() + earlier_rounding_of(part_)),
        slots_(on_host_.slots_in_order()),
        is_cut_(slots_.size()) {}

  // A soup, or nothing if no face is buried. Its order does not depend on the part's tree.
  [[nodiscard]] std::vector<Float3> skin() {
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      const Corners corners = on_host_.corners(slots_[i]);
      const Double3 normal = unit_normal_of(corners);
      if (normal != Double3{}) waiting_.push_back({corners, scaled3(lift_, normal), i});
      if (waiting_.size() == pieces_at_once || i + 1 == slots_.size()) settle_waiting();
    }
    if (std::ranges::count(is_cut_, true) == 0) return {};
    std::vector<Float3> soup;
    const auto add = [&](const Corners& corners) {
      for (const Double3& corner : corners) soup.push_back(in_floats(corner));
    };
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (!is_cut_[i]) add(on_host_.corners(slots_[i]));
    }
    for (const Piece& piece : bare_) {
      if (is_cut_[piece.source]) add(piece.corners);
    }
    return soup;
  }

  [[nodiscard]] bool met_a_sheet() const { return met_a_sheet_; }

 private:
  struct Piece {
    Corners corners;
    Double3 lift;
    std::uint32_t source;  // In `slots_`.
    bool is_whole = true;
  };

  static Corners shifted(Corners corners, const Double3& shift) {
    for (Double3& corner : corners) corner = plus3(corner, shift);
    return corners;
  }

  void settle_waiting() {
    for (std::size_t left = pieces_to_a_triangle * std::max<std::size_t>(waiting_.size(), 256);
         !waiting_.empty() && waiting_.size() <= left;) {
      left -= waiting_.size();
      const ProgressScope scope(call_.advance(), 0.01);
      settle(std::exchange(waiting_, {}));
      call_.checkpoint();
    }
    for (const Piece& piece : std::exchange(waiting_, {})) keep(piece);
  }

  void keep(const Piece& piece) {
    if (!piece.is_whole) bare_.push_back(piece);
  }

  void settle(const std::vector<Piece>& pieces) {
    std::vector<PointProbe> middles;
    std::vector<TriangleProbe> lifted;
    for (const Piece& piece : pieces) {
      for (const double side : {1.0, -1.0}) {
        const Corners t = shifted(piece.corners, scaled3(side, piece.lift));
        middles.push_back({0, in_floats(centroid_of(t))});
        lifted.push_back({0, {in_floats(t[0]), in_floats(t[1]), in_floats(t[2])}});
      }
    }
    std::vector<PointAnswer> at_middle(middles.size());
    std::vector<std::uint32_t> met(lifted.size());
    prober_.ask_points(words_of(middles), words_of(at_middle));
    prober_.ask_triangles(words_of(lifted), words_of(met));
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto is_in_air = [&](std::size_t k) {
        return met[k] == miss && !at_middle[k].is_inside();
      };
      const std::size_t front = 2 * i;
      const std::size_t back = front + 1;
      // Beside an edge, a splinter of any solid may seem so.
      met_a_sheet_ |= !at_middle[front].is_inside() && !at_middle[back].is_inside() &&
                      inradius_of(pieces[i].corners) > 4 * lift_;
      if (is_in_air(front) || is_in_air(back)) {
        keep(pieces[i]);
      } else if (met[front] == miss && met[back] == miss) {
        is_cut_[pieces[i].source] = true;
      } else if (met[back] == miss || (met[front] != miss && at_middle[back].is_inside())) {
        cut(pieces[i], shifted(on_host_.corners(met[front]), scaled3(-1, pieces[i].lift)));
      } else {
        cut(pieces[i], shifted(on_host_.corners(met[back]), pieces[i].lift));
      }
    }
  }

  // It leaves a crack that is narrower than the lift.
  void cut(const Piece& piece, const Corners& obstacle) {
    polygon_.corners.assign(piece.corners.begin(), piece.corners.end());
    polygon_.subtract(obstacle, {lift_ / 4, lift_ / 4, lift_ / 2}, [&](const Polygon::Points& p) {
      for (std::size_t k = 2; k < p.size(); ++k) {
        waiting_.push_back({{p[0], p[k - 1], p[k]}, piece.lift, piece.source, false});
      }
    });
  }

  Call& call_;
  const Part& part_;
  HostPart on_host_;
  Prober prober_;
  double lift_;
  std::vector<std::uint32_t> slots_;
  std::vector<bool> is_cut_;  // Whether some of the triangle is buried.
  std::vector<Piece> waiting_;
  std::vector<Piece> bare_;
  Polygon polygon_;
  bool met_a_sheet_ = false;
};

}  // namespace

void seek_skin(Call& call, AssemblyState& assembly, std::uint32_t number, bool has_many_shells) {
  const Part& part = assembly.parts().at(number);
  if (part.skin_was_sought) return;
  const ProgressScope scope(call.advance(), 0.02);
  if (!has_many_shells && !crosses_itself(call, assembly.parts(), part)) {
    return assembly.set_skin(call, number, {}, false);
  }
  Skinner skinner(call, assembly, number);
  const std::vector<Float3> soup = skinner.skin();
  assembly.set_skin(call, number, soup, skinner.met_a_sheet());
}

}  // namespace kerf::detail
