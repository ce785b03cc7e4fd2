#include <limits>
#include <memory>

#include "clash/choice.hpp"
#include "clash/page.hpp"
#include "command.hpp"
#include "mixed_table.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "runtime/path_text.hpp"
#include "surface_file.hpp"

namespace kerf::cli {
namespace {

constexpr std::uint64_t default_pictures = 500;

struct ClashFlags {
  ModelFlags model;
  ClashOptions options;
  ChoiceFlags choice;
  bool ignore_touch = false;
  bool check = false;
  std::optional<std::uint64_t> pictures;
  std::string output;
  QueryFlags query;
};

bool is_page(const std::string& path) {
  return has_extension(path, ".html") || has_extension(path, ".htm");
}

std::vector<Clash> find_clashes(Solids& solids, const ClashOptions& options, bool ignore_touch) {
  std::vector<Clash> clashes;
  const Clashes found = solids.assembly().clashes(options);
  for (Clash clash : found) {
    if (clash.kind == ClashKind::overlap && !options.with_depth) {
      clash.depth = std::numeric_limits<double>::quiet_NaN();
    }
    if (!ignore_touch || clash.kind != ClashKind::touch) clashes.push_back(clash);
  }
  return clashes;
}

void write_clash_table(io::OutputFile& file, io::TableFormat format, const Solids& solids,
                       const std::vector<Clash>& clashes) {
  using Integers = MixedColumn::Cells<std::int64_t>;
  using Reals = MixedColumn::Cells<double>;
  using Texts = MixedColumn::Cells<std::string_view>;
  const auto coordinate = [&clashes](std::size_t k) {
    return Reals([&clashes, k](std::size_t i) { return clashes[i].point[k]; });
  };
  const auto name = [&](std::uint32_t Clash::*solid) {
    return Texts(
        [&, solid](std::size_t i) { return std::string_view(solids.name(clashes[i].*solid)); });
  };
  const std::vector<MixedColumn> columns = {
      {"a", Integers([&](std::size_t i) { return solids.instance(clashes[i].a); })},
      {"b", Integers([&](std::size_t i) { return solids.instance(clashes[i].b); })},
      {"kind", Texts([&](std::size_t i) { return clash_word(clashes[i].kind); })},
      {"distance", Reals([&](std::size_t i) { return clashes[i].distance; })},
      {"depth", Reals([&](std::size_t i) { return clashes[i].depth; })},
      {"x", coordinate(0)},
      {"y", coordinate(1)},
      {"z", coordinate(2)},
      {"name_a", name(&Clash::a)},
      {"name_b", name(&Clash::b)},
      {"decided", Integers([&](std::size_t i) { return clashes[i].decided ? 1 : 0; })}};
  ProgressBar::erase();
  write_mixed_table(file, format, columns, clashes.size());
}

void check_clash_flags(const ClashFlags& flags) {
  if (flags.pictures && !is_page(flags.output)) throw UsageError("--pictures is for -o FILE.html");
  refuse_overwrite(flags.output, flags.model.paths);
  refuse_overwrite(flags.query.trace, flags.model.paths_and({flags.output}));
}

/// Without this, every bolt in its hole would seem to be a fault of the design.
void report_facets(const ClashFlags& flags, const std::vector<ClashGroup>& groups) {
  const auto is_step = [](const std::string& path) {
    return has_extension(path, ".step") || has_extension(path, ".stp");
  };
  if (flags.options.tolerance || groups.empty() || groups[0][0].kind != ClashKind::overlap ||
      std::none_of(flags.model.paths.begin(), flags.model.paths.end(), is_step)) {
    return;
  }
  report(
      "the facets of round faces that fit can overlap by twice the deflection; with a larger "
      "--tolerance, such parts only touch");
}

void run_clash(const ClashFlags& flags) {
  check_clash_flags(flags);
  ModelFlags unwelded = flags.model;
  unwelded.weld = false;
  const Model model(read_model(unwelded));
  const Choice choice(model, flags.model.paths, flags.choice);
  Output output(flags.output);
  Query query(flags.query);
  Solids solids(query.context(), model, flags.model);
  if (solids.count() == 1) {
    report(model.name() +
           " is one solid, so there is no pair to check; 'kerf intersections' checks it against "
           "itself");
  }
  ClashOptions options = flags.options;
  choice.apply(solids, options);
  std::vector<Clash> clashes = find_clashes(solids, options, flags.ignore_touch);
  choice.drop_excluded(solids, clashes);
  const std::vector<ClashGroup> groups = group_by_name(solids, clashes);
  if (is_page(flags.output)) {
    write_clash_page(
        output.file(), solids,
        {groups, options, flags.ignore_touch, flags.pictures.value_or(default_pictures)},
        query.bar());
  } else {
    write_clash_table(output.file(), io::table_format(detail::path_from_text(flags.output)), solids,
                      clashes);
  }
  report_facets(flags, groups);
  report_groups(solids, groups);
  query.finish(clash_tally(solids, groups));
  if (flags.check && !clashes.empty()) throw CheckFailed();
}

Option table_or_page_option(std::string& path) {
  return {"-o,--output", "FILE",
          "Write FILE.csv, FILE.npy or a page of pictures, FILE.html, in place of standard output",
          [&path](const std::string& text) {
            set_text(path)(text);
            if (is_page(text)) return;
            try {
              table_option(path).set(text);
            } catch (const UsageError& error) {
              throw UsageError(std::string(error.what()) + "; a page is written as .html");
            }
          }};
}

Command clash_command() {
  const auto flags = std::make_shared<ClashFlags>();
  ClashOptions& options = flags->options;
  Command command{
      "clash",
      "Find the parts of an assembly that overlap, touch or come too near",
      "The table has the columns a,b,kind,distance,depth,x,y,z,name_a,name_b,decided. The kind is\n"
      "  overlap  if two solids share a ball that is wider than the tolerance; depth is its width\n"
      "  touch    otherwise, if their distance is at most the tolerance\n"
      "  near     otherwise, if it is at most the clearance\n"
      "Instances are chosen by number, by a range such as 3-7, or by the name of an instance, a\n"
      "part or a sub-assembly. A LIST has commas between these.\n\n"
      "Examples:\n"
      "  kerf clash gearbox.step --tolerance 0.05 --clearance 1 -o report.html\n"
      "  kerf clash housing.stl shaft.stl cover.stl --ignore-touch --no-depth --check\n"
      "  kerf clash plant.glb --first pipes --second steel --exclude pipes,clamp",
      {{"--tolerance", "T", "How deep or far apart parts only touch (default: their rounding)",
        [&options](const std::string& text) { set_distance(options.tolerance.emplace())(text); }},
       {"--clearance", "C", "Also list parts that are at most this far apart (default 0)",
        set_distance(options.clearance)},
       {"--no-depth", "", "Leave out the depths of overlaps, which is quicker",
        [&options](const std::string&) { options.with_depth = false; }},
       {"--ignore-touch", "", "Leave out the pairs that only touch", set_flag(flags->ignore_touch)},
       {"--effort", "N",
        "How hard to try before a pair is left undecided (default " +
            std::to_string(options.effort) + ")",
        [&options](const std::string& text) {
          options.effort =
              static_cast<std::uint32_t>(std::min<std::uint64_t>(parse_count(text, 1), UINT32_MAX));
        }},
       {"--check", "", "End with status 3 if any pair is listed", set_flag(flags->check)},
       table_or_page_option(flags->output),
       {"--pictures", "N",
        "The most clashes to draw in a page (default " + std::to_string(default_pictures) + ")",
        [flags](const std::string& text) { flags->pictures = parse_count(text); }}},
      [flags] { run_clash(*flags); }};
  add_choice_options(command, flags->choice);
  add_assembly_options(command, flags->model);
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry clash_entry(44, clash_command);

}  // namespace
}  // namespace kerf::cli
