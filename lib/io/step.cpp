#include "io/step.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "io/scene_walk.hpp"
#include "io/step_loader.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// Open CASCADE calls both of these faults an error of syntax, so they are told apart here.
/// Comments may come before the first keyword, and signatures after the last.
void check_step_ends(InputFile& file) {
  const std::uint64_t size = file.size();
  std::string text(std::min<std::uint64_t>(size, 65536), '\0');
  const auto holds = [&](std::uint64_t offset, const char* keyword) {
    file.seek(offset);
    file.read(text.data(), text.size());
    std::transform(text.begin(), text.end(), text.begin(), lower);
    return text.find(keyword) != std::string::npos;
  };
  if (!holds(0, "iso-10303-21")) {
    file.fail("this is no STEP file in plain text: it does not begin with 'ISO-10303-21;'");
  }
  if (!holds(size - text.size(), "end-iso-10303-21")) {
    file.fail("the file is cut short at offset " + std::to_string(size) +
              ": there is no 'END-ISO-10303-21;'");
  }
}

SceneNode node_of_step_product(StepProduct product) {
  const auto mesh = std::make_shared<io::MeshData>();
  mesh->vertices = io::Rows(std::move(product.coordinates), 3);
  mesh->triangles = std::move(product.triangles);
  SceneNode node;
  node.name = std::move(product.name);
  node.vertices = mesh->vertices.size();
  node.triangles = mesh->triangles.size();
  node.load = [mesh] { return std::shared_ptr<const io::MeshData>(mesh); };
  node.faces = std::move(product.faces);
  for (StepProduct::Use& use : product.uses) {
    node.children.push_back({use.product, use.pose, std::move(use.name)});
  }
  return node;
}

}  // namespace

FileScene read_step_scene(InputFile& file, const std::filesystem::path& path,
                          const io::ReadOptions& options) {
  check_step_ends(file);
  const StepRequest request{path, options.deflection, most_kept_instances, deepest_nesting};
  StepAnswer answer;
  load_step_module(file)(&request, &answer);
  if (!answer.refusal.empty()) file.fail(one_line(answer.refusal, 400));
  FileScene scene{{}, std::move(answer.unit), {}};
  for (const std::string& remark : answer.remarks) scene.remarks.push_back(one_line(remark, 400));
  for (StepProduct& product : answer.products) {
    scene.nodes.push_back(node_of_step_product(std::move(product)));
  }
  return scene;
}

}  // namespace kerf::detail
