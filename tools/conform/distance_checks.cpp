#include <stdexcept>

#include "conform/checks.hpp"
#include "conform/plain_distances.hpp"
#include "conform/scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

Table closest_table() {
  return {"closest_points", "point", {"triangle", "distance", "x", "y", "z"}};
}

Row closest_record(const ClosestPoint& c) {
  return {static_cast<double>(c.triangle), c.distance, c.point[0], c.point[1], c.point[2]};
}

Answer closest_answer(const ClosestPoints& found) {
  const auto triangle = found.triangle.to_vector();
  const auto distance = found.distance.to_vector();
  const auto point = found.point.to_vector();
  Table table = closest_table();
  for (std::size_t i = 0; i < triangle.size(); ++i) {
    table.rows.push_back(closest_record({triangle[i], distance.at(i), point.at(i)}));
  }
  return {table};
}

// With a `rounding` of 0, the plain loop's bits. With more, the true distance to that share of the
// scene's size, and the triangle and its point wherever no other triangle is about as near.
Table plain_closest_table(const Soup& soup, const Soup& points, float reach, double rounding) {
  Table table = closest_table();
  const std::vector<ClosestPoint> plain = plain_closest(soup, points, reach);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Row& row = table.rows.emplace_back(closest_record(plain[i]));
    if (rounding == 0) continue;
    table.slack.emplace_back(row.size());
    const double least = reference_distance(points[i], soup);
    const double size = 2 + least;
    if (std::abs(least - reach) < 0x1p-19 * size) table.unclear.insert(i);
    if (!plain[i]) continue;
    std::size_t rivals = 0;
    for (std::size_t k = 0; k < soup.size() / 3; ++k) {
      rivals += CornersFrom(points[i], soup, k).distance() < least + 0x1p-19 * size ? 1 : 0;
    }
    const double point = rivals > 1 ? HUGE_VAL : 0x1p-18 * size;
    row[1] = least;
    table.slack.back() = {rivals > 1 ? HUGE_VAL : 0, rounding * size, point, point, point};
  }
  return table;
}

double float_rounding(const Trial& trial) { return trial.loose() ? 0x1p-19 : 0; }

// At corners, on edges, just beside them and anywhere, all with 20 binary places.
Soup hard_queries(const Soup& soup, std::size_t count) {
  Dice dice(1);
  Soup points(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Float3 on = on_triangle(&soup[3 * dice.below(soup.size() / 3)], i % 2 == 0 ? 0 : 0.5F, 0);
    points[i] = step(on, std::array{0.0F, 0x1p-18F, 0.1F, 1.0F, 9.0F}.at(i % 5), dice.point(1));
  }
  return snapped(points, 20);
}

void expect_closest(Trial& trial, const std::string& label, const Mesh& mesh, const Soup& soup,
                    const Soup& points, const DistanceOptions& options = {}) {
  ClosestPoints found(trial.context(), Memory::device);
  mesh.closest_points_async(points, found, options).wait();
  trial.expect(label, closest_answer(found), [&] {
    return Answer{plain_closest_table(soup, points, static_cast<float>(options.max_distance),
                                      float_rounding(trial))};
  });
}

void distances_closest(Trial& trial) {
  const Soup soup = hard_soup(trial.sized(9, 1));
  Soup points = hard_queries(soup, trial.sized(701, 9));
  append(points, {{0, NAN, 0}, {endless, 0, 0}});
  Mesh mesh(trial.context(), soup);
  expect_closest(trial, "a hard soup", mesh, soup, points);
  expect_closest(trial, "within reach", mesh, soup, points, {.max_distance = 0.0625});
  const Masked masked(soup);
  mesh.set_masks(masked.masks);
  expect_closest(trial, "masked", mesh, masked.seen, points, {.mask = Masked::mask});
  for (const std::size_t count : {0, 1, 5}) {
    const Soup few(soup.data(), soup.data() + 3 * count);
    mesh.assign(few);
    expect_closest(trial, std::to_string(count) + " triangles", mesh, few,
                   hard_queries(soup, 3 + count));
  }
}

// With little memory, the mesh is built piece by piece.
void distances_large_mesh(Trial& trial) {
  const Soup soup = workloads::soup(lumpy_ball(trial.sized(53, 8)));
  expect_closest(trial, "a large ball", Mesh(trial.context(), soup), soup,
                 hard_queries(soup, trial.sized(67, 3)));
}

// Each is asked alone, from where its faces and edges are hardest to tell apart: level with a
// corner.
void distances_needles(Trial& trial) {
  Dice dice(3);
  Mesh mesh(trial.context(), Soup());
  for (int round = 0; round < trial.sized(42, 2); ++round) {
    const Soup soup = thin_triangle<float>(1 << round % 7, dice);
    Soup points(trial.sized(60, 3));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Float3 along = step(soup[(i + 1) % 3], -1, soup[i % 3]);
      const Float3 any = dice.point(1);
      const Float3 across{along[1] * any[2] - along[2] * any[1],
                          along[2] * any[0] - along[0] * any[2],
                          along[0] * any[1] - along[1] * any[0]};
      points[i] = step(soup[i % 3], 1, i % 2 == 0 ? across : dice.point(90));
    }
    mesh.assign(soup);
    const ClosestPoints found = mesh.closest_points(points);
    trial.expect("a needle", {column_table("closest_points", "point", found.distance)}, [&] {
      Table table = column_table("closest_points", "point", found.distance);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const CornersFrom corners(points[i], soup, 0);
        table.rows[i] = {corners.distance()};
        table.slack.push_back({0x1p-21 * corners.farthest()});
      }
      return Answer{table};
    });
  }
}

// The points have so few bits that each is on a triangle or well off it.
bool is_inside(const Soup& soup, const Float3& point) {
  return reference_distance(point, soup) < 1e-14 || std::abs(reference_winding(point, soup)) > 0.5;
}

// `soup` has the same inside as the mesh.
void expect_inside_of(Trial& trial, const std::string& label, const Mesh& mesh, const Soup& soup,
                      const Soup& points) {
  trial.expect(label, {column_table("inside", "point", mesh.inside(points))}, [&] {
    std::vector<int> inside;
    for (const Float3& point : points) inside.push_back(is_inside(soup, point) ? 1 : 0);
    return Answer{column_table("inside", "point", inside)};
  });
}

void expect_inside(Trial& trial, const Mesh& mesh, const Soup& soup, const Soup& points,
                   bool closed) {
  trial.expect_count("is_closed", mesh.is_closed() ? 1 : 0, closed ? 1 : 0);
  expect_inside_of(trial, closed ? "closed" : "open", mesh, soup, points);
}

void expect_signed(Trial& trial, const Mesh& mesh, const Soup& soup, const Soup& points,
                   double rounding) {
  trial.expect("signed", closest_answer(mesh.closest_points(points, {.with_sign = true})), [&] {
    Table table = plain_closest_table(soup, points, endless, rounding);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (is_inside(soup, points[i])) table.rows[i][1] = 0 - table.rows[i][1];
    }
    return Answer{table};
  });
}

// Many points are searched in Z-order. Each must get the answer that it gets among few.
void expect_same_among_many(const Trial& trial, const Mesh& mesh, const Soup& points) {
  const DistanceOptions options{.with_sign = true};
  const Answer few = closest_answer(mesh.closest_points(points, options));
  Soup many;
  Table wanted = closest_table();
  while (many.size() < trial.sized(17'000U, 0U)) {
    append(many, points);
    append(wanted.rows, few[0].rows);
  }
  const std::string difference = first_difference(
      closest_answer(mesh.closest_points(many, options)), {wanted}, "a short list");
  if (!difference.empty()) throw std::runtime_error("many points: " + difference);
}

void distances_inside(Trial& trial) {
  Soup soup = hollow_ball(trial.sized(4, 1));
  append(soup, placed(workloads::soup(lumpy_ball(1)), 0.5F, {1, 0, 0}));
  const Soup points = hard_queries(soup, trial.sized(601, 11));
  const Mesh mesh(trial.context(), soup);
  expect_inside(trial, mesh, soup, points, true);
  expect_signed(trial, mesh, soup, points, float_rounding(trial));
  expect_same_among_many(trial, mesh, points);
}

// A winding number is approximate, and may depend on the tree. So only clear points are asked.
void expect_inside_where_clear(Trial& trial, const Soup& soup, std::size_t count) {
  Soup points = hard_queries(soup, count);
  std::erase_if(points, [&](const Float3& point) {
    return reference_distance(point, soup) < 1e-3 ||
           std::abs(std::abs(reference_winding(point, soup)) - 0.5) < 0.1;
  });
  expect_inside(trial, Mesh(trial.context(), soup), soup, points, false);
}

void distances_open(Trial& trial) {
  Soup soup = workloads::soup(lumpy_ball(trial.sized(7, 2)));
  soup.resize(soup.size() / 12 * 9);
  expect_inside_where_clear(trial, soup, trial.sized(401, 15));
}

// No two triangles share an edge, so the tree of solid angles answers.
void distances_cracked(Trial& trial) {
  Soup soup = workloads::soup(lumpy_ball(trial.sized(11, 6)));
  Dice dice(7);
  for (Float3& corner : soup) corner = step(corner, 0x1p-8F, dice.point(1));
  expect_inside_where_clear(trial, soup, trial.sized(401, 10));
}

void distances_tilted(Trial& trial) {
  const Soup soup = crossed_rods(trial.sized(13, 2), 30);
  const Soup points = hard_queries(soup, trial.sized(301, 7));
  const Mesh mesh(trial.context(), soup);
  expect_signed(trial, mesh, soup, points, 32 * float_rounding(trial));
}

// The points are a thousandth of the rod's radius to either side of its wall.
void distances_long_open(Trial& trial) {
  Soup soup = long_rod(trial.sized(6, 1), 1000);
  Dice dice(4);
  Soup points(trial.sized(400, 6));
  for (Float3& point : points) {
    const Float3 wall =
        on_triangle(&soup[12 * dice.below(soup.size() / 12)], 0.3F, dice.real(0.1F, 0.7F));
    point = step(wall, 0x1p-10F, dice.point(1));
  }
  soup.resize(soup.size() - 3);
  std::erase_if(points,
                [&](const Float3& point) { return reference_distance(point, soup) < 1e-5; });
  expect_inside(trial, Mesh(trial.context(), soup), soup, points, false);
}

// The answers are those of the same solid with a sound winding.
template <Precision Kept>
void distances_winding(Trial& trial) {
  Soup sound = hollow_ball(trial.sized(Kept == Precision::float32 ? 17 : 3, 1));
  append(sound, placed(workloads::soup(lumpy_ball(1)), 0.125F));
  const Soup points = hard_queries(sound, trial.sized(151, 7));
  for (const Soup& soup : {muddled(sound), two_sided(sound)}) {
    const Mesh mesh(trial.context(), soup, {.precision = Kept});
    trial.expect_count("is_solid", mesh.is_solid() ? 1 : 0, 1);
    expect_inside_of(trial, "a solid", mesh, sound, points);
  }
}

// In survey coordinates, with an unused vertex at zero and a triangle that has a no-data height.
void distances_strays(Trial& trial) {
  workloads::IndexedMesh ball = lumpy_ball(trial.sized(3, 1));
  const Soup soup = workloads::soup(ball);
  const Soup points = hard_queries(soup, trial.sized(101, 5));
  std::vector<Double3> vertices = moved_far_away(ball.vertices);
  const auto stray = static_cast<std::uint32_t>(vertices.size());
  append(vertices, {{far_away[0], far_away[1], -3e38}, {0, 0, 0}});
  ball.triangles.push_back({stray, stray, stray});
  const ClosestPoints found =
      Mesh(trial.context(), vertices, ball.triangles).closest_points(moved_far_away(points));
  trial.expect("a ball", {column_table("closest_points", "point", found.distance)}, [&] {
    Table table = column_table("closest_points", "point", found.distance);
    for (std::size_t i = 0; i < points.size(); ++i) {
      table.rows[i] = {reference_distance(points[i], soup)};
      table.slack.push_back({0x1p-19 * (2 + table.rows[i][0])});
    }
    return Answer{table};
  });
}

void distances_doubles(Trial& trial) {
  const Soup soup = hollow_ball(trial.sized(3, 1));
  const Soup points = hard_queries(soup, trial.sized(301, 7));
  const Mesh mesh(trial.context(), soup, {.precision = Precision::float64});
  expect_signed(trial, mesh, soup, points, 0x1p-48);
  expect_same_among_many(trial, mesh, points);
}

}  // namespace

std::vector<Check> distance_checks() {
  return {{"distances/closest", distances_closest, other_groups | little_memory},
          {"distances/large-mesh", distances_large_mesh, little_memory},
          {"distances/inside", distances_inside, little_memory},
          {"distances/open", distances_open},
          {"distances/doubles", distances_doubles, 0, true},
          {"distances/needles", distances_needles},
          {"distances/long-open", distances_long_open},
          {"distances/winding", distances_winding<Precision::float32>, little_memory},
          {"distances/winding-doubles", distances_winding<Precision::float64>, 0, true},
          {"distances/strays", distances_strays},
          {"distances/cracked", distances_cracked},
          {"distances/tilted", distances_tilted}};
}

}  // namespace kerf::conform
