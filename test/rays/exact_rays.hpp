#pragma once

// Where a line meets triangles, in exact integers. It shares no code or formula with the kernels.

#include <gmpxx.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "support/ray_answers.hpp"

namespace kerf::test {

// In units of the least float, or the least double.
using BigPoint = std::array<mpz_class, 3>;

template <class Real>
mpz_class big(Real x) {
  using Limits = std::numeric_limits<Real>;
  return mpz_class(mpq_class(mpq_class(x) << (Limits::digits - Limits::min_exponent)));
}

template <class Real>
BigPoint big(const std::array<Real, 3>& p) {
  return {big(p[0]), big(p[1]), big(p[2])};
}

inline BigPoint operator-(const BigPoint& p, const BigPoint& q) {
  return {p[0] - q[0], p[1] - q[1], p[2] - q[2]};
}

inline BigPoint big_cross(const BigPoint& p, const BigPoint& q) {
  return {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
}

inline mpz_class big_dot(const BigPoint& p, const BigPoint& q) {
  return p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
}

struct BigTriangle {
  template <class Corner>
  explicit BigTriangle(const Corner* corners)
      : a(big(corners[0])),
        ab(big(corners[1]) - a),
        ac(big(corners[2]) - a),
        normal(big_cross(ab, ac)) {}

  BigPoint a, ab, ac, normal;
};

struct Meeting {
  std::uint32_t triangle;
  int side;
  std::array<bool, 3> weighs;
  mpq_class t;
};

// Solves o + t d = a + u ab + v ac by Cramer's rule.
inline std::optional<Meeting> meet(const BigPoint& o, const BigPoint& d,
                                   const BigTriangle& triangle, std::uint32_t number) {
  const mpz_class whole = -big_dot(d, triangle.normal);
  const int side = sgn(whole);
  if (side == 0) return {};
  const BigPoint offset = o - triangle.a;
  const BigPoint moment = big_cross(offset, d);
  const mpz_class u = big_dot(triangle.ac, moment);
  const mpz_class v = -big_dot(triangle.ab, moment);
  const mpz_class rest = whole - u - v;
  if (sgn(u) == -side || sgn(v) == -side || sgn(rest) == -side) return {};
  mpq_class t(big_dot(offset, triangle.normal), whole);
  t.canonicalize();
  return Meeting{number, side, {rest != 0, u != 0, v != 0}, t};
}

// Whether both are at one point, from one side, on a vertex or an edge that both triangles have.
template <class Corner>
bool are_one_hit(const std::vector<Corner>& soup, const Meeting& one, const Meeting& other) {
  if (one.side != other.side || one.t != other.t) return false;
  const Corner* theirs = &soup[3 * std::size_t{other.triangle}];
  for (std::size_t k = 0; k < 3; ++k) {
    const Corner& corner = soup[3 * std::size_t{one.triangle} + k];
    if (one.weighs.at(k) && std::count(theirs, theirs + 3, corner) == 0) return false;
  }
  return one.weighs != std::array{true, true, true};
}

inline std::vector<std::uint32_t> sorted_triangles(const std::vector<Hit>& hits) {
  std::vector<std::uint32_t> numbers = triangles_of(hits);
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

// By triangle number. `merged` is what all_hits() keeps of `met`.
struct ExactLine {
  std::vector<Meeting> meetings;
  std::vector<std::uint32_t> met;
  std::vector<std::uint32_t> merged;
};

template <class Real>
ExactLine exact_line(const std::vector<std::array<Real, 3>>& soup,
                     const std::vector<BigTriangle>& triangles, const BasicRay<Real>& ray) {
  const BigPoint o = big(ray.origin);
  const BigPoint d = big(ray.direction);
  ExactLine line;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    const std::optional<Meeting> meeting = meet(o, d, triangles[i], i);
    if (!meeting) continue;
    const auto same = [&](const Meeting& lower) { return are_one_hit(soup, *meeting, lower); };
    if (std::none_of(line.meetings.begin(), line.meetings.end(), same)) line.merged.push_back(i);
    line.met.push_back(i);
    line.meetings.push_back(*meeting);
  }
  return line;
}

}  // namespace kerf::test
