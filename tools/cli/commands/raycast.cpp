#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "command.hpp"
#include "model/scene.hpp"
#include "output.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "table_input.hpp"

namespace kerf::cli {
namespace {

/// Rays that are held at once, and the hits to aim for where a ray can have any number.
constexpr std::size_t batch_size = std::size_t{1} << 19;

struct RaycastFlags {
  SurfaceFlags surface;
  TableFlags rays;
  std::optional<Double3> from;
  std::optional<std::uint64_t> count;
  std::string hits = "closest";
  std::string output;
  QueryFlags query;
};

/// Rays `first` on of a Fibonacci lattice of `total` unit directions: equal steps in z, and the
/// golden angle between neighbours.
io::Rows fan_rays(const Double3& from, std::uint64_t first, std::uint64_t total) {
  // 2^64 over the golden ratio. The product wraps at a whole turn, so no angle loses precision.
  constexpr std::uint64_t golden_turn = 0x9E3779B97F4A7C15;
  const std::uint64_t end = std::min<std::uint64_t>(total, first + batch_size);
  std::vector<double> numbers;
  numbers.reserve(6 * (end - first));
  for (std::uint64_t i = first; i < end; ++i) {
    const double z = 1 - static_cast<double>(2 * i + 1) / static_cast<double>(total);
    const double radius = std::sqrt((1 - z) * (1 + z));
    const double angle = 2 * std::numbers::pi * 0x1p-64 * static_cast<double>(i * golden_turn);
    numbers.insert(numbers.end(), {from[0], from[1], from[2], radius * std::cos(angle),
                                   radius * std::sin(angle), z});
  }
  return {std::move(numbers), 6};
}

std::vector<io::Column> columns_of(const std::string& mode) {
  constexpr auto integer = io::ColumnType::integer;
  if (mode == "any") return {{"ray", integer}, {"hit", integer}};
  return {{"ray", integer},  {"triangle", integer}, {"t"}, {"u"}, {"v"}, {"x"}, {"y"}, {"z"},
          {"side", integer}, {"instance", integer}};
}

/// A table of the hits, or their points coloured by t.
class HitOutput {
 public:
  HitOutput(const std::string& path, const std::string& mode) {
    if (!has_extension(path, ".ply")) {
      table_.emplace(path, columns_of(mode));
    } else if (mode != "any") {
      points_.emplace(path, "t", Palette::sequential);
    } else {
      throw UsageError("--hits any finds no points to write to " + path);
    }
  }

  void add(const std::vector<std::uint64_t>& rays, const Array<std::uint8_t>& any) {
    table_->append({rays, any});
  }

  void add(const std::vector<std::uint64_t>& rays, const SceneHits& found) {
    const InstanceHits& hits = found.hits;
    rows_ += hits.size();
    if (table_) {
      table_->append(
          {rays, found.triangle, hits.t, hits.u, hits.v, hits.point, hits.side, hits.instance});
    } else {
      for (std::size_t i = 0; i < hits.size(); ++i) {
        points_->add(hits.point[i], static_cast<float>(hits.t[i]));
      }
    }
  }

  void finish() { table_ ? table_->finish() : points_->finish(); }
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  std::optional<TableOutput> table_;
  std::optional<ColoredPoints> points_;
  std::uint64_t rows_ = 0;
};

/// Casts batches of rays and writes their rows.
class Caster {
 public:
  Caster(Scene& scene, std::string mode, HitOutput& output, ProgressBar& bar)
      : scene_(scene), mode_(std::move(mode)), output_(output), bar_(bar) {}

  /// `total` counts the rays of all batches, where that is known.
  void cast(View rays, std::optional<std::uint64_t> total) {
    if (rays.size() < batch_size) total = rays_ + rays.size();
    bar_.next_batch(rays_, rays.size(), total);
    if (mode_ == "closest") {
      scene_.closest_hits(rays, lists_);
      const auto& triangles = lists_.triangle;
      rays_hit_ += rays.size() - std::count(triangles.begin(), triangles.end(), -1);
      output_.add(numbered(rays_, rays.size()), lists_);
      rays_ += rays.size();
    } else if (mode_ == "any") {
      scene_.any_hits(rays, any_);
      rays_hit_ += std::count(any_.begin(), any_.end(), 1);
      output_.add(numbered(rays_, rays.size()), any_);
      rays_ += rays.size();
    } else {
      for (std::size_t first = 0; first < rays.size();) {
        const std::size_t count = std::min(list_rays_, rays.size() - first);
        bar_.next_batch(rays_, count, total);
        cast_lists(rays.slice(first, count));
        first += count;
      }
    }
  }

  [[nodiscard]] std::uint64_t rays() const { return rays_; }

  [[nodiscard]] std::string summary() const {
    const bool lists = mode_ == "all" || mode_ == "touched";
    return counted(rays_, "ray") + " at " + counted(scene_.triangle_count(), "triangle") + ": " +
           counted(rays_hit_, "ray") + " hit" +
           (lists ? " (" + counted(output_.rows(), "hit") + " in all)" : "");
  }

 private:
  void cast_lists(View rays) {
    scene_.list_hits(rays, mode_ == "all", lists_);
    std::vector<std::uint64_t> owners;
    owners.reserve(lists_.hits.size());
    const std::uint64_t* const offsets = lists_.offsets.data();
    for (std::size_t i = 0; i < rays.size(); ++i) {
      owners.resize(offsets[i + 1], rays_ + i);
      rays_hit_ += offsets[i + 1] > offsets[i] ? 1 : 0;
    }
    output_.add(owners, lists_);
    rays_ += rays.size();
    // Rays that missed say little about the next ones, so the ceiling stays low.
    const std::uint64_t fitting = std::uint64_t{batch_size} * rays.size() / (owners.size() + 1);
    list_rays_ = std::clamp<std::uint64_t>(fitting, 1, batch_size / 8);
  }

  Scene& scene_;
  std::string mode_;
  HitOutput& output_;
  ProgressBar& bar_;
  SceneHits lists_;
  Array<std::uint8_t> any_;
  std::size_t list_rays_ = 4096;
  std::uint64_t rays_ = 0;
  std::uint64_t rays_hit_ = 0;
};

void run_raycast(const RaycastFlags& flags) {
  if (flags.rays.path.empty() ? !flags.from || !flags.count : flags.from || flags.count) {
    throw UsageError("give either --rays FILE, or --from X,Y,Z and --count N");
  }
  check_columns_have_file(flags.rays, "--rays");
  check_surface_flags(flags.surface);
  refuse_overwrite(flags.output, flags.surface.paths_and({flags.rays.path}));
  refuse_overwrite(flags.query.trace, flags.surface.paths_and({flags.rays.path, flags.output}));

  std::optional<TableInput> file;
  if (!flags.rays.path.empty()) file.emplace(flags.rays, io::TableKind::rays);
  const auto rays_from = [&](std::uint64_t first) {
    return file ? file->read(batch_size) : fan_rays(*flags.from, first, *flags.count);
  };
  io::Rows rays = rays_from(0);

  HitOutput output(flags.output, flags.hits);
  Query query(flags.query);
  std::optional<Model> model;
  if (!flags.surface.is_height_map()) model.emplace(read_model(flags.surface));
  Scene scene = model ? Scene(query.context(), *model, Joining::surfaces)
                      : Scene(load_height_field(query.context(), flags.surface));
  Caster caster(scene, flags.hits, output, query.bar());
  for (; !rays.empty(); rays = rays_from(caster.rays())) caster.cast(rays, flags.count);
  output.finish();
  query.finish(caster.summary());
}

Command raycast_command() {
  const auto flags = std::make_shared<RaycastFlags>();
  Command command{
      "raycast",
      "Cast rays at a mesh or a height map",
      "Rays are rows of ox,oy,oz,dx,dy,dz[,t_min,t_max]; t is in units of the direction.\n"
      "The table has the columns ray,triangle,t,u,v,x,y,z,side,instance. By --hits:\n"
      "  closest  a row for each ray; a miss has triangle and instance -1, and t inf\n"
      "  all      a row for each hit; a shared edge or vertex is one hit\n"
      "  touched  the same, with every triangle at such an edge or vertex\n"
      "  any      a row for each ray, with the columns ray,hit\n\n"
      "Examples:\n"
      "  kerf raycast part.stl --from -2,-2,-2 --count 20000 -o hits.csv\n"
      "  kerf raycast part.obj --rays rays.csv --hits all\n"
      "  kerf raycast housing.stl shaft.stl --rays picks.csv\n"
      "  kerf raycast ground.npy --spacing 0.5,0.5 --rays rays.npy -o hits.npy",
      {{"--rays", "FILE", "The rays, as text, .ply or .npy", set_text(flags->rays.path)},
       columns_option(flags->rays, "the rays' 6 or 8 numbers"),
       {"--from", "X,Y,Z", "Cast an even fan over the whole sphere from this point",
        [flags](const std::string& text) { parse_numbers(text, flags->from.emplace()); }},
       {"--count", "N", "The number of rays in the fan",
        [flags](const std::string& text) { flags->count = parse_count(text); }},
       {"--hits", "MODE", "closest (default), any, all or touched",
        set_choice(flags->hits, {"closest", "any", "all", "touched"})},
       table_or_ply_option(flags->output)},
      [flags] { run_raycast(*flags); }};
  add_surface_options(command, flags->surface);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry raycast_entry(10, raycast_command);

}  // namespace
}  // namespace kerf::cli
