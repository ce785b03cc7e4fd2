#include "mesh_pair.hpp"

namespace kerf::cli {
namespace {

ModelFlags flags_of_file(const MeshPairFlags& flags, std::size_t number) {
  refuse_overwrite(flags.output, flags.meshes.paths);
  refuse_overwrite(flags.query.trace, flags.meshes.paths_and({flags.output}));
  ModelFlags one = flags.meshes;
  one.paths = {flags.meshes.paths[number]};
  return one;
}

}  // namespace

void add_mesh_pair_options(Command& command, MeshPairFlags& flags, bool needs_b) {
  // The parser sets positional arguments in this order.
  const auto add_path = [&flags](const std::string& text) {
    set_text(flags.meshes.paths.emplace_back())(text);
  };
  command.options.push_back({"A", "", std::string("A mesh: ") + mesh_extensions, add_path, true});
  command.options.push_back({"B", "", "Another mesh", add_path, needs_b});
  command.options.push_back(table_option(flags.output));
  add_build_options(command, flags.meshes);
  add_query_options(command, flags.query);
}

ModelPair::ModelPair(const MeshPairFlags& flags) : a(read_model(flags_of_file(flags, 0))) {
  if (flags.meshes.paths.size() == 1) return;
  const std::string& unit_a = a.data().unit;
  const std::string& unit_b = b.emplace(read_model(flags_of_file(flags, 1))).data().unit;
  if (!unit_a.empty() && !unit_b.empty() && unit_a != unit_b) {
    report("the files are in different units, " + unit_a + " and " + unit_b +
           ", and neither is converted");
  }
}

std::uint32_t instance_or_miss(const Model& model, std::int64_t triangle) {
  return triangle < 0 ? miss : model.instance_of(triangle);
}

}  // namespace kerf::cli
