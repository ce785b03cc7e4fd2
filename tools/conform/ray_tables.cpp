#include "conform/ray_tables.hpp"

#include <algorithm>

#include "conform/plain_frames.hpp"
#include "conform/scenes.hpp"

namespace kerf::conform {
namespace {

Answer empty_ray_tables() {
  const std::vector<std::string> fields = {"triangle", "t", "u", "v", "side", "x", "y", "z"};
  return {{"closest_hits", "ray", fields},
          {"any_hits", "ray", {"hit"}},
          {"all_hits", "ray", fields},
          {"touched_hits", "ray", fields}};
}

Row hit_record(const Hit& hit) {
  return {static_cast<double>(hit.triangle), hit.t,        hit.u,        hit.v,
          static_cast<double>(hit.side),     hit.point[0], hit.point[1], hit.point[2]};
}

std::vector<Row> hit_records(const Hits& hits) {
  const auto triangle = hits.triangle.to_vector();
  const auto t = hits.t.to_vector();
  const auto u = hits.u.to_vector();
  const auto v = hits.v.to_vector();
  const auto side = hits.side.to_vector();
  const auto point = hits.point.to_vector();
  const auto t_double = hits.t_double.to_vector();
  std::vector<Row> records(triangle.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i] = hit_record({triangle[i], t.at(i), u.at(i), v.at(i), side.at(i), point.at(i)});
    if (!t_double.empty()) records[i][1] = t_double.at(i);
  }
  return records;
}

// How far a few units in the last place of the ray's slopes can move each number of a hit. They
// move the line sideways in proportion to the distance, which tells more on a slanted triangle.
Row hit_slack(const Soup& soup, const Ray& ray, const Hit& hit) {
  if (!hit) return Row(8);
  using frames::wide;
  const Float3* corners = &soup[3 * std::size_t{hit.triangle}];
  const frames::Vector b = wide(corners[1]) - wide(corners[0]);
  const frames::Vector c = wide(corners[2]) - wide(corners[0]);
  const frames::Vector direction = wide(ray.direction);
  const long double size = b.length() + c.length();
  const long double drift = 0x1p-20 * ((wide(corners[0]) - wide(ray.origin)).length() + size);
  const long double weight =
      std::min(drift * size / std::abs(b.cross(c).dot(direction.unit())), 1.0L);
  const auto uv = static_cast<double>(weight + 0x1p-20);
  const auto t = static_cast<double>((uv * size + drift) / direction.length());
  const auto point = static_cast<double>(uv * size + 0x1p-22 * wide(corners[0]).length());
  return {0, t, uv, uv, 0, point, point, point};
}

// Whether the rounding of t decides which hits are in range, or their order. Hits at one point of
// a shared edge get one t from any division.
bool hangs_on_rounding(const Soup& soup, const Ray& ray, const std::vector<Hit>& on_line) {
  for (std::size_t i = 0; i < on_line.size(); ++i) {
    const Hit& hit = on_line[i];
    const double slack = hit_slack(soup, ray, hit)[1];
    if (std::abs(hit.t - ray.t_min) <= slack || std::abs(hit.t - ray.t_max) <= slack) return true;
    const bool on_border = hit.u == 0 || hit.v == 0 || hit.u + hit.v == 1;
    for (std::size_t k = 0; k < on_line.size(); ++k) {
      const double gap = std::abs(on_line[k].t - hit.t);
      if (k != i && gap <= 2 * slack && !(gap == 0 && on_border)) return true;
    }
  }
  return false;
}

}  // namespace

Answer cast_every_way(const Context& context, const Surface& surface, const View& rays,
                      const RayForm& form) {
  Hits closest(context, form.memory);
  Array<std::uint8_t> any(context, form.memory);
  HitLists all(context, form.memory);
  HitLists touched(context, form.memory);
  if (form.async) {
    std::array calls{surface.closest_hits_async(rays, closest, form.options),
                     surface.any_hits_async(rays, any, form.options),
                     surface.all_hits_async(rays, all, form.options),
                     surface.touched_hits_async(rays, touched, form.options)};
    for (Pending& call : calls) call.wait();
  } else {
    surface.closest_hits(rays, closest, form.options);
    surface.any_hits(rays, any, form.options);
    surface.all_hits(rays, all, form.options);
    surface.touched_hits(rays, touched, form.options);
  }
  Answer tables = empty_ray_tables();
  tables[0].rows = hit_records(closest);
  tables[1].rows = column_table({}, {}, any.to_vector()).rows;
  tables[2].rows = cut_into_lists(hit_records(all.hits), all.offsets.to_vector());
  tables[3].rows = cut_into_lists(hit_records(touched.hits), touched.offsets.to_vector());
  return tables;
}

Answer plain_ray_tables(const Soup& soup, const Rays& rays, bool loose, const Double3& origin) {
  const RayAnswers plain = plain_loop(soup, rays, origin);
  Answer tables = empty_ray_tables();
  tables[1].rows = column_table({}, {}, plain.any).rows;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto add = [&](Table& table, const std::vector<Hit>& hits) {
      table.rows.emplace_back();
      if (loose) table.slack.emplace_back();
      for (const Hit& hit : hits) {
        append(table.rows.back(), hit_record(hit));
        if (loose) append(table.slack.back(), hit_slack(soup, rays[i], hit));
      }
    };
    add(tables[0], {plain.closest[i]});
    add(tables[2], plain.all[i]);
    add(tables[3], plain.touched[i]);
  }
  if (!loose) return tables;

  Rays lines = rays;
  for (Ray& line : lines) line = {line.origin, line.direction, -endless, endless};
  const HitsByRay on_lines = plain_loop(soup, lines).touched;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (!hangs_on_rounding(soup, rays[i], on_lines[i])) continue;
    for (Table& table : tables) table.unclear.insert(i);
  }
  return tables;
}

void expect_plain_hits(Trial& trial, const std::string& label, const Surface& surface,
                       const Soup& soup, const Rays& rays, const RayForm& form) {
  const Array<Ray> given(trial.context(), form.memory, rays);
  trial.expect(label, cast_every_way(trial.context(), surface, given, form),
               [&] { return plain_ray_tables(soup, rays, trial.loose()); });
}

void expect_plain_hits_far_away(Trial& trial, const Surface& surface, const Soup& soup, Rays rays,
                                bool in_doubles) {
  std::vector<DoubleRay> moved;
  for (Ray& ray : rays) {
    ray.origin = snapped({ray.origin}, 20)[0];
    const Float3& d = ray.direction;
    moved.push_back({moved_far_away({ray.origin})[0], {d[0], d[1], d[2]}, ray.t_min, ray.t_max});
  }
  trial.expect("far away", cast_every_way(trial.context(), surface, moved),
               [&] { return plain_ray_tables(soup, rays, trial.loose() || in_doubles, far_away); });
}

}  // namespace kerf::conform
