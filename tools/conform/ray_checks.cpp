#include "conform/checks.hpp"
#include "conform/ray_tables.hpp"
#include "conform/scenes.hpp"
#include "kerf/mesh.hpp"

namespace kerf::conform {
namespace {

void cast_at_soup(Trial& trial, const std::string& label, const Soup& soup, const Rays& rays) {
  expect_plain_hits(trial, label, Mesh(trial.context(), soup), soup, rays);
}

void rays_hard(Trial& trial) {
  const Soup soup = hard_soup(trial.sized(11, 1));
  const Mesh mesh(trial.context(), soup);
  trial.expect_count("non_finite_triangles", mesh.non_finite_triangles(), 2);
  expect_plain_hits(trial, "a hard soup", mesh, soup, hard_rays(soup, trial.sized(1500, 14)));
}

void rays_counts(Trial& trial) {
  using Counts = std::vector<std::pair<std::size_t, std::size_t>>;
  const Soup all = shuffled(workloads::soup(lumpy_ball(19)));
  const Counts standard = {{0, 3},     {1, 1},    {2, 0},     {3, 31},  {4, 32},
                           {5, 33},    {17, 63},  {64, 64},   {65, 65}, {255, 257},
                           {257, 255}, {1025, 2}, {4097, 129}};
  for (const auto& [triangles, rays] : trial.sized(standard, {{0, 1}, {1, 1}, {2, 0}, {5, 3}})) {
    const Soup soup(all.data(), all.data() + 3 * triangles);
    cast_at_soup(trial, std::to_string(triangles) + " triangles", soup,
                 rays_at(triangles == 0 ? all : soup, rays));
  }
}

// Scales at which products overflow or vanish, and clusters too fine for one round of codes.
void rays_scales(Trial& trial) {
  for (const int exponent : {-100, 90}) {
    const Soup soup = placed(hard_soup(trial.sized(3, 1)), std::ldexp(1.0F, exponent));
    cast_at_soup(trial, "scale 2^" + std::to_string(exponent), soup,
                 rays_at(soup, trial.sized(150, 2)));
  }
  const Soup nested = shrinking_clusters(trial.sized(5, 2), trial.sized(131, 67), 0x1p-14F);
  cast_at_soup(trial, "nested clusters", nested, rays_at(nested, trial.sized(200, 2)));
}

// More hits than a ray has records of its own, and many at one t.
void rays_deep(Trial& trial) {
  Soup soup = sheets(trial.sized(301, 18));
  for (int copies = trial.sized(70, 2); copies > 0; --copies) append(soup, sheets(1));
  soup = shuffled(soup);
  Rays rays = {ray_down(0.5F, 0.5F, 400), ray_down(0.25F, 0.75F, 9.5F)};
  append(rays, rays_at(soup, trial.sized(67, 0)));
  cast_at_soup(trial, "a stack of sheets", soup, rays);
}

// With little memory, the mesh is built piece by piece.
void rays_large_mesh(Trial& trial) {
  const workloads::IndexedMesh ball = lumpy_ball(trial.sized(61, 8));
  const Soup soup = workloads::soup(ball);
  expect_plain_hits(trial, "a large ball", Mesh(trial.context(), ball.vertices, ball.triangles),
                    soup, rays_at(soup, trial.sized(301, 3)));
}

void rays_many(Trial& trial) {
  const Soup soup = workloads::soup(lumpy_ball(trial.sized(3, 1)));
  Dice dice(3);
  Rays rays(trial.sized(20'011, 37));
  for (Ray& ray : rays) ray = {dice.point(2), dice.point(1)};
  cast_at_soup(trial, "scattered rays", soup, rays);
}

void rays_updates(Trial& trial) {
  const int n = trial.sized(9, 1);
  for (const Purpose purpose :
       trial.sized<std::vector<Purpose>>({Purpose::query, Purpose::update}, {Purpose::update})) {
    workloads::IndexedMesh ball = lumpy_ball(n);
    Mesh mesh(trial.context(), ball.vertices, ball.triangles, {.purpose = purpose});
    const auto expect_ball = [&](const std::string& label) {
      const Soup soup = workloads::soup(ball);
      expect_plain_hits(trial, label, mesh, soup, rays_at(soup, trial.sized(101, 2)));
    };
    ball = lumpy_ball(n, 2);
    mesh.update_vertices(ball.vertices);
    expect_ball("moved");

    ball.vertices[3] = {4, 4, 4};
    ball.vertices[4][1] = NAN;
    mesh.update_vertices(3, View(ball.vertices).slice(3, 2));
    expect_ball("two vertices moved");

    // So far that the tree is built again.
    Dice dice(4);
    for (Float3& vertex : ball.vertices) vertex = dice.point(1);
    mesh.update_vertices_async(ball.vertices).wait();
    expect_ball("scrambled");

    ball = lumpy_ball(trial.sized(4, 1), 3);
    mesh.assign(ball.vertices, ball.triangles);
    expect_ball("assigned");
  }
}

void rays_forms(Trial& trial) {
  const workloads::IndexedMesh ball = lumpy_ball(trial.sized(5, 1));
  const Soup soup = workloads::soup(ball);
  Rays rays = rays_at(soup, trial.sized(203, 3));
  const Context& context = trial.context();
  for (const Memory memory : {Memory::device, Memory::pinned}) {
    const Mesh mesh(context, Array<Float3>(context, memory, ball.vertices),
                    Array<Triangle>(context, memory, ball.triangles));
    const std::string label = memory == Memory::device ? "device memory" : "pinned memory";
    expect_plain_hits(trial, label, mesh, soup, rays, {memory, memory == Memory::pinned});
  }

  const Mesh far(context, moved_far_away(soup), {.local_origin = far_away});
  expect_plain_hits_far_away(trial, far, soup, rays);

  const Array<Ray> ranged(context, Memory::device, rays);
  for (Ray& ray : rays) ray = {ray.origin, ray.direction};
  trial.expect("six of eight columns",
               cast_every_way(context, Mesh(context, soup), View(ranged).columns(0, 6)),
               [&] { return plain_ray_tables(soup, rays, trial.loose()); });
}

// Every second ray ignores the triangle that it would hit first.
void rays_filters(Trial& trial) {
  const Soup soup = hard_soup(trial.sized(5, 1));
  const Rays rays = rays_at(soup, trial.sized(401, 7));
  const Masked masked(soup);
  std::vector<std::uint32_t> ignore;
  for (const Hit& hit : plain_loop(masked.seen, rays).closest) {
    ignore.push_back(ignore.size() % 2 == 0 ? hit.triangle : miss);
  }
  Mesh mesh(trial.context(), soup);
  mesh.set_masks(masked.masks);
  const RayForm form{.options = {.ignore = ignore, .mask = Masked::mask}};
  trial.expect("masked and ignored", cast_every_way(trial.context(), mesh, rays, form), [&] {
    Answer tables = plain_ray_tables({}, {}, false);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      Soup seen = masked.seen;
      if (ignore[i] != miss) seen[3 * std::size_t{ignore[i]}][0] = NAN;
      const Answer one = plain_ray_tables(seen, {rays[i]}, trial.loose());
      for (std::size_t k = 0; k < tables.size(); ++k) {
        append(tables[k].rows, one[k].rows);
        append(tables[k].slack, one[k].slack);
        if (!one[k].unclear.empty()) tables[k].unclear.insert(i);
      }
    }
    return tables;
  });
}

// Floats could not hold this scene. Near zero they can, and there the same triangles are hit.
void rays_doubles(Trial& trial) {
  const Soup soup = hard_soup(trial.sized(7, 1));
  Mesh mesh(trial.context(), moved_far_away(placed(soup, 2)), {.precision = Precision::float64});
  mesh.update_vertices(moved_far_away(soup));
  expect_plain_hits_far_away(trial, mesh, soup, hard_rays(soup, trial.sized(701, 7)), true);
}

// These get oriented boxes, and share their vertices until they move.
void rays_tilted(Trial& trial) {
  Soup soup = crossed_rods(trial.sized(29, 8), 300);
  Mesh mesh(trial.context(), soup);
  expect_plain_hits(trial, "rods", mesh, soup, hard_rays(soup, trial.sized(601, 5)));
  for (Float3& p : soup) p = {p[1] + 5000, p[2], p[0] - p[2] / 8};
  mesh.update_vertices(soup);
  expect_plain_hits(trial, "moved", mesh, soup, rays_at(soup, trial.sized(201, 2)));
}

// So many copies are sorted apart.
void rays_copies(Trial& trial) {
  Soup soup;
  for (int copies = trial.sized(41, 17); copies > 0; --copies) {
    append(soup, sheets(trial.sized(30, 10)));
  }
  cast_at_soup(trial, "copies of sheets", soup, rays_at(soup, trial.sized(67, 1)));
}

void rays_optimized(Trial& trial) {
  Soup soup = shuffled(workloads::soup(lumpy_ball(trial.sized(19, 5))));
  append(soup, hard_soup(trial.sized(5, 1)));
  Mesh mesh(trial.context(), soup);
  mesh.optimize();
  expect_plain_hits(trial, "a ball in a hard soup", mesh, soup,
                    hard_rays(soup, trial.sized(601, 5)));
}

}  // namespace

std::vector<Check> ray_checks() {
  return {{"rays/hard", rays_hard, other_groups | little_memory},
          {"rays/counts", rays_counts, other_groups},
          {"rays/scales", rays_scales},
          {"rays/deep", rays_deep, other_groups | little_memory},
          {"rays/large-mesh", rays_large_mesh, other_groups | little_memory},
          {"rays/many", rays_many, other_groups | little_memory},
          {"rays/updates", rays_updates},
          {"rays/forms", rays_forms},
          {"rays/filters", rays_filters, not_cooperative},
          {"rays/doubles", rays_doubles, not_cooperative, true},
          {"rays/tilted", rays_tilted, not_cooperative | little_memory},
          {"rays/copies", rays_copies},
          {"rays/optimized", rays_optimized}};
}

}  // namespace kerf::conform
