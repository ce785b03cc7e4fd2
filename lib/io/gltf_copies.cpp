#include "io/gltf_copies.hpp"

#include <string>

#include "io/gltf_pose.hpp"

namespace kerf::detail {

GltfCopies::GltfCopies(const GltfModel& model, const GltfValue& extension) {
  const GltfValue attributes = extension["attributes"];
  const auto take = [&](const char* name, std::size_t width, std::optional<GltfAccessor>& into) {
    const GltfValue index = attributes[name];
    if (!index) return;
    const std::size_t items = into.emplace(model, index.whole(), width).count();
    if (count_ && items != *count_) {
      index.fail("has " + std::to_string(items) + " items for " + std::to_string(*count_) +
                 " instances");
    }
    count_ = items;
  };
  take("TRANSLATION", 3, moves_);
  take("ROTATION", 4, rotations_);
  take("SCALE", 3, scales_);
  if (count_) return;
  // An application's own attribute, such as a colour, moves nothing but still gives the count.
  const std::uint64_t other = attributes[attributes.first_key()].whole();
  count_ = model.item("accessors", other, "accessor")["count"].whole();
}

std::vector<Placement> GltfCopies::placements() const {
  const auto numbers = [this](const std::optional<GltfAccessor>& accessor, std::size_t width,
                              double otherwise) {
    return accessor ? accessor->numbers() : std::vector<double>(width * count(), otherwise);
  };
  const std::vector<double> scales = numbers(scales_, 3, 1);
  const std::vector<double> rotations = numbers(rotations_, 4, 0);  // Zeros turn nothing.
  const std::vector<double> moves = numbers(moves_, 3, 0);
  std::vector<Placement> all(count());
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = gltf_placement(&scales[3 * i], &rotations[4 * i], &moves[3 * i]);
  }
  return all;
}

}  // namespace kerf::detail
